import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../../service/caller.ts';
import { federation, request } from '../../support/builders.js';
import { memoryProvider } from '../support/provider.js';
import { dumbbell, eventually, openStage, takeEffects } from '../support/stage.js';

const HOUR = 3_600_000;

async function running(wanted, options, domains) {
  const stage = await openStage(domains);
  const provider = memoryProvider(options);
  const controller = stage.control(provider.handler, options);
  const id = await stage.book(wanted);
  return { ...stage, provider, controller, id };
}

describe('a slice', () => {
  it('of three components in a chain takes exactly six actions, in order', async () => {
    const chain = request({ 1: { in: 'east' }, 2: { in: 'west', after: ['1'] }, 3: { in: 'east', after: ['2'] } });
    const { id, broker, provider, reaches } = await running(chain);
    await reaches(id, 'active up');
    await broker.close(id);
    await reaches(id, 'closed down');
    expect(takeEffects(provider)).toEqual(['setup 1', 'setup 2', 'setup 3', 'teardown 3', 'teardown 2', 'teardown 1']);
  });

  it('shows its progress, with tags and output, in the resource and as events', async () => {
    const { id, broker, progress, reaches } = await running();
    await reaches(id, 'active up');
    const { steps, ...summary } = await progress(id);
    expect(summary).toEqual({ state: 'up', desired: 'up', controlled: true, impairedBy: [] });
    expect(steps.map((step) => [step.id, step.state, Object.values(step.tags).sort(), step.output.madeBy])).toEqual([
      ['a', 'up', [10], 'memory'],
      ['b', 'up', [200], 'memory'],
      ['link0@exchange', 'up', [10, 200], 'memory'],
      ['link0@transit', 'up', [200], 'memory'],
    ]);
    const told = (await broker.eventsAfter(0, 100))
      .filter(({ event }) => event === 'progress')
      .flatMap(({ detail }) => JSON.parse(detail).steps);
    expect(told.filter((step) => step.id === 'a').map(({ state }) => state)).toEqual(['setting-up', 'up']);
  });

  it('gives a node its image and its expanded boot script', async () => {
    const wanted = dumbbell();
    Object.assign(wanted.nodes[0], { image: { url: 'urn:test:image' }, bootScript: 'ping $b.IP("link0")' });
    const { id, provider, reaches } = await running(wanted);
    await reaches(id, 'active up');
    expect(provider.effects.find((effect) => effect.id === 'a').task.node).toMatchObject({
      image: { url: 'urn:test:image' },
      bootScript: 'ping 10.0.0.2',
    });
  });

  it("gives its machines the slice's logins", async () => {
    const { book, broker, control, reaches } = await openStage();
    const id = await book();
    const logins = [{ name: 'guest', keys: ['ssh-ed25519 AAAA'] }];
    await broker.provisioning.operate(id, 'start', logins);
    const provider = memoryProvider();
    control(provider.handler);
    await reaches(id, 'active up');
    expect(provider.effects.flatMap(({ task }) => task.node?.logins ?? [])).toEqual([...logins, ...logins]);
  });

  it('is modified by touching only what changes', async () => {
    const { id, provider, modify, reaches } = await running();
    await reaches(id, 'active up');
    takeEffects(provider);
    const nodes = { a: { in: 'east' }, b: { in: 'west' }, c: { in: 'east' } };
    await modify(id, request(nodes, [[['a', 'b'], { addresses: ['10.0.0.1', '10.0.0.2'] }], [['a', 'c']]]));
    await reaches(id, 'active up');
    expect(provider.effects.find(({ action }) => action === 'modify').call.previous.node.interfaces).toHaveLength(1);
    expect(takeEffects(provider).sort()).toEqual(['modify a', 'setup c', 'setup link1@east']);
    await modify(id, dumbbell());
    await reaches(id, 'active up');
    expect(takeEffects(provider)).toEqual(['modify a', 'teardown c', 'teardown link1@east']);
  });

  it('is set up when its term begins, and torn down when it ends', async () => {
    const { id, provider, advance, reaches } = await running(
      dumbbell({ term: { start: Date.now() + HOUR, duration: HOUR } }),
    );
    await reaches(id, 'reserved down');
    expect(provider.effects).toEqual([]);
    await advance(1.5 * HOUR);
    await reaches(id, 'active up');
    await advance(HOUR);
    await reaches(id, 'expired down');
    expect(provider.things.size).toBe(0);
    expect(provider.effects.at(-1).call.cause).toBe('expired');
  });

  it('is renewed once when half its term is left, if it asks, and its providers are told', async () => {
    const stage = await openStage();
    const [asking, silent] = [
      await stage.book(dumbbell({ term: { duration: HOUR, autoRenew: true } })),
      await stage.book(dumbbell({ term: { duration: HOUR } })),
    ];
    await stage.advance(HOUR / 2 - 300);
    const provider = memoryProvider();
    stage.control(provider.handler);
    const hoursOf = (id) =>
      [...provider.things.values()]
        .filter(({ task }) => task.slice === id)
        .map(({ task: { term } }) => (Date.parse(term.end) - Date.parse(term.start)) / HOUR);
    await eventually(() => [hoursOf(asking), hoursOf(silent)]).toEqual([
      [2, 2, 2, 2],
      [1, 1, 1, 1],
    ]);
    await stage.advance(0.75 * HOUR);
    await stage.reaches(silent, 'expired down');
    await stage.reaches(asking, 'active up');
    expect((await stage.broker.history(asking)).filter(({ event }) => event === 'renew')).toHaveLength(1);
  });

  it('is suspended for a reservation, and resumed after it', async () => {
    const whole = (term) => request({ a: { in: 'site', cores: 4 } }, [], { term });
    const { id, book, provider, advance, reaches } = await running(
      whole({ bestEffort: true, preemptible: true, duration: 10 * HOUR }),
      {},
      federation({ site: { cores: 4 } }),
    );
    await reaches(id, 'active up');
    const reservation = await book(whole({ start: Date.now() + HOUR, duration: HOUR }));
    await reaches(id, 'active up');
    await advance(1.5 * HOUR);
    await reaches(id, 'suspended down');
    await reaches(reservation, 'active up');
    await advance(HOUR);
    await reaches(id, 'active up');
    const effects = provider.effects.filter(({ action }) => action !== 'modify');
    expect(effects.map(({ action, task, call }) => [action, task.slice, call.cause])).toEqual([
      ['setup', id, undefined],
      ['teardown', id, 'suspended'],
      ['setup', reservation, undefined],
      ['teardown', reservation, 'expired'],
      ['setup', id, undefined],
    ]);
  });

  it('stops, starts and restarts its nodes, and keeps its circuits', async () => {
    const { id, broker, provider, provisioning, reaches } = await running();
    await reaches(id, 'active up');
    takeEffects(provider);
    const effectsOf = async (operation, states) => {
      await provisioning.operate(LOCAL_OPERATOR, id, operation);
      await reaches(id, states);
      return takeEffects(provider).sort();
    };
    expect(await effectsOf('stop', 'active stopped')).toEqual(['teardown a', 'teardown b']);
    expect(await effectsOf('start', 'active up')).toEqual(['setup a', 'setup b']);
    expect(await effectsOf('restart', 'active up')).toEqual(['setup a', 'setup b', 'teardown a', 'teardown b']);
    await broker.close(id);
    expect((await provisioning.operate(LOCAL_OPERATOR, id, 'start')).reasons[0].code).toBe('wrong-state');
  });

  it('that is closed half-way waits for the call under way, and leaves nothing', async () => {
    const stage = await openStage();
    const id = await stage.book();
    const provider = memoryProvider({
      async before(action, task) {
        if (action !== 'setup' || task.step.id !== 'link0@exchange') return;
        await stage.broker.close(id);
        await new Promise((resolve) => setTimeout(resolve, 50));
      },
    });
    stage.control(provider.handler);
    await stage.reaches(id, 'closed down');
    expect(provider.things.size).toBe(0);
    expect(takeEffects(provider).filter((effect) => effect.includes('@'))).toEqual([
      'setup link0@transit',
      'setup link0@exchange',
      'teardown link0@exchange',
      'teardown link0@transit',
    ]);
  });
});

