import { describe, expect, it } from 'vitest';
import { HandlerError } from '../../../controller/index.ts';
import { LOCAL_OPERATOR } from '../../../service/caller.ts';
import { memoryProvider } from '../support/provider.js';
import { eventually, openStage, takeEffects } from '../support/stage.js';

const STEPS = ['link0@transit', 'link0@exchange', 'a', 'b'];
const everyMoment = STEPS.flatMap((step) => ['before', 'after'].map((moment) => [moment, step]));

/** Throws `error` in the first `times` calls of one action on one step. */
function faulty(moment, action, step, times, error = new Error('the switch is busy')) {
  let left = times;
  return memoryProvider({
    [moment](called, task) {
      if (called === action && task.step.id === step && left-- > 0) throw error;
    },
  });
}

describe.each(everyMoment)('a fault %s the work of %s', (moment, step) => {
  it.each(['setup', 'teardown'])('that passes is retried, and %s is done once', async (action) => {
    const stage = await openStage();
    const provider = faulty(moment, action, step, action === 'setup' ? 2 : 7);
    stage.control(provider.handler);
    const id = await stage.book();
    await stage.reaches(id, 'active up');
    await stage.broker.close(id);
    await stage.reaches(id, 'closed down');
    expect(takeEffects(provider).sort()).toEqual(STEPS.flatMap((name) => [`setup ${name}`, `teardown ${name}`]).sort());
  });

  it('that lasts rolls the slice back, with the reason on it', async () => {
    const stage = await openStage();
    const provider = faulty(
      moment,
      'setup',
      step,
      Infinity,
      new HandlerError('no such port', { permanent: moment === 'after' }),
    );
    stage.control(provider.handler);
    const id = await stage.book();
    await stage.reaches(id, 'failed down');
    expect((await stage.broker.get(id)).reasons).toMatchObject([
      { code: 'provisioning-failed', message: `Step ${step} failed: no such port` },
    ]);
    expect(provider.things.size).toBe(0);
    expect([...stage.broker.liveSlices()]).toEqual([]);
  });
});

describe('a handler', () => {
  it('that never answers is given up after each timeout', async () => {
    const stage = await openStage();
    const signals = [];
    const provider = memoryProvider({
      before: (action, _, call) => action === 'setup' && new Promise(() => signals.push(call.signal)),
    });
    stage.control(provider.handler, { timeoutSeconds: 0.05 });
    const id = await stage.book();
    await stage.reaches(id, 'failed down');
    expect((await stage.broker.get(id)).reasons[0].message).toMatch('no answer in 0.05 s');
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true, true]);
  });

  it('whose answer makes no sense has failed', async () => {
    const stage = await openStage();
    stage.control(memoryProvider({ choose: () => ({ tag: '205' }) }).handler);
    const id = await stage.book();
    await stage.reaches(id, 'failed down');
    expect((await stage.broker.get(id)).reasons[0].message).toMatch(/the reply is not as expected: labels\.\w+\.tag/);
  });

  it('that cannot tear down keeps its tags from other slices, and shows why', async () => {
    const stage = await openStage();
    let isStuck = true;
    const provider = memoryProvider({ before: (action) => action === 'teardown' && isStuck && expect.fail('stuck') });
    stage.control(provider.handler);
    const id = await stage.book();
    await stage.reaches(id, 'active up');
    await stage.broker.close(id);
    await eventually(async () => (await stage.progress(id)).steps.map(({ error }) => error)).toEqual([
      'stuck',
      'stuck',
      undefined,
      undefined,
    ]);
    const next = await stage.broker.get(await stage.book());
    expect(next.plan.links[0].paths[0].map(({ out }) => out?.tag)).toEqual([11, 201, 201, undefined]);
    isStuck = false;
    await stage.reaches(id, 'closed down');
  });

  it('that will never tear down can be abandoned by an operator', async () => {
    const stage = await openStage();
    stage.control(memoryProvider({ before: (action) => action === 'teardown' && expect.fail('gone') }).handler);
    const id = await stage.book();
    await stage.reaches(id, 'active up');
    await stage.broker.close(id);
    await expect(stage.provisioning.abandon({ name: 'local', role: 'user' }, id)).rejects.toThrow('operator role');
    expect((await stage.provisioning.abandon(LOCAL_OPERATOR, id)).state).toBe('down');
    expect([...stage.broker.liveSlices()]).toEqual([]);
  });

  it('is called no more often at once than the limit, over all slices', async () => {
    const stage = await openStage();
    const ids = [await stage.book(), await stage.book(), await stage.book()];
    let [now, most] = [0, 0];
    const provider = memoryProvider({
      async before() {
        most = Math.max(most, ++now);
        await new Promise((resolve) => setTimeout(resolve, 20));
        now--;
      },
    });
    stage.control(provider.handler, { concurrency: 2 });
    for (const id of ids) await stage.reaches(id, 'active up');
    expect(most).toBe(2);
  });
});

