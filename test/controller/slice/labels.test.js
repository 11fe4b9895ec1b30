import { describe, expect, it } from 'vitest';
import { generateLabelKeys, signingKey, signLabel } from '../../../controller/index.ts';
import { checkPlan } from '../../support/plan-checker.js';
import { memoryProvider } from '../support/provider.js';
import { dumbbell, openStage, takeEffects, twoRoutes } from '../support/stage.js';

const isTransit = (task) => task.step.domain === 'urn:transit';
const consumedBy = ({ things }, slice, id) =>
  [...things.values()].find(({ task }) => task.slice === slice && task.step.id === id).task.consumes[0];

describe("a producer's real tag", () => {
  it('is rebooked and handed to its consumers, and a later pass changes nothing', async () => {
    const stage = await openStage();
    const provider = memoryProvider({ choose: (_, task) => (isTransit(task) ? { tag: 207 } : { tag: 13 }) });
    const first = stage.control(provider.handler);
    const id = await stage.book();
    await stage.reaches(id, 'active up');
    expect(['a', 'b', 'link0@exchange'].map((step) => consumedBy(provider, id, step).tag)).toEqual([13, 207, 207]);
    const { plan, request } = await stage.broker.get(id);
    expect(plan.links[0].paths[0].map(({ out }) => out?.tag)).toEqual([13, 207, 207, undefined]);
    expect(checkPlan(twoRoutes(), request, plan)).toEqual([]);

    await first.stop();
    takeEffects(provider);
    const { notices } = stage.control(provider.handler);
    await expect.poll(() => notices.at(-1)?.message, { timeout: 60_000 }).toBe('the slice is up');
    expect(provider.effects).toEqual([]);
  });

  it.each([
    ['another slice has', 200],
    ['is not allowed', 999],
  ])('that %s is torn down and asked for again, and no consumer sees it', async (_, bad) => {
    const stage = await openStage();
    const choices = [200, bad, 205];
    const provider = memoryProvider({
      choose: (label, task) => ({ tag: isTransit(task) ? choices.shift() : label.tag }),
    });
    stage.control(provider.handler);
    await stage.reaches(await stage.book(), 'active up');
    takeEffects(provider);
    const id = await stage.book();
    await stage.reaches(id, 'active up');
    expect(consumedBy(provider, id, 'b').tag).toBe(205);
    expect(takeEffects(provider).slice(0, 3)).toEqual([
      'setup link0@transit',
      'teardown link0@transit',
      'setup link0@transit',
    ]);
  });
});

describe('signed labels', () => {
  const [keys, otherKeys] = [generateLabelKeys(), generateLabelKeys()];
  const keyOf = ({ privateKey }) => signingKey(privateKey, 'key');
  const advertising = ({ publicKey }) =>
    twoRoutes().map((domain) => (domain.name === 'transit' ? { ...domain, labelKeys: [publicKey] } : domain));
  const signing = (sign) =>
    memoryProvider({
      choose: async (label, task) => ({ tag: label.tag, token: isTransit(task) ? await sign(task, label) : undefined }),
    });

  async function expectRefusal(stage, provider, id, why) {
    await stage.reaches(id, 'failed down');
    expect((await stage.broker.get(id)).reasons).toMatchObject([
      { code: 'label-refused', message: expect.stringContaining(why) },
    ]);
    expect(provider.effects.filter(({ task }) => task.slice === id).map(({ action, id }) => `${action} ${id}`)).toEqual(
      ['setup link0@transit', 'teardown link0@transit'],
    );
  }

  it("are signed with the controller's key for the domain, and again when the term or the key changes", async () => {
    const stage = await openStage(advertising(keys));
    const provider = memoryProvider();
    const first = stage.control(provider.handler, { keys: new Map([['transit', keyOf(keys)]]) });
    const id = await stage.book();
    const tokens = new Set();
    const settle = async () => {
      await stage.reaches(id, 'active up');
      tokens.add(consumedBy(provider, id, 'b').token);
    };
    await settle();
    await stage.broker.renew(id, { end: Date.now() + 1e8 });
    await settle();
    await first.stop();
    stage.advertise(advertising(otherKeys));
    await stage.modify(id, dumbbell({}, { addresses: ['10.0.0.1', '10.0.0.3'] }));
    stage.control(provider.handler, { keys: new Map([['urn:transit', keyOf(otherKeys)]]) });
    await settle();
    expect([...tokens]).toEqual(Array(3).fill(expect.stringMatching(/^ey/)));
  });

  it.each([
    ['forged', (task, label) => signLabel(task, label, label.tag, keyOf(otherKeys)), 'not signed by any key'],
    ['missing', () => undefined, 'it is not signed'],
  ])('are refused when %s', async (_, sign, why) => {
    const stage = await openStage(advertising(keys));
    const provider = signing(sign);
    stage.control(provider.handler);
    await expectRefusal(stage, provider, await stage.book(), why);
  });

  it('are refused when replayed from an earlier slice that had the same tag', async () => {
    const stage = await openStage(advertising(keys));
    let token;
    const provider = signing((task, label) => {
      token ??= signLabel(task, label, label.tag, keyOf(keys));
      return token;
    });
    stage.control(provider.handler);
    const first = await stage.book();
    await stage.reaches(first, 'active up');
    await stage.broker.close(first);
    await stage.reaches(first, 'closed down');
    await expectRefusal(stage, provider, await stage.book(), 'tag 200 is refused: it was issued for another slice');
  });

  it('may be required of every producer', async () => {
    const stage = await openStage();
    const provider = memoryProvider();
    stage.control(provider.handler, { requireSignatures: true });
    await expectRefusal(stage, provider, await stage.book(), 'its producer advertises no key');
  });
});
