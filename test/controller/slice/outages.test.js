import { describe, expect, it } from 'vitest';
import { federation, idOf, request } from '../../support/builders.js';
import { memoryProvider } from '../support/provider.js';
import { dumbbell, eventually, openStage, takeEffects } from '../support/stage.js';

const [a, b, c] = [{ in: 'east' }, { in: 'west' }, { in: 'north' }];
const AB = [['a', 'b'], { addresses: ['10.0.0.1', '10.0.0.2'] }];

/** A slice that is up. From then on, every call for which `outage.hits` holds fails. */
async function running(wanted = dumbbell(), domains = undefined) {
  const stage = await openStage(domains);
  const outage = { hits: () => false, calls: 0 };
  const provider = memoryProvider({
    before(action, task) {
      if (outage.hits(task, action) && ++outage.calls) throw new Error('503');
    },
  });
  const controller = stage.control(provider.handler);
  const id = await stage.book(wanted);
  await stage.reaches(id, 'active up');
  takeEffects(provider);
  const read = () => stage.broker.get(id);
  return { ...stage, id, provider, outage, controller, read, before: await read() };
}

const teardownsIn = (provider) => takeEffects(provider).filter((effect) => effect.startsWith('teardown'));

describe('during an outage of a provider', () => {
  it('a renewal is retried for as long as it takes, and reaches the other providers meanwhile', async () => {
    const { id, broker, provider, outage, progress, reaches, before } = await running();
    outage.hits = ({ step }) => step.domain === 'urn:transit';
    await broker.renew(id, { extend: 1000 });
    await eventually(() => outage.calls).toBeGreaterThan(12);
    expect(takeEffects(provider).sort()).toEqual(['modify a', 'modify b', 'modify link0@exchange']);
    expect((await progress(id)).steps.flatMap(({ error }) => error ?? [])).toEqual(['503']);
    outage.hits = () => false;
    await reaches(id, 'active up');
    expect(takeEffects(provider)).toEqual(['modify link0@transit']);
    expect((await broker.get(id)).run.end).toBe(before.run.end + 1000);
  });

  it('a lease that renews itself does not expire while the controller waits to try again', async () => {
    const { book, control, broker } = await openStage();
    const provider = memoryProvider({ before: (action) => action !== 'setup' && Promise.reject(new Error('503')) });
    const id = await book(request({ a }, [], { term: { duration: 1500, autoRenew: true } }));
    control(provider.handler, { backoffSeconds: 60, maxBackoffSeconds: 60 });
    await eventually(async () => (await broker.history(id)).map(({ event }) => event).slice(3, 5)).toHaveLength(2);
    expect((await broker.history(id)).map(({ event }) => event).slice(3, 5)).toEqual(['renew', 'renew']);
  });

  it('an added node is undone, the rest stays up, and the owner is told', async () => {
    const { id, broker, provider, outage, modify, reaches, read, before } = await running();
    outage.hits = ({ step }) => step.domain === 'urn:north';
    await modify(id, request({ a, b, c }, [AB]));
    await eventually(async () => (await read()).setback).toMatchObject({
      code: 'change-undone',
      message: 'A modification was undone. Step c failed: 503',
    });
    expect(await read()).toMatchObject({ state: 'active', request: before.request, plan: before.plan });
    outage.hits = () => false;
    await reaches(id, 'active up');
    expect(teardownsIn(provider).filter((effect) => effect !== 'teardown c')).toEqual([]);
    expect((await broker.history(id)).map(({ event }) => event)).toContain('undo');
    expect((await read()).residue).toEqual([]);
  });

  it('a change to a circuit that is down anyway waits for it, and is not undone', async () => {
    const { id, broker, provider, outage, modify, reaches, read } = await running(dumbbell({}, { bandwidth: 9 }));
    outage.hits = ({ step }) => step.domain === 'urn:exchange';
    await broker.provisioning.markFailed('urn:east', 'Power cut');
    await modify(id, dumbbell({}, { bandwidth: 5 }));
    await eventually(async () => (await read()).setback?.code).toBe('provisioning-failed');
    outage.hits = () => false;
    await reaches(id, 'active up');
    expect([...provider.things.values()].flatMap(({ task }) => task.bandwidth ?? [])).toEqual([5, 5]);
  });

  it('a change of bandwidth is undone, in the domains that had made it too', async () => {
    const { id, provider, outage, modify, reaches, read } = await running(dumbbell({}, { bandwidth: 5 }));
    outage.hits = ({ step, bandwidth }) => step.domain === 'urn:exchange' && bandwidth === 9;
    await modify(id, dumbbell({}, { bandwidth: 9 }));
    await eventually(async () => (await read()).setback?.code).toBe('change-undone');
    await reaches(id, 'active up');
    expect([...provider.things.values()].flatMap(({ task }) => task.bandwidth ?? [])).toEqual([5, 5]);
    expect(teardownsIn(provider)).toEqual([]);
  });

  it('a later change stays, unless it builds on the one that is undone', async () => {
    const { id, provider, outage, controller, control, modify, reaches, read } = await running();
    await controller.stop();
    outage.hits = ({ step }, action) => step.id === 'c' && action === 'setup';
    await modify(id, request({ a, b, c }, [AB]));
    await modify(id, request({ a, b, c, d: a }, [AB]));
    await modify(id, request({ a, b, c, d: a, e: { ...a, after: ['c'] } }, [AB]));
    control(provider.handler);
    await eventually(async () => (await read()).setback?.message).toMatch(/^2 modifications were undone/);
    await reaches(id, 'active up');
    expect((await read()).plan.nodes.map(({ id }) => id)).toEqual(['a', 'b', 'd'].map(idOf));
  });

  it('a node that was to be replaced is never torn down, if its site has room for both', async () => {
    const { id, provider, outage, modify, reaches, read, before } = await running(request({ a }));
    outage.hits = ({ step }, action) => step.id === 'd' && action === 'setup';
    await modify(id, request({ d: a }));
    await eventually(async () => (await read()).setback?.code).toBe('change-undone');
    await reaches(id, 'active up');
    expect(takeEffects(provider)).toEqual(['teardown d']);
    expect((await read()).plan).toEqual(before.plan);
  });

  it('a step that is found broken is tried until it is whole', async () => {
    const { id, provider, outage, controller, control, reaches, read } = await running();
    await controller.stop();
    provider.things.delete([...provider.things].find(([, { task }]) => task.step.id === 'b')[0]);
    outage.hits = (_, action) => action === 'setup';
    control(provider.handler, { probeSeconds: 0.01 });
    await eventually(() => outage.calls).toBeGreaterThan(6);
    expect(await read()).toMatchObject({ state: 'active', setback: { code: 'provisioning-failed' } });
    outage.hits = () => false;
    await reaches(id, 'active up');
    expect([takeEffects(provider), (await read()).setback]).toEqual([['setup b'], undefined]);
  });
});

