import { describe, expect, it } from 'vitest';
import { HandlerError } from '../../../controller/index.ts';
import { LOCAL_OPERATOR } from '../../../service/caller.ts';
import { idOf, request } from '../../support/builders.js';
import { memoryProvider } from '../support/provider.js';
import { dumbbell, eventually, openStage, takeEffects } from '../support/stage.js';

const LONG_WAY = ['a', 'b', 'link0@far1', 'link0@far2', 'link0@far3'];
const there = ({ things }) => [...things.values()].map(({ task }) => task.step.id).sort();

async function up(wanted, hooks, options) {
  const stage = await openStage();
  const provider = memoryProvider(hooks);
  stage.control(provider.handler, options);
  const id = await stage.book(wanted);
  await stage.reaches(id, 'active up');
  const mark = (element, slice) => stage.provisioning.markFailed(LOCAL_OPERATOR, { element, slice });
  const clear = (element, slice) => stage.provisioning.clearFailed(LOCAL_OPERATOR, { element, slice });
  const marked = async () => (await stage.provisioning.failures(LOCAL_OPERATOR)).map(({ element }) => element);
  return { ...stage, provider, id, mark, clear, marked, first: takeEffects(provider) };
}

describe('repair', () => {
  it.each([
    ['port', 'urn:transit#p0', {}],
    ['domain', 'transit', {}],
    ['port of a path with a backup', 'urn:transit#p0', { backup: 'wires' }],
  ])(
    'moves only the circuit off a failed %s, and new slices avoid it until it is cleared',
    async (_, element, link) => {
      const { id, book, broker, provider, mark, clear, reaches, first } = await up(dumbbell({}, link));
      expect(first).toHaveLength(4);
      expect(await mark(element)).toEqual({ repaired: [id], unrepaired: [] });
      await reaches(id, 'active up');
      await eventually(() => there(provider)).toEqual(LONG_WAY);
      expect(
        takeEffects(provider)
          .filter((effect) => !effect.includes('@'))
          .sort(),
      ).toEqual(['modify a', 'modify b']);
      const hopsOfNext = async () => (await broker.get(await book())).plan.links[0].paths[0].length;
      expect(await hopsOfNext()).toBe(5);
      await clear(element);
      expect(await hopsOfNext()).toBe(4);
    },
  );

  it('does not wait for a failed domain to answer, and removes what is left there once it does', async () => {
    let isAway = false;
    const before = (_, task) => isAway && task.step.domain === 'urn:transit' && expect.fail('no route to host');
    const { id, broker, provider, mark, reaches } = await up(dumbbell(), { before }, { probeSeconds: 0.02 });
    isAway = true;
    await mark('transit');
    await reaches(id, 'active up');
    expect(there(provider)).toEqual([...LONG_WAY, 'link0@transit']);
    expect((await broker.get(id)).residue).not.toEqual([]);
    isAway = false;
    await eventually(async () => [there(provider), (await broker.get(id)).residue]).toEqual([LONG_WAY, []]);
  });

  it('leaves a slice with no other way as it is, says so, and repairs it when there is one', async () => {
    const { id, provider, progress, mark, clear } = await up();
    await mark('far2');
    expect(await mark('transit')).toMatchObject({
      repaired: [],
      unrepaired: [{ slice: id, reasons: [expect.any(Object)] }],
    });
    expect(await progress(id)).toMatchObject({ state: 'up', impairedBy: ['urn:transit'] });
    expect(provider.effects).toEqual([]);
    expect((await clear('far2')).repaired).toEqual([id]);
    await eventually(() => there(provider)).toEqual(LONG_WAY);
  });

  it("makes a failed node anew, and not another slice's node of the same name", async () => {
    const { id, book, provider, mark, clear, marked, reaches } = await up();
    await reaches(await book(), 'active up');
    takeEffects(provider);
    await mark(idOf('a'), id);
    await reaches(id, 'active up');
    expect(provider.effects.map(({ action, task }) => [action, task.step.id, task.slice])).toEqual([
      ['teardown', 'a', id],
      ['setup', 'a', id],
    ]);
    expect(await marked()).toEqual([idOf('a')]);
    await clear(idOf('a'), id);
    expect(await marked()).toEqual([]);
  });

  it('moves an unbound node out of a failed site', async () => {
    const { id, broker, provider, mark } = await up(request({ a: {} }));
    const [{ domain }] = (await broker.get(id)).plan.nodes;
    await mark(domain);
    await eventually(() => [...provider.things.values()].map(({ task }) => task.step.domain === domain)).toEqual([
      false,
    ]);
  });

  it('routes round what a handler blames, but lets it blame only what is its own', async () => {
    const error = new HandlerError('the line card is dead', { failed: ['urn:transit#p0', 'urn:far1', 'urn:exchange'] });
    const before = (action, task) => {
      if (action === 'setup' && task.step.domain === 'urn:transit') throw error;
    };
    const { provider, marked } = await up(dumbbell(), { before });
    expect(there(provider)).toEqual(LONG_WAY);
    expect(await marked()).toEqual(['urn:transit#p0']);
  });

  it('gives up on a node that fails again and again', async () => {
    const stage = await openStage();
    const keys = new Set();
    const before = (action, task) => {
      if (action === 'setup' && keys.add(task.key))
        throw new HandlerError('it does not boot', { failed: [task.node.id] });
    };
    stage.control(memoryProvider({ before }).handler);
    await stage.reaches(await stage.book(request({ a: {} })), 'failed down');
    expect(keys.size).toBe(4);
  });

  it('sets up again what a probe finds gone, and follows a producer to another tag', async () => {
    const { id, provider, reaches } = await up(dumbbell(), {}, { probeSeconds: 0.02 });
    const find = (step) => [...provider.things.values()].find(({ task }) => task.step.id === step);
    provider.things.delete(find('a').task.key);
    await eventually(() => provider.effects.length).toBe(1);
    await reaches(id, 'active up');
    expect(takeEffects(provider)).toEqual(['setup a']);
    Object.values(find('link0@transit').labels)[0].tag = 204;
    await eventually(() => find('b').task.consumes[0].tag).toBe(204);
    await reaches(id, 'active up');
    expect(takeEffects(provider).sort()).toEqual(['modify b', 'modify link0@exchange']);
  });

  it('refuses names that it does not know, and callers who are not operators', async () => {
    const { id, mark, clear, provisioning } = await up();
    await expect(mark('nowhere')).rejects.toThrow('is advertised as nowhere');
    await expect(mark(idOf('z'), id)).rejects.toThrow('holds no node');
    await expect(clear('transit')).rejects.toThrow('transit is not marked failed');
    const user = { name: 'other', role: 'user' };
    await expect(provisioning.markFailed(user, { element: 'transit' })).rejects.toThrow('operator role');
    await expect(provisioning.progress(user, id)).rejects.toThrow('No slice');
    await expect(provisioning.operate(user, id, 'stop')).rejects.toThrow('No slice');
  });
});
