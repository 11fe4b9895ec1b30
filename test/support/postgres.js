import { execFile, execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describeWith } from './requirements.js';

const ROOT = '/usr/lib/postgresql';
const binaries = (existsSync(ROOT) ? readdirSync(ROOT) : [])
  .sort((a, b) => b - a)
  .map((version) => join(ROOT, version, 'bin'))
  .find((folder) => existsSync(join(folder, 'initdb')));

export const describeWithPostgres = describeWith("Debian's postgresql", binaries !== undefined);

/** Starts a throwaway cluster that listens only on a socket in its own temporary folder. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'selvedge-pg-'));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) => promisify(execFile)(join(binaries, program), args, { ...user, cwd: folder });
  const control = (...args) => run('pg_ctl', '-D', 'data', '-l', 'log', '-w', ...args);
  const start = () => control('-o', `-c listen_addresses='' -k ${folder}`, 'start');
  await run('initdb', '-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  await start();
  let databases = 0;
  return {
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `ledger${++databases}`;
      await run('createdb', '-h', folder, '-U', 'postgres', name);
      return `postgres://postgres@localhost/${name}?host=${folder}`;
    },
    start,
    /** Stops with no shutdown, as a power cut would. */
    crash: () => control('-m', 'immediate', 'stop'),
    async stop() {
      if (existsSync(join(folder, 'data/postmaster.pid'))) await control('-m', 'immediate', 'stop');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
