import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { layoutOf } from '../../../controller/handlers/ovs/layout.ts';
import { handlerContract, ovsHandler } from '../../../controller/index.ts';
import { describeWithOvs, run, scratchLab } from '../support/machine.js';
import { call, circuitTask, nodeTask } from '../support/tasks.js';

describeWithOvs('the Open vSwitch handler', () => {
  for (const check of handlerContract({ task: nodeTask(), changed: nodeTask({ address: '10.0.0.2' }) })) {
    it(check.name, async () => {
      const lab = scratchLab();
      await check.run(() => ovsHandler(lab));
      await expect.poll(lab.traces, { timeout: 60_000 }).toEqual([]);
    });
  }

  it('notices a lost node, a dead switch and a cut wire, and mends all but the wire', async () => {
    const lab = scratchLab();
    const handler = await ovsHandler(lab);
    const [node, circuit] = [nodeTask(), circuitTask()];
    const states = () => Promise.all([node, circuit].map(async (task) => (await handler.probe(task, call())).state));
    const [{ output }] = await Promise.all([node, circuit].map((task) => handler.setup(task, call())));

    await run('ip', ['netns', 'delete', output.namespace]);
    expect(await states()).toEqual(['partial', 'up']);
    await handler.setup(node, call());
    expect(await states()).toEqual(['up', 'up']);

    process.kill(Number(readFileSync(join(lab.directory, output.switch, 'ovs-vswitchd.pid'), 'utf8')), 'SIGKILL');
    await expect.poll(states, { timeout: 60_000 }).toEqual(['partial', 'partial']);
    await handler.setup(circuit, call());
    expect(await states()).toEqual(['up', 'up']);

    await run('ip', ['-netns', output.switch, 'link', 'set', output.ports['urn:test:east-0'], 'down']);
    await handler.setup(node, call());
    expect((await handler.probe(node, call())).failed).toEqual(['urn:test:east-0']);

    await Promise.all([node, circuit].map((task) => handler.teardown(task, call())));
    await expect.poll(lab.traces, { timeout: 60_000 }).toEqual([]);
  });
});

describe('the layout of a task', () => {
  const addressOf = (face) => layoutOf(nodeTask(face), 'lab').accesses[0].addresses[0];

  it('reads netmasks', () => {
    expect(addressOf({ netmask: '255.255.240.0' })).toBe('10.0.0.1/20');
    expect(addressOf({ netmask: '16' })).toBe('10.0.0.1/16');
    expect(addressOf({ netmask: undefined })).toBe('10.0.0.1/24');
    expect(addressOf({ address: 'fd00::1', netmask: undefined })).toBe('fd00::1/64');
  });

  it.each([
    [{ address: '10.0.0.1 dev lo' }, 'not an IP address'],
    [{ netmask: '255.0.255.0' }, 'not a netmask'],
    [{ mac: '01:00:00:00:00:01' }, 'not a unicast MAC'],
    [{ mac: '02:00:00:00:00:01\nlink show' }, 'not a unicast MAC'],
  ])('refuses %j', (face, problem) => {
    expect(() => addressOf(face)).toThrow(problem);
  });
});
