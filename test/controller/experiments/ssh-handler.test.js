import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { describe, expect, it } from 'vitest';
import { fetchPackage, isAllowed } from '../../../controller/handlers/ssh/packages.ts';
import { handlerContract, readConfig, sshHandler } from '../../../controller/index.ts';
import { hostDomain } from '../../../model/login.ts';
import { request } from '../../support/builders.js';
import { eventually, openStage } from '../support/stage.js';
import { describeWithSshd, openLab, tarOf, webServer } from './lab.js';

const call = { fence: 1, signal: new AbortController().signal };
const domain = hostDomain('alder');
const taskOf = (kind, work, key = '00000000000000aa') => ({
  key,
  slice: 'slice',
  step: { id: kind, kind, element: 'selvedge:/request#probe', domain, ...work },
  produces: [],
  consumes: [],
});
const processOf = (command, directory) => taskOf('process', { process: { command, directory } });

async function finish(handler, task) {
  await handler.setup(task, call);
  await eventually(async () => (await handler.probe(task, call)).state).toBe('up');
  return (await handler.probe(task, call)).output;
}

describeWithSshd('the SSH handler', { timeout: 300_000 }, () => {
  it("keeps the handlers' contract", async () => {
    const lab = await openLab(['alder']);
    const { url } = await webServer({ '/a': 'one', '/b': 'two' });
    const [task, changed] = ['a', 'b'].map((file) =>
      taskOf('software', { package: { url: `${url}/${file}`, file, unpack: false } }),
    );
    const open = () => sshHandler({ ...lab.options, packages: [url] });
    await Promise.all(handlerContract({ task, changed }).map(({ run }) => run(open)));
  });

  it('hands arguments and peers over as written', async () => {
    const lab = await openLab(['alder']);
    const words = ["it's", '"a"; echo b', '$(echo c) `echo d` $HOME', '', ' x\ny\n', '\\', '*', '-n', '}', 'é😀'];
    const script = 'printf "%s\\0" "$@" "$SELVEDGE_PEERS_my_db" "$PWD"; trap "kill 0" EXIT';
    const task = {
      ...processOf(['sh', '-c', script, 'sh', ...words], '/'),
      peers: { 'my db': ['10.0.0.1', '10.0.0.2'] },
    };
    const { stdout } = await finish(sshHandler(lab.options), task);
    expect(stdout.split('\0')).toEqual([...words, '10.0.0.1 10.0.0.2', '/', '']);
  });

  it('reports a missing program and the end of long output, and kills what it tears down', async () => {
    const lab = await openLab(['alder']);
    const handler = sshHandler(lab.options);
    expect(await finish(handler, processOf(['no-such-program']))).toMatchObject({
      exitStatus: 127,
      stderr: expect.stringContaining('no-such'),
    });
    const { stdout } = await finish(handler, processOf(['seq', '100000']));
    expect([stdout.length, stdout.slice(-7)]).toEqual([16_384, '100000\n']);
    const endless = processOf(['sh', '-c', 'sleep 600 & env -i "LAB_HOST=$LAB_HOST" sleep 600']);
    expect(await handler.setup(endless, call)).toMatchObject({ busy: true });
    await handler.teardown(endless, call);
    await handler.teardown(taskOf('node', {}, '00000000000000bb'), call);
    await eventually(lab.traces).toEqual([]);
  });

  it.each(['another', 'no'])('runs nothing on a host for which it knows %s key', async (kind) => {
    const lab = await openLab(['alder', 'birch']);
    const { alder, birch } = lab.hosts;
    const known = kind === 'no' ? '' : `[127.0.0.1]:${alder.port} ${birch.key}`;
    writeFileSync(lab.options.knownHosts, known);
    await expect(sshHandler(lab.options).setup(processOf(['touch', lab.path('ran')]), call)).rejects.toMatchObject({
      message: expect.stringContaining('Host key verification failed'),
      details: { failed: [domain] },
    });
    expect([existsSync(lab.path('ran')), readFileSync(lab.options.knownHosts, 'utf8')]).toEqual([false, known]);
  });

  it('is refused at start-up if its files cannot be used', async () => {
    const lab = await openLab([]);
    const open = (more) => {
      const content = JSON.stringify({ handlers: [{ type: 'ssh', ...lab.options, ...more }] });
      return readConfig({ name: 'ssh.json', content }, lab.path('.'));
    };
    expect((await open({ identity: 'identity' })).handlers).toHaveLength(1);
    await expect(open({ knownHosts: 'none' })).rejects.toThrow(/no such file/);
    await expect(open({ config: 'identity.pub' })).rejects.toThrow(/Bad configuration option/);
    chmodSync(lab.options.identity, 0o644);
    await expect(open()).rejects.toThrow(/too open/);
  });

  it('installs no package that breaks off or is no archive', async () => {
    const lab = await openLab(['alder']);
    const broken = (response) =>
      response.writeHead(200, { 'content-length': 9000 }).write('half', () => response.destroy());
    const { url } = await webServer({ '/broken': broken, '/text': 'no archive'.repeat(200) });
    const handler = sshHandler({ ...lab.options, packages: [url] });
    for (const [file, unpack] of [
      ['broken', false],
      ['text', true],
    ]) {
      const task = taskOf('software', { package: { url: `${url}/${file}`, file, unpack } });
      await expect(handler.setup(task, call)).rejects.toThrow(unpack ? /tar/ : /terminated|failed/);
      expect((await handler.probe(task, call)).state).not.toBe('up');
    }
  });

  it('reaches a leased VM where its own handler says', async () => {
    const lab = await openLab(['alder']);
    const { url } = await webServer({ '/tools.tar': tarOf({ greet: 'echo "hello from $HOST"' }) });
    const up = async () => ({
      state: 'up',
      output: { ssh: `${userInfo().username}@127.0.0.1:${lab.hosts.alder.port}` },
    });
    const cloud = { setup: up, modify: up, probe: up, teardown: async () => {} };
    const stage = await openStage();
    const wanted = request({ vm: { in: 'east' } }, []);
    const on = [wanted.nodes[0].id];
    const software = [{ id: 'tools', on, url: `${url}/tools.tar`, file: 'tools.tar', unpack: true }];
    const processes = [{ id: 'greet', on, command: ['greet'], after: [] }];
    const application = { channels: [], facetPorts: [], instances: [], barriers: [], software, processes };
    stage.control(cloud, {
      handlers: [{ handler: sshHandler({ ...lab.options, packages: [url] }) }, { handler: cloud }],
    });
    const id = await stage.book({ ...wanted, application });
    await stage.reaches(id, 'active up');
    const { steps } = await stage.progress(id);
    expect(steps.find(({ kind }) => kind === 'process').output.stdout).toBe('hello from alder\n');
  });
});

