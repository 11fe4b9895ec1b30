import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const COMMAND = fileURLToPath(new URL('../../dist/api/cli/main.js', import.meta.url));

/** The developer's own server, token and colours must not reach a test. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(SELVEDGE_(SERVER|TOKEN|DATABASE|ALLOW_SERVICE|DEBUG)|FORCE_COLOR)$/.test(name),
  ),
);

/** Runs the built command to its end. */
export function selvedge(args, { input = '', env, cwd } = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...cleanEnv, ...env }, cwd, maxBuffer: 2 ** 30 };
    const child = execFile(process.execPath, [COMMAND, ...args], options, (_error, stdout, stderr) => {
      resolve({ status: child.exitCode, stdout, stderr });
    });
    // The command may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Starts `selvedge serve` on a free port, and resolves once it listens. `stop` gives its exit status. */
export async function startServer(args = [], { env, cwd } = {}) {
  const port = args.includes('--port') ? [] : ['--port', '0'];
  // The default ledger is in the working folder, so only a server with a folder of its own may use it.
  const hasLedger = cwd || env?.SELVEDGE_DATABASE || args.some((arg) => /^--(data|database|in-memory)$/.test(arg));
  const options = [...port, ...(hasLedger ? [] : ['--in-memory']), ...args];
  const child = spawn(process.execPath, [COMMAND, 'serve', ...options], { env: { ...cleanEnv, ...env }, cwd });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  const url = /https?:\S+/.exec(line)?.[0];
  if (!url) throw new Error(`The server did not start: ${log}`);

  return {
    url,
    process: child,
    log: () => log,
    call: (method, path, options) => call(url, method, path, options),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

/** One HTTP call. `json` is set if the answer is JSON. */
export async function call(url, method, path, { body, token, headers } = {}) {
  const authorization = token && { authorization: `Bearer ${token}` };
  const response = await fetch(url + path, { method, body, headers: { ...authorization, ...headers } });
  const [type, text] = [response.headers.get('content-type')?.split(';')[0], await response.text()];
  const json = type?.endsWith('json') ? JSON.parse(text) : undefined;
  return { status: response.status, headers: response.headers, type, text, json };
}