it('a controller that lacks a handler leaves a running slice alone', async () => {
  const { provider, controller, control, read } = await running();
  await controller.stop();
  control({ ...provider.handler, accepts: ({ kind }) => kind === 'circuit' });
  await eventually(read).toMatchObject({ state: 'active', setback: { code: 'no-handler' } });
  expect(takeEffects(provider)).toEqual([]);
});

describe('a replacement', () => {
  it('for a route is set up, then switched to, and only then is the old route taken down', async () => {
    const router = { translates: true, edges: [{ tags: '2-9' }] };
    const domains = federation(
      { x: router, y: router, p: {}, q: {} },
      [
        ...['p', 'q'].flatMap((via) => [
          ['x', via],
          [via, 'y'],
        ]),
      ].map((ends) => [...ends, { tags: '10-19' }]),
    );
    const ends = { s: { port: 'urn:x#p0' }, t: { port: 'urn:y#p0' } };
    const { id, provider, modify, reaches } = await running(
      request(ends, [[['s', 't'], { avoid: ['urn:q'] }]]),
      domains,
    );
    await modify(id, request(ends, [[['s', 't'], { avoid: ['urn:p'] }]]));
    await reaches(id, 'active up');
    expect(takeEffects(provider)).toEqual(['setup link0@q', 'modify link0@x', 'modify link0@y', 'teardown link0@p']);
  });

  it.each([
    [4, ['setup d', 'teardown a']],
    [8, ['teardown a', 'setup d']],
  ])('for a node with %i of 8 cores comes first only if there is room', async (cores, effects) => {
    const { id, provider, modify, reaches } = await running(request({ a: { ...a, cores } }));
    await modify(id, request({ d: { ...a, cores } }));
    await reaches(id, 'active up');
    expect(takeEffects(provider)).toEqual(effects);
  });
});