describe('a package', () => {
  it.each([
    ['https://packages.example/lab/a.tar?v=2', true],
    ['https://PACKAGES.example:443/lab/x/a%20b.tar', true],
    ['https://packages.example/laboratory/a.tar', false],
    ['https://packages.example/lab/../a.tar', false],
    ['https://packages.example/lab/..%2fa.tar', false],
    ['https://packages.example/lab/..;/a.tar', false],
    ['https://packages.example.other.example/lab/a.tar', false],
    ['https://packages.example:8443/lab/a.tar', false],
    ['https://user@packages.example/lab/a.tar', false],
    ['http://packages.example/lab/a.tar', false],
    ['file:///lab/a.tar', false],
  ])('at %s is allowed: %s', (url, expected) => {
    expect(isAllowed(new URL(url), ['https://packages.example/lab'])).toBe(expected);
  });

  it('is fetched only from where the operator allows, through redirects too', async () => {
    const other = await webServer({ '/a': 'private' });
    const to = (location) => (response) => response.writeHead(302, { location }).end();
    const { url } = await webServer({
      '/a': 'public',
      '/near': to('/a'),
      '/far': to(`${other.url}/a`),
      '/loop': to('/loop'),
    });
    const get = (address, allowed = [url]) => fetchPackage(address, allowed, call.signal);
    expect((await (await get(`${url}/near`)).toArray()).join('')).toBe('public');
    await expect(get(`${other.url}/a`)).rejects.toThrow(/not among/);
    await expect(get(`${other.url}/a`, [])).rejects.toThrow(/not among/);
    await expect(get(`${url}/far`)).rejects.toThrow(/redirects to an address that is not among/);
    await expect(get(`${url}/loop`)).rejects.toThrow(/more than 5/);
    await expect(get(`${url}/none`)).rejects.toThrow(/status 404/);
    expect(other.asked).toEqual([]);
  });
});
