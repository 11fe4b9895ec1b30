import { describe, expect, it } from 'vitest';
import { isPatch } from '../../../model/layers.ts';
import { localName } from '../../../model/names.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { request } from '../../api/support/documents.js';
import { describeFile, describeText, domainsOf } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';
import { memoryProvider } from '../support/provider.js';
import { eventually, openStage } from '../support/stage.js';

const PANELS = ['north-panel', 'west-panel'];

/** Through the fibre switches of the sample domain, unless it avoids them. */
async function circuit(constraints) {
  const links = { id: '#feed', connects: [{ port: 'lakes:to-exchange' }, { port: 'lakes-institute' }], ...constraints };
  return readRequest(await describeText(request({ image: undefined, links }))).request;
}

/** A provider that makes and removes just the patches that it is told to. */
async function openLakes({ before } = {}) {
  const stage = await openStage(domainsOf([await describeFile(projectFile('fixtures/federation/lakes.ttl'))]));
  const patched = new Set();
  const devicesOf = (task) => (task?.step.actions ?? []).filter(isPatch).map(({ device }) => localName(device));
  const { handler, effects } = memoryProvider({
    before,
    after(action, task, { previous }) {
      for (const device of devicesOf(action === 'teardown' ? task : previous)) patched.delete(device);
      if (action === 'setup' || action === 'modify') for (const device of devicesOf(task)) patched.add(device);
    },
  });
  stage.control(handler);
  stage.control(handler);
  return {
    ...stage,
    effects,
    patched: () => [...patched].sort(),
    async up() {
      const id = await stage.book(await circuit());
      await stage.reaches(id, 'active up');
      return id;
    },
    async down(id) {
      await stage.broker.close(id);
      await stage.reaches(id, 'closed down');
    },
  };
}

describe('a patch that circuits share', () => {
  it('is given to the handler before the switches, with the switch, peer and tag of every port', async () => {
    const lakes = await openLakes();
    await lakes.up();
    const [{ task }] = lakes.effects;
    expect(task.step.actions.map(({ device }) => localName(device))).toEqual([...PANELS, 'west', 'north']);
    const ports = task.produces.flatMap(({ tag, ports }) =>
      ports.map(({ port, device, peer = '-' }) => `${[port, device, peer].map(localName).join(' ')} ${tag}`),
    );
    expect(ports.sort()).toEqual([
      'institute north - 800',
      'north-west north west-north 800',
      'to-exchange west - 900',
      'west-north west north-west 800',
    ]);
  });

  it('is removed with the last of them', async () => {
    const lakes = await openLakes();
    const [first, second] = [await lakes.up(), await lakes.up()];
    await lakes.down(first);
    expect(lakes.patched()).toEqual(PANELS);
    await lakes.down(second);
    expect(lakes.patched()).toEqual([]);
  });

  it('is removed when they all go at once', async () => {
    const lakes = await openLakes();
    const ids = await Promise.all([lakes.up(), lakes.up(), lakes.up()]);
    await Promise.all(ids.map(lakes.down));
    expect(lakes.patched()).toEqual([]);
  });

  it('stays when one of them is moved off it, and goes when the last one is', async () => {
    const lakes = await openLakes();
    const ids = [await lakes.up(), await lakes.up()];
    for (const [index, id] of ids.entries()) {
      await lakes.modify(id, await circuit({ avoid: 'lakes:west-north' }));
      await eventually(() => lakes.effects.filter(({ action }) => action === 'modify').length).toBe(index + 1);
      await lakes.reaches(id, 'active up');
      expect(lakes.patched()).toEqual(index === 0 ? PANELS : []);
    }
  });

  it('is made again for a circuit that comes while it is being removed', async () => {
    let finish;
    const lakes = await openLakes({
      before: (action) => action === 'teardown' && new Promise((resolve) => (finish = resolve)),
    });
    const closed = lakes.down(await lakes.up());
    await eventually(() => finish).toBeDefined();
    const id = await lakes.book(await circuit());
    await eventually(async () => (await lakes.progress(id)).steps.length).toBe(1);
    await new Promise((resolve) => setTimeout(resolve, 100));
    finish();
    await Promise.all([closed, lakes.reaches(id, 'active up')]);
    expect(lakes.patched()).toEqual(PANELS);
  });
});
