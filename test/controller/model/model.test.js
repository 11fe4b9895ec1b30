import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DeadlockError, drive, findDeadlock, inOrder } from '../../../controller/index.ts';

const chain = (names) => ({
  components: names,
  dependencies: names.slice(1).flatMap((name, index) => inOrder([names[index]], [name])),
});

describe('drive', () => {
  it('yields exactly the six actions of the three-component example, in order', async () => {
    const model = { ...chain(['1', '2', '3']), components: ['2', '3', '1'] };
    const actions = [];
    for (const direction of ['setup', 'teardown']) {
      expect(await drive(model, direction, async (name) => actions.push(`${direction} ${name}`) > 0)).toBe(true);
    }
    expect(actions).toEqual(['setup 1', 'setup 2', 'setup 3', 'teardown 3', 'teardown 2', 'teardown 1']);
  });

  it('starts a component as soon as its own dependencies allow, while others are still under way', async () => {
    const model = { components: ['slow', 'a', 'b'], dependencies: inOrder(['a'], ['b']) };
    let release;
    const slow = new Promise((resolve) => {
      release = resolve;
    });
    const arrived = await drive(model, 'setup', async (name) => {
      if (name === 'b') release(true);
      return name !== 'slow' || slow;
    });
    expect(arrived).toBe(true);
  });

  it('holds back only what waits for a component that did not arrive', async () => {
    const model = { ...chain(['a', 'b', 'c']), components: ['a', 'b', 'c', 'free'] };
    const tried = [];
    expect(await drive(model, 'setup', async (name) => tried.push(name) && name !== 'b')).toBe(false);
    expect(tried).toEqual(['a', 'free', 'b']);
  });

  it('starts nothing after a stop or an error, and waits for what is under way', async () => {
    const model = { components: ['bad', 'a', 'b'], dependencies: inOrder(['a'], ['b']) };
    const ended = [];
    const act = (onBad) => async (name) => {
      if (name === 'bad') await null;
      else await new Promise(setImmediate);
      if (name === 'bad') onBad();
      else ended.push(name);
      return true;
    };
    const stop = new AbortController();
    expect(
      await drive(
        model,
        'setup',
        act(() => stop.abort()),
        stop.signal,
      ),
    ).toBe(false);
    await expect(
      drive(
        model,
        'setup',
        act(() => expect.fail('broken')),
      ),
    ).rejects.toThrow('broken');
    expect(ended).toEqual(['a', 'a']);
  });

  it('refuses a cycle before any action', async () => {
    const model = { components: ['free', 'a'], dependencies: inOrder(['a'], ['a']) };
    await expect(drive(model, 'setup', () => expect.fail('acted'))).rejects.toBeInstanceOf(DeadlockError);
  });

  it('takes a chain of 50,000, and a barrier between 10,000 and 10,000', async () => {
    const names = Array.from({ length: 50_000 }, (_, index) => `c${index}`);
    const barrier = {
      components: names.slice(0, 20_000),
      dependencies: inOrder(names.slice(0, 10_000), names.slice(10_000)),
    };
    for (const model of [chain(names), barrier]) {
      const order = [];
      await drive(model, 'setup', async (name) => order.push(name) > 0);
      expect(order.join()).toBe(model.components.join());
    }
  });
});

describe('findDeadlock', () => {
  it('shows the cycle, and nothing that only waits for it', () => {
    const { components, dependencies } = chain(['a', 'b', 'c', 'd']);
    expect(
      findDeadlock({ components: components.toReversed(), dependencies: [...dependencies, ...inOrder(['c'], ['a'])] }),
    ).toEqual({
      cycle: ['c', 'b', 'a', 'c'],
      message: 'In set-up, each of these waits for the next: c -> b -> a -> c.',
    });
  });

  it('finds a cycle that only teardown has', () => {
    const { components, dependencies } = chain(['a', 'b']);
    const guard = { on: ['a'], by: ['b'], relevant: 'teardown', enabled: 'down' };
    expect(findDeadlock({ components, dependencies: [...dependencies, guard] }).message).toMatch(
      /^In teardown.*a -> b -> a/,
    );
  });

  const components = ['a', 'b', 'c', 'd'];
  const dependency = fc.record({
    on: fc.subarray(components, { minLength: 1, maxLength: 2 }),
    by: fc.subarray(components, { minLength: 1, maxLength: 2 }),
    relevant: fc.constantFrom('setup', 'teardown'),
    enabled: fc.constantFrom('up', 'down'),
  });
  const apart = dependency.filter(({ on, by }) => !on.some((name) => by.includes(name)));
  const models = fc.array(apart, { maxLength: 5 }).map((dependencies) => ({ components, dependencies }));
  const isEnabled = ({ dependencies }, up, name, direction) =>
    dependencies.every(
      ({ on, by, relevant, enabled }) =>
        relevant !== direction || !by.includes(name) || on.every((other) => up.has(other) === (enabled === 'up')),
    );

  /** By trying every order: the states, as sets of what is up, that lie on some complete run in one direction. */
  function statesOnCompleteRuns(model, up, direction) {
    const waiting = components.filter((name) => up.has(name) === (direction === 'teardown'));
    if (waiting.length === 0) return [up];
    const later = waiting
      .filter((name) => isEnabled(model, up, name, direction))
      .map((name) => new Set(direction === 'setup' ? [...up, name] : [...up].filter((other) => other !== name)))
      .flatMap((next) => statesOnCompleteRuns(model, next, direction));
    return later.length > 0 ? [up, ...later] : [];
  }

  it('refuses exactly the models that cannot come up, or cannot go down from some moment of coming up', () => {
    let refused = 0;
    fc.assert(
      fc.property(models, (model) => {
        const states = statesOnCompleteRuns(model, new Set(), 'setup');
        const isSafe =
          states.length > 0 && states.every((up) => statesOnCompleteRuns(model, up, 'teardown').length > 0);
        if (!isSafe) refused++;
        expect(findDeadlock(model) === undefined).toBe(isSafe);
      }),
      { seed: 7, numRuns: 2000 },
    );
    expect(refused).toBeGreaterThan(500);
    expect(refused).toBeLessThan(1800);
  });

  it('lets drive keep every guard of a model that it accepts', async () => {
    await fc.assert(
      fc.asyncProperty(
        models.filter((model) => !findDeadlock(model)),
        async (model) => {
          const up = new Set();
          for (const direction of ['setup', 'teardown']) {
            const arrived = await drive(model, direction, async (name) => {
              const wasEnabled = isEnabled(model, up, name, direction);
              await new Promise(setImmediate);
              expect(wasEnabled && isEnabled(model, up, name, direction)).toBe(true);
              up[direction === 'setup' ? 'add' : 'delete'](name);
              return true;
            });
            expect([arrived, up.size]).toEqual([true, direction === 'setup' ? 4 : 0]);
          }
        },
      ),
      { seed: 7, numRuns: 300 },
    );
  });
});
