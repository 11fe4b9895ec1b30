import { once } from 'node:events';
import { createServer } from 'node:net';
import { Kysely, sql } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openLedger } from '../../../leasing/ledger/open.ts';
import { postgres } from '../../../leasing/ledger/postgres.ts';
import { describeWithPostgres } from '../../support/postgres.js';
import { usePostgres } from '../support/databases.js';

const backendOf = async (db) => (await sql`select pg_backend_pid() as pid`.execute(db)).rows[0].pid;
const eventually = (work) => vi.waitFor(work, { timeout: 30_000 });

function authenticationRequest(step, text) {
  const message = Buffer.from(`R\0\0\0\0\0\0\0\0${text}`);
  message.writeInt32BE(message.length - 1, 1);
  message.writeInt32BE(step, 5);
  return message;
}

it('hangs up on a database that wants a password which it was not given', async () => {
  const replies = [authenticationRequest(10, 'SCRAM-SHA-256\0\0'), authenticationRequest(11, 'r=a,s=YQ==,i=1')];
  const server = createServer((socket) => socket.on('data', () => socket.write(replies.shift())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const database = `postgres://ann@127.0.0.1:${server.address().port}/ledger`;
  await expect(openLedger({ database })).rejects.toThrow('password');
  // A server closes only once its connections have ended.
  await once(server.close(), 'close');
});

describeWithPostgres('a ledger in PostgreSQL', () => {
  const newLocation = usePostgres();

  async function open(location) {
    const ledger = await openLedger(location);
    onTestFinished(() => ledger.close());
    return ledger;
  }

  it('refuses a database that cannot hold all text', async () => {
    const { database } = await newLocation();
    await sql`create database latin encoding 'LATIN1' template template0`.execute((await open({ database })).db);
    await expect(openLedger({ database: database.replace(/\/ledger\d+/, '/latin') })).rejects.toThrow(
      'encoding is LATIN1, and must be UTF8',
    );
  });

  it('gives up a connection that has fallen silent, and opens another', async () => {
    const { database } = await newLocation();
    const db = new Kysely({ dialect: await eventually(() => postgres(database, 1000)) });
    onTestFinished(() => db.destroy());
    const frozen = await eventually(() => backendOf(db));
    process.kill(frozen, 'SIGSTOP');
    onTestFinished(() => process.kill(frozen, 'SIGCONT'));
    await expect(backendOf(db)).rejects.toThrow('no answer in 1.5 s');
    expect(await eventually(() => backendOf(db))).not.toBe(frozen);
  });

  it('outlasts more connections lost in the middle of a write than its pool holds', async () => {
    const ledger = await open(await newLocation());
    const cutOff = ({ db }) => sql`select pg_terminate_backend(pg_backend_pid())`.execute(db);
    for (let losses = 0; losses < 12; losses++) await expect(ledger.locked(cutOff)).rejects.toThrow();
    expect(await ledger.locked((writer) => writer.write([], []))).toBe(1);
  });
});
