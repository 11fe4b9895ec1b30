// One shell in a folder of its own, into which a page's blocks are typed as a reader would type them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { projectFile } from '../../support/requirements.js';

const FINISHED = '--- block finished ---';
const LISTENING = /^Selvedge is listening on http:/gm;
const STARTS_SERVER = /^selvedge serve .*&$/gm;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** What a reader has on PATH, in a clone that is installed already. A later `--port` overrides the first. */
const programs = (port) => ({
  selvedge: `[ "$1" = serve ] && shift && set -- serve --port ${port} "$@"
exec "${process.execPath}" "${projectFile('dist/api/cli/main.js')}" "$@"`,
  npx: 'exec "$@"',
  npm: '[ "$1" = ci ]',
});

/** `replace` maps text in the blocks to what stands for it on this machine. */
export async function openTerminal({ env = {}, replace = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'selvedge-manual-'));
  const save = (name, content, mode) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode });
  };
  const ports = { 8470: await freePort(), 8471: await freePort() };
  const localised = (code) =>
    Object.entries(replace).reduce(
      (text, [written, real]) => text.replaceAll(written, real),
      code.replace(/\b847[01]\b/g, (port) => ports[port]),
    );

  cpSync(projectFile('fixtures'), join(folder, 'fixtures'), { recursive: true });
  for (const [name, body] of Object.entries(programs(ports[8470]))) save(`.bin/${name}`, `#!/bin/sh\n${body}\n`, 0o755);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(projectFile(''), join(folder, 'node_modules/selvedge'));
  // curl succeeds whatever the status, so it is made to report each one.
  save('.curlrc', 'silent\nshow-error\nwrite-out = "%{stderr}HTTP status %{http_code}\\n"\n');

  const shell = spawn('bash', ['-e', '-o', 'pipefail'], {
    cwd: folder,
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
    env: {
      PATH: `${join(folder, '.bin')}:${process.env.PATH}`,
      HOME: folder,
      SELVEDGE_SERVER: `http://127.0.0.1:${ports[8470]}`,
      ...env,
    },
  });
  // The shell leads a process group of its own, and takes its servers with it however it ends.
  shell.stdin.write("trap 'kill -KILL -- -$$' EXIT\n");
  const closed = once(shell, 'close');
  let screen = '';
  shell.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  let blocks = 0;

  return {
    folder,
    save,
    /** Gives what a block printed, once it has ended and its servers listen. Throws if a command in it fails. */
    async run({ place, language, code }) {
      const name = `block-${++blocks}`;
      const script = `${name}.${language === 'js' ? 'mjs' : 'sh'}`;
      save(script, localised(code));
      save(`${name}.out`, '');
      save(`${name}.err`, '');
      const read = (stream) => readFileSync(join(folder, `${name}.${stream}`), 'utf8');
      screen = '';
      const command = `${language === 'js' ? 'node' : 'source'} ./${script}`;
      shell.stdin.write(`${command} </dev/null >>${name}.out 2>>${name}.err\necho ${FINISHED}\n`);
      const servers = code.match(STARTS_SERVER)?.length ?? 0;
      const deadline = Date.now() + 150_000;
      while (!screen.includes(FINISHED) || (read('out').match(LISTENING)?.length ?? 0) < servers) {
        if (shell.signalCode !== null || Date.now() > deadline) {
          throw new Error(`${place} failed:\n${code}\n${read('out')}\n${read('err')}`);
        }
        await setTimeout(20);
      }
      const statuses = [...read('err').matchAll(/^HTTP status (\d+)$/gm)].map(([, status]) => Number(status));
      return { output: read('out'), statuses };
    },
    async close() {
      shell.kill();
      await closed;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
