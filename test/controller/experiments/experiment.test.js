import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { fixture } from '../../embedder/applications/support.js';
import { selvedge, startServer } from '../../support/server.js';
import { soon, startController, writeConfig } from '../support/deployment.js';
import { describeWithSshd, openLab, tarOf, webServer } from './lab.js';

/** `prepare` runs until the test lets its host go on. */
const TOOLS = {
  prepare:
    'echo "prepare $HOST" >> "$LAB/log"; until [ -e "$LAB/go-$HOST" ]; do sleep 0.2; done; echo "prepared $HOST" >> "$LAB/log"',
  measure: 'echo "measure $HOST" >> "$LAB/log"; printf "[%s]" "$@"; echo "on $HOST" >&2; exit 3',
};

/** A server and a controller as processes of their own, the fixture's experiment booked, and its first process begun. */
async function begin(listed, { spare = [], edit = (text) => text } = {}) {
  const lab = await openLab([...listed, ...spare]);
  const packages = await webServer({ '/survey/tools.tar': tarOf(TOOLS) });
  writeFileSync(lab.path('directory.xml'), lab.directoryOf(...listed));
  const server = await startServer(['--ads', lab.path('directory.xml')]);
  onTestFinished(() => server.stop('SIGKILL'));
  const config = writeConfig({
    claimSeconds: 60,
    handlers: [{ type: 'ssh', ...lab.options, packages: [`${packages.url}/survey`] }],
  });
  const controller = startController(server, config);
  const body = edit(fixture('experiment.xml').replace('https://packages.example', packages.url));
  const { json: booked } = await server.call('POST', '/v1/slices', { body });
  const path = `/v1/slices/${booked.id}`;
  const read = async () => (await server.call('GET', path)).json;
  const log = () => (existsSync(lab.path('log')) ? readFileSync(lab.path('log'), 'utf8').trim().split('\n') : []);
  const did = (what) =>
    log()
      .filter((line) => line.startsWith(`${what} `))
      .map((line) => line.split(' ')[1])
      .sort();
  await soon(() => did('prepare')).toHaveLength(3);
  return {
    lab,
    server,
    path,
    read,
    log,
    did,
    run: (command) => selvedge(['controller', command, booked.id, '--server', server.url]),
    release(...names) {
      for (const name of names) writeFileSync(lab.path(`go-${name}`), '');
    },
    async restartController() {
      await controller.stop();
      startController(server, config);
    },
    isUp: () => soon(async () => (await read()).provisioning.state).toBe('up'),
  };
}

describeWithSshd('an experiment over SSH', { timeout: 300_000 }, () => {
  it('installs a package, waits at a barrier, loses a host, and finishes on a replacement', async () => {
    const names = ['alder', 'birch', 'cedar', 'larch'];
    const { lab, server, path, read, log, did, run, release, isUp } = await begin(names);
    const [first, second, lost] = did('prepare');
    const spare = names.find((name) => !did('prepare').includes(name));
    release(first, second);
    await soon(() => did('prepared')).toEqual([first, second]);

    lab.hosts[lost].crash();
    await soon(() => did('prepare')).toEqual(names);
    expect(did('measure')).toEqual([]);
    release(spare);
    await isUp();

    const survivors = [first, second, spare].sort();
    expect([did('prepare'), did('measure')]).toEqual([names, survivors]);
    expect(log().at(-4)).toBe(`prepared ${spare}`);
    const { failures } = (await server.call('GET', '/v1/failures')).json;
    expect(failures).toMatchObject([{ element: expect.stringContaining(lost) }]);
    const outputs = (await read()).provisioning.steps
      .filter(({ id }) => id.includes('measure'))
      .map(({ output }) => output);
    expect(outputs.sort((a, b) => a.stderr.localeCompare(b.stderr))).toEqual(
      survivors.map((name) => ({ exitStatus: 3, stdout: `[--title][it's "round 1"; $HOME]`, stderr: `on ${name}\n` })),
    );
    expect((await run('output')).stdout).toMatch(
      new RegExp(`@${spare}:15400: exit status 3\n  stdout  \\[--title.*\n  stderr  on ${spare}`),
    );

    lab.hosts[lost].reboot();
    await server.call('DELETE', path);
    await soon(async () => (await read()).provisioned).toBe(false);
    expect(lab.traces()).toEqual([]);
  });

  it('waits for a host to join an empty pool, and runs nothing twice through a renewal and a new controller', async () => {
    const names = ['alder', 'birch', 'cedar'];
    const edit = (text) => text.replace('max="3"', 'max="2"');
    const { lab, server, path, read, did, release, restartController, isUp } = await begin(names, {
      spare: ['larch'],
      edit,
    });
    await soon(async () =>
      (await read()).provisioning.steps.filter(({ output }) => output?.stdout === ''),
    ).toHaveLength(3);
    expect((await server.call('POST', `${path}/renew`, { body: JSON.stringify({ extend: 3600 }) })).status).toBe(200);
    await restartController();
    release('alder', 'birch');
    await soon(() => did('measure')).toEqual(['alder', 'birch']);

    lab.hosts.cedar.crash();
    await soon(async () => (await read()).provisioning.impairedBy).toHaveLength(1);
    const { advertisements } = (await server.call('GET', '/v1/advertisements')).json;
    const body = lab.directoryOf('birch', 'cedar', 'larch');
    expect((await server.call('PUT', `/v1/advertisements/${advertisements[0].name}`, { body })).status).toBe(200);
    release('larch');
    await isUp();
    expect([did('prepare'), did('measure')]).toEqual([
      [...names, 'larch'],
      ['alder', 'birch', 'larch'],
    ]);
  });
});