describe('a service that fails', () => {
  it.each([2, 3, 5])('at one call in %i, before or after acting on it, never has a step done twice', async (period) => {
    const stage = await openStage();
    const { plane } = stage.provisioning;
    let calls = 0;
    const flaky =
      (name) =>
      async (...args) => {
        const call = ++calls;
        const fails = call < 40 && call % period === 0;
        if (fails && (call / period) % 2 === 0) throw new Error('refused');
        const result = await plane[name](...args);
        if (fails) throw new Error('the answer was lost');
        return result;
      };
    const provider = memoryProvider({ choose: ({ tag }) => ({ tag: tag % 10 === 0 ? tag + 3 : tag }) });
    stage.control(provider.handler, {
      plane: Object.fromEntries(
        ['poll', 'leave', 'claim', 'record', 'settle', 'retag'].map((name) => [name, flaky(name)]),
      ),
    });
    const id = await stage.book();
    await stage.reaches(id, 'active up');
    calls = 0;
    await stage.broker.close(id);
    await stage.reaches(id, 'closed down');
    expect(takeEffects(provider).sort()).toEqual(STEPS.flatMap((name) => [`setup ${name}`, `teardown ${name}`]).sort());
  });
});

describe('two controllers', () => {
  it('share slices without doing anything twice, and one takes over when the other leaves', async () => {
    const stage = await openStage();
    const provider = memoryProvider();
    const [first] = [stage.control(provider.handler), stage.control(provider.handler, { claimSeconds: 3 })];
    const ids = [await stage.book(), await stage.book(), await stage.book()];
    for (const id of ids) await stage.reaches(id, 'active up');
    await first.stop();
    for (const id of ids) await stage.broker.close(id);
    for (const id of ids) await stage.reaches(id, 'closed down');
    expect([provider.effects.length, provider.things.size]).toEqual([24, 0]);
  });

  it('fence out one that fell silent and comes back', async () => {
    const { provisioning, book, advance } = await openStage();
    const { plane } = provisioning;
    const id = await book();
    const poll = (name) => plane.poll(name, { seconds: 10 }, new AbortController().signal);
    expect((await poll('old')).unclaimed).toEqual([id]);
    const { claim, revision } = await plane.claim('old', id);
    await poll('new');
    expect(await plane.claim('new', id)).toBeUndefined();
    await advance(20_000);
    await poll('new');
    expect((await plane.claim('new', id)).claim.fence).toBe(claim.fence + 1);
    await poll('old');
    expect(await plane.claim('old', id)).toBeUndefined();
    const stale = [
      () => plane.record(claim, { put: [], remove: [] }),
      () => plane.settle(claim, revision, true),
      () => plane.retag(claim, 'tag0', 11),
      () => plane.report(claim, ['urn:transit'], 'broken'),
      () => plane.fail(claim, revision, { code: 'x', message: 'x', element: 'x' }),
      () => plane.renew(claim),
    ];
    for (const call of stale) await expect(call()).rejects.toThrow('taken over');
  });
});
