import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { commandHandler, handlerContract, webhookHandler } from '../../../controller/index.ts';
import { projectFile } from '../../support/requirements.js';
import { scratchFolder } from '../support/machine.js';
import { asWebService, listen, memoryProvider } from '../support/provider.js';
import { call, circuitTask } from '../support/tasks.js';

const contract = handlerContract({ task: circuitTask(20), changed: circuitTask(21) });

describe('the handler contract', () => {
  const broken = (change) => {
    const { handler } = memoryProvider();
    return () => ({ ...handler, ...change(handler) });
  };
  it.each([
    ['leaks on teardown', broken(() => ({ teardown: async () => {} }))],
    ['ignores modify', broken(() => ({ modify: async () => ({}) }))],
    ['forgets on restart', () => memoryProvider().handler],
    [
      'takes a forbidden tag',
      broken(({ setup }) => ({ setup: async (task) => ({ ...(await setup(task)), labels: { left: { tag: 9 } } }) })),
    ],
  ])('is broken by a handler that %s', async (_, open) => {
    const results = await Promise.allSettled(contract.map((check) => check.run(open)));
    expect(results.some(({ reason }) => reason?.name === 'AssertionError')).toBe(true);
  });
});

describe('the webhook handler', () => {
  for (const check of contract) {
    it(check.name, async () => {
      const provider = memoryProvider({ choose: () => ({ tag: 17 }) });
      const url = await asWebService(provider.handler);
      await check.run(() => webhookHandler({ url }));
      expect(provider.things.size).toBe(0);
    });
  }

  const answering = async (status, body, headers) =>
    webhookHandler({ url: await listen((_, response) => response.writeHead(status, headers).end(body)) });

  it('posts the action, task and call, with the configured headers', async () => {
    let seen;
    const url = await listen(async (request, response) => {
      const { authorization, 'content-type': type } = request.headers;
      seen = { authorization, type, body: await json(request) };
      response.writeHead(204).end();
    });
    const task = circuitTask();
    const headers = { Authorization: 'Bearer abc', 'Content-Type': 'application/json' };
    await webhookHandler({ url, headers }).teardown(task, call({ cause: 'expired' }));
    expect(seen).toEqual({
      authorization: 'Bearer abc',
      type: 'application/json',
      body: { action: 'teardown', task, fence: 1, cause: 'expired' },
    });
  });

  it.each([
    [503, 'busy', 'the webhook answered 503: busy', { permanent: false }],
    [429, '', 'the webhook answered 429', { permanent: false }],
    [422, '', 'the webhook answered 422', { permanent: true }],
    [500, '{"error":"cut","failed":["p"],"permanent":true}', 'cut', { permanent: true, failed: ['p'] }],
    [200, '{"error":"no room"}', 'no room', {}],
    [200, '<html>', 'the reply is not JSON: <html>', {}],
    [200, '{"labels":{"left":{"tag":"12"}}}', /labels\.left\.tag: .*expected number/, {}],
  ])('fails on %i %s', async (status, body, message, details) => {
    const error = await (await answering(status, body)).setup(circuitTask(), call()).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.details).toEqual(details);
  });

  it('refuses a reply over the limit', async () => {
    await expect((await answering(200, ' '.repeat(2 ** 21))).setup(circuitTask(), call())).rejects.toThrow(
      'larger than 1 MiB',
    );
  });

  it('follows no redirect', async () => {
    const elsewhere = vi.fn((_, response) => response.end());
    const handler = await answering(307, '', { location: await listen(elsewhere) });
    await expect(handler.setup(circuitTask(), call())).rejects.toThrow('answered 307');
    expect(elsewhere).not.toHaveBeenCalled();
  });
});

describe('the command handler', () => {
  for (const check of contract) {
    it(check.name, async () => {
      const directory = scratchFolder();
      const command = [process.execPath, projectFile('test/controller/support/provider-command.js')];
      await check.run(() => commandHandler({ command, directory }));
      expect(readdirSync(directory)).toEqual([]);
    });
  }

  const script = (source, args = [], directory = undefined) =>
    commandHandler({ command: [process.execPath, '-e', source, ...args], directory });

  it("passes arguments and users' text as written, and not the controller's secrets", async () => {
    vi.stubEnv('SELVEDGE_DATABASE', 'postgres://ann:secret@localhost/ledger');
    vi.stubEnv('SELVEDGE_TOKEN', 'secret');
    const text = `a b; echo "$HOME" 'c' \`id\` é`;
    const echo = `const { task } = JSON.parse(fs.readFileSync(0));
      console.log(JSON.stringify({ output: { args: process.argv.slice(1), slice: task.slice, token: process.env.SELVEDGE_TOKEN ?? process.env.SELVEDGE_DATABASE } }))`;
    const { output } = await script(echo, [text]).setup({ ...circuitTask(), slice: text }, call());
    vi.unstubAllEnvs();
    expect(output).toEqual({ args: [text], slice: text });
  });

  it('tells the exit status and the last words of a command that fails, or that it is missing', async () => {
    const failing = script('console.error("no such VLAN"); process.exit(3)');
    await expect(failing.setup(circuitTask(), call())).rejects.toThrow(/exited with status 3: no such VLAN$/);
    const missing = commandHandler({ command: [join(scratchFolder(), 'missing')] });
    await expect(missing.setup(circuitTask(), call())).rejects.toThrow('ENOENT');
  });

  it('ends a command that is given up', async () => {
    const directory = scratchFolder();
    const stop = new AbortController();
    const source =
      'fs.writeFileSync("new", `` + process.pid); fs.renameSync("new", "pid"); setInterval(() => {}, 1000)';
    const running = script(source, [], directory).setup(circuitTask(), call({ signal: stop.signal }));
    await expect.poll(() => existsSync(join(directory, 'pid')), { timeout: 30_000 }).toBe(true);
    stop.abort(new Error('time is up'));
    await expect(running).rejects.toThrow('time is up');
    expect(() => process.kill(Number(readFileSync(join(directory, 'pid'), 'utf8')), 0)).toThrow('ESRCH');
  });
});
