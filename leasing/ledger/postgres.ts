import { Socket } from 'node:net';
import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';

/** Any other encoding would refuse some users' text, long after start-up. */
const ENCODINGS = ['UTF8', 'SQL_ASCII'];

/** A PostgreSQL database that answers. A stalled server may hold its lock for `patience` milliseconds. */
export async function postgres(connectionString: string, patience: number): Promise<Dialect> {
  if (!/^postgres(ql)?:\/\//.test(connectionString)) throw new Error('the URL must begin with postgres://');
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const sockets = new Set<Socket>();
  const pool = new pg.Pool({
    connectionString,
    types,
    fallback_application_name: 'selvedge',
    connectionTimeoutMillis: patience,
    idle_in_transaction_session_timeout: patience,
    // Longer than a wait for the lock. pg's `query_timeout` would put the stuck connection back in the pool.
    stream: () => watchedSocket(sockets, 1.5 * patience),
  });
  // A lost connection fails the query that is using it, and the pool opens another. Unheard, it would end the process.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));

  async function end(): Promise<void> {
    await pool.end();
    // The pool forgets a connection whose login failed, and leaves it open.
    for (const socket of sockets) socket.destroy();
  }

  try {
    const [{ server_encoding: encoding }] = (await pool.query('show server_encoding')).rows;
    if (!ENCODINGS.includes(encoding)) throw new Error(`the database's encoding is ${encoding}, and must be UTF8`);
  } catch (error) {
    await end();
    if ((error as NodeJS.ErrnoException).code !== 'ERR_INVALID_URL') throw error;
    throw new Error('the URL cannot be read. In a password, write # as %23, / as %2F and ? as %3F');
  }
  return new PostgresDialect({ pool: { connect: () => pool.connect(), end } });
}

/** A frozen database, or a network that drops packets, would otherwise hold up every call for good. */
function watchedSocket(open: Set<Socket>, silence: number): Socket {
  const socket = new Socket();
  open.add(socket.on('close', () => open.delete(socket)));
  return socket.setTimeout(silence, () => socket.destroy(new Error(`no answer in ${silence / 1000} s`)));
}