describe("an operator's rules", () => {
  const pair = request({ a: { in: 'east' }, b: { in: 'west', after: ['a'] }, c: { in: 'north' } });

  it('add components and guards to every slice', async () => {
    const own = memoryProvider({ after: (action, task) => order.push(`${action} ${task.step.id}`) });
    const order = [];
    const shared = memoryProvider({ after: (action, task) => order.push(`${action} ${task.step.id}`) });
    const stage = await openStage();
    stage.control(undefined, {
      handlers: [{ for: { kind: 'component' }, handler: own.handler }, { handler: shared.handler }],
      components: [{ id: 'dns', after: { kind: 'node' } }],
      guards: [
        { on: { domain: 'north' }, by: { id: 'a' }, relevant: 'setup', enabled: 'up' },
        { on: { id: 'c' }, by: { id: 'b' }, relevant: 'teardown', enabled: 'down' },
      ],
    });
    const id = await stage.book(pair);
    await stage.reaches(id, 'active up');
    await stage.broker.close(id);
    await stage.reaches(id, 'closed down');
    expect(order.join(', ')).toBe(
      'setup c, setup a, setup b, setup dns, teardown dns, teardown c, teardown b, teardown a',
    );
    expect(takeEffects(own)).toEqual(['setup dns', 'teardown dns']);
  });

  it.each([
    [
      { guards: [{ on: { id: 'b' }, by: { id: 'a' }, relevant: 'setup', enabled: 'up' }] },
      { code: 'deadlock', message: 'In set-up, each of these waits for the next: a -> b -> a.' },
    ],
    [{ handlers: [{ for: { domain: 'east' }, handler: {} }] }, { code: 'no-handler', domain: 'urn:west' }],
  ])('refuse a slice before anything is done: %j', async (options, reason) => {
    const { id, broker, provider, reaches } = await running(pair, options);
    await reaches(id, 'failed down');
    expect((await broker.get(id)).reasons).toMatchObject([reason]);
    expect(provider.effects).toEqual([]);
  });
});
