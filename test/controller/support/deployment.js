import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { projectFile } from '../../support/requirements.js';
import { COMMAND, startServer } from '../../support/server.js';
import { scratchFolder } from './machine.js';

export const FEDERATION = projectFile('fixtures/federation');
export const fixtureRequest = (name) => projectFile(`fixtures/requests/${name}.jsonld`);
export const soon = (read) => expect.poll(read, { timeout: 90_000, interval: 50 });

export function writeConfig(config) {
  const file = join(scratchFolder(), 'controller.json');
  writeFileSync(file, JSON.stringify({ backoffSeconds: 0.02, maxBackoffSeconds: 0.2, ...config }));
  return file;
}

/** The built server on the fixture federation, until the test ends. */
export async function deploy(args = []) {
  const server = await startServer(['--ads', FEDERATION, ...args]);
  onTestFinished(() => server.stop('SIGKILL'));
  const read = async (id) => (await server.call('GET', `/v1/slices/${id}`)).json;
  const statesOf = ({ state, provisioning }) => `${state} ${provisioning.state}`;
  return {
    ...server,
    read,
    async book(name, edit = (text) => text) {
      const { status, json } = await server.call('POST', '/v1/slices', {
        body: edit(readFileSync(fixtureRequest(name), 'utf8')),
      });
      expect(status, json.detail).toBe(201);
      return json;
    },
    close: (id) => server.call('DELETE', `/v1/slices/${id}`),
    /** Waits for a lease state and a provisioning state together, such as `active up`, and returns the slice. */
    async reaches(id, states) {
      await soon(async () => statesOf(await read(id))).toBe(states);
      return read(id);
    },
  };
}

/** `selvedge controller run`, as a process of its own. `stop` gives its exit status. */
export function startController({ url }, config) {
  const child = spawn(process.execPath, [COMMAND, 'controller', 'run', config, '--server', url], {
    env: { PATH: process.env.PATH },
  });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return (await closed)[0];
  };
  onTestFinished(() => stop('SIGKILL'));
  return { stop, log: () => log };
}
