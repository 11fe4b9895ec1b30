import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { generateLabelKeys } from '../../controller/index.ts';
import { selvedge } from '../support/server.js';
import { deploy, FEDERATION, fixtureRequest, startController, writeConfig } from './support/deployment.js';
import { scratchFolder } from './support/machine.js';
import { asWebService, memoryProvider } from './support/provider.js';

const IDLE = [{ type: 'command', command: ['true'] }];

describe('selvedge controller', () => {
  it('checks a configuration against a request, and shows the order or the cycle', async () => {
    const check = (rules) =>
      selvedge([
        'controller',
        'check',
        writeConfig({ handlers: IDLE, ...rules }),
        fixtureRequest('dumbbell'),
        '--ads',
        FEDERATION,
      ]);
    const fine = await check({ components: [{ id: 'dns', after: { kind: 'node' }, before: { domain: 'Harbor' } }] });
    expect(fine.stderr).toMatch('no domain is advertised as "Harbor"');
    expect(fine.stdout).toMatch(/^setup +wire@.*setup +left.*setup +dns\n.*teardown +dns\n.*teardown +left/s);
    const stuck = await check({
      guards: [{ on: { id: 'left' }, by: { kind: 'circuit' }, relevant: 'setup', enabled: 'up' }],
    });
    expect([fine.status, stuck.status]).toEqual([0, 1]);
    expect(stuck.stdout).toMatch(/waits for the next: wire@\S+ -> left -> /);
  });

  it('provisions with a key that it made, shows progress, repairs, and refuses a key that is not advertised', async () => {
    const server = await deploy();
    const command = (...args) => selvedge(['controller', ...args, '--server', server.url]);
    const key = join(scratchFolder(), 'rack.jwk');
    const made = await selvedge(['controller', 'keygen', key]);
    expect(statSync(key).mode & 0o777).toBe(0o600);
    expect(await selvedge(['controller', 'keygen', key])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('exists'),
    });
    async function advertise(statement) {
      const body = `${readFileSync(join(FEDERATION, 'harbor-rack.ttl'), 'utf8')}\n:harbor-rack ${statement} .`;
      expect((await server.call('PUT', '/v1/advertisements/harbor-rack.ttl', { body })).status).toBe(200);
    }
    await advertise(made.stdout);

    const provider = memoryProvider();
    const config = writeConfig({
      handlers: [{ type: 'webhook', url: await asWebService(provider.handler) }],
      keys: { 'harbor-rack': key },
    });
    const { id } = await server.book('dumbbell');
    expect((await command('status', id)).stdout).toMatch(
      /is active and down: 0 of \d+ steps up, and no controller has it/,
    );
    const controller = startController(server, config);
    const status = await command('status', id, '--wait');
    expect(status.status).toBe(0);
    expect(status.stdout).toMatch(/wire@exchange +exchange +up +\d+, \d+ +madeBy=memory/);
    expect(
      provider.effects.find((effect) => effect.id === 'wire@exchange').task.consumes.some(({ token }) => token),
    ).toBe(true);

    expect((await command('fail', 'exchange', '--message', 'power cut')).stdout).toBe(
      `Marked exchange failed.\nRepaired ${id}.\n`,
    );
    expect((await command('status', id, '--wait')).stdout).toMatch(/is active and up/);
    expect((await command('failures')).stdout).toMatch(/#exchange +- +\S+ +power cut/);
    expect((await command('clear', 'exchange')).status).toBe(0);
    expect(await command('clear', 'exchange')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('not marked'),
    });

    await advertise(`sv:labelKey '${generateLabelKeys().publicKey}'`);
    const refused = await command('status', (await server.book('dumbbell')).id, '--wait');
    expect(refused).toMatchObject({ status: 1, stdout: expect.stringMatching(/is failed and down.*label-refused/s) });
    expect(await controller.stop()).toBe(0);
    expect(controller.log()).toMatch(
      /wire@exchange {2}setting up\n.*wire@exchange {2}up, tag \d+, \d+\n.*the slice is up\n/s,
    );
  });

  it("needs an operator's token, and says so", async () => {
    const data = ['--data', scratchFolder()];
    const token = (await selvedge(['token', 'create', 'someone', '--role', 'user', ...data])).stdout.trim();
    const server = await deploy(data);
    const run = (...args) =>
      selvedge(['controller', 'run', writeConfig({ handlers: IDLE }), '--server', server.url, ...args]);
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('answered 401') });
    expect(await run('--token', token)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs the operator role'),
    });
  });
});
