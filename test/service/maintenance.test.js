import { afterEach, describe, expect, it, vi } from 'vitest';
import { LOCAL_OPERATOR as OPERATOR } from '../../api/index.ts';
import { folderOf } from '../support/folders.js';
import { projectFile } from '../support/requirements.js';
import {
  DAY,
  endTagsOf,
  HOUR,
  linkOf,
  MINUTE,
  networkOf,
  passes,
  portId,
  RING,
  requestOf,
  routerId,
  serviceOn,
} from './support/networks.js';

const ads = networkOf(RING);
const NOW = Date.UTC(2040, 0, 1);
const during = (firstDay, lastDay) => ({ start: NOW + firstDay * DAY, end: NOW + lastDay * DAY });
const circuit = (term, to = 'z') => requestOf(linkOf('a', to, { tags: ['100-150', '160-199'] }), term);

afterEach(() => vi.useRealTimers());

async function network(options) {
  if (!vi.isFakeTimers()) vi.useFakeTimers({ toFake: ['Date'], now: NOW });
  const bench = await serviceOn(ads, options);
  const { service } = bench;
  return {
    ...bench,
    plan: (element, window) => service.maintenance.add(OPERATOR, { element, ...window }),
    async at(time) {
      vi.setSystemTime(time);
      await service.broker.sync();
      await service.broker.maintenance.attend();
    },
    notices: async ({ id }) =>
      (await service.slices.history(OPERATOR, id)).flatMap(({ event, detail }) =>
        event === 'maintenance' ? detail : [],
      ),
  };
}

describe('a maintenance window', () => {
  it('is avoided by new plans only if their term overlaps it', async () => {
    const { plan, book } = await network();
    await plan('near', during(10, 11));
    const terms = [during(0, 10), during(9, 10.5), during(10.5, 20), during(11, 12)];
    const slices = await Promise.all(terms.map((term) => book(circuit(term))));
    expect(slices.map((slice) => passes(slice, 'near'))).toEqual([true, false, false, true]);
  });

  it('is named in a refusal, which suggests the time after it', async () => {
    const { plan, tryToBook } = await network();
    await plan(portId('z', 'spur'), during(10, 11));
    const { reasons } = await tryToBook(circuit(during(10, 12), 'spur'));
    expect(reasons[0]).toMatchObject({
      code: 'under-maintenance',
      message: expect.stringContaining('2040-01-11T00:00:00Z'),
    });
    expect(reasons.at(-1).suggestion.start).toBe('2040-01-12T00:00:00.000Z');
  });

  it('is not blamed in a refusal if there is a way round it', async () => {
    const { plan, tryToBook } = await network();
    for (const element of ['near', 'spur']) await plan(element, during(10, 11));
    const { reasons } = await tryToBook(circuit(during(10, 12), 'spur'));
    expect(reasons.filter(({ code }) => code === 'under-maintenance')).toMatchObject([
      { message: expect.stringContaining('spur') },
    ]);
  });

  it('has moved a reservation that is renewed or put off into it by the time of the answer', async () => {
    const { service, plan, book } = await network();
    const [renewed, moved, stuck] = await Promise.all(['z', 'z', 'spur'].map((to) => book(circuit(during(1, 2), to))));
    for (const element of ['near', 'spur']) await plan(element, during(10, 11));
    const content = JSON.stringify({
      '@context': 'urn:selvedge:context',
      type: 'Modify',
      end: new Date(NOW + 12 * DAY),
    });
    const later = { name: 'modify', content };
    expect(passes(await service.slices.renew(OPERATOR, renewed.id, NOW + 12 * DAY), 'near')).toBe(false);
    expect(passes(await service.slices.preview(OPERATOR, moved.id, later), 'near')).toBe(false);
    expect((await service.slices.modify(OPERATOR, stuck.id, later)).reasons[0].code).toBe('under-maintenance');
  });

  it('moves a reservation at once and a running slice shortly before, with their end tags, and no other', async () => {
    const { plan, book, current, at, notices } = await network();
    const slices = [
      await book(circuit(during(9, 12))),
      await book(circuit(during(0, 12))),
      await book(circuit(during(20, 21))),
    ];
    const [reserved, running] = slices;
    const onNear = async () => Promise.all(slices.map(async (slice) => passes(await current(slice), 'near')));
    const window = await plan('near', during(10, 11));
    expect(window.slices).toEqual([
      { id: reserved.id, effect: 'moved' },
      { id: running.id, effect: 'will-move' },
    ]);
    expect(await onNear()).toEqual([false, true, true]);
    await at(window.start - 11 * MINUTE);
    expect(await onNear()).toEqual([false, true, true]);
    await at(window.start - 10 * MINUTE);
    expect(await onNear()).toEqual([false, false, true]);
    for (const slice of slices) expect(endTagsOf(await current(slice))).toEqual(endTagsOf(slice));
    expect(await notices(running)).toEqual([
      expect.stringContaining('will move'),
      expect.stringContaining('has moved'),
    ]);
  });

  it('keeps a slice that cannot move, tells its owner once, and moves it when there is room', async () => {
    const { service, plan, book, current, at, notices } = await network();
    const slice = await book(circuit(during(0, 12)));
    const hog = await book(requestOf(linkOf('far1', 'far2', { bandwidth: 10e9 }), during(0, 12)));
    const window = await plan('near', { ...during(10, 11), message: 'New line cards' });
    await at(window.start + MINUTE);
    expect(await current(slice)).toMatchObject({ state: 'active', plan: slice.plan });
    expect(await notices(slice)).toEqual([
      expect.stringMatching(/from 2040-01-11T00:00:00Z to 2040-01-12T00:00:00Z \(New line cards\).*will be down/),
    ]);
    await service.slices.close(OPERATOR, hog.id);
    await at(window.start + 3 * MINUTE);
    expect(passes(await current(slice), 'near')).toBe(false);
  });

  it('tells at once which running slices will lose the race for the way round, and a restart does not change that', async () => {
    const data = folderOf();
    const first = await network({ data });
    await first.book(requestOf(linkOf('far1', 'far2', { bandwidth: 8e9 }), during(0, 12)));
    const slices = [];
    for (let n = 0; n < 6; n++) slices.push(await first.book(circuit(during(0, 12))));
    const window = await first.plan('near', during(10, 11));
    await first.service.slices.extend(OPERATOR, slices[5].id, DAY);
    const effects = async ({ service }) =>
      (await service.maintenance.list(OPERATOR))[0].slices.map(({ effect }) => effect);
    expect(await effects(first)).toEqual(['will-move', 'will-move', 'down', 'down', 'down', 'down']);
    await first.service.close();
    const second = await network({ data });
    await second.at(window.start);
    expect(await effects(second)).toEqual(['moved', 'moved', 'down', 'down', 'down', 'down']);
  });

  it('gives the only way round to a bare circuit before it makes a new backup of it', async () => {
    const { service, book, current } = await serviceOn(
      networkOf([...RING, ['a', 't1'], ['t1', 't2'], ['t2', 't3'], ['t3', 'z']]),
    );
    await book(requestOf(linkOf('far1', 'far2', { bandwidth: 9e9 })));
    await book(requestOf(linkOf('t1', 't2', { bandwidth: 9e9 })));
    const slices = [await book(requestOf(linkOf('a', 'z', { backup: 'WireDisjoint' }))), await book(circuit())];
    await service.maintenance.add(OPERATOR, { element: 'near', end: Date.now() + HOUR });
    for (const slice of slices) expect(passes(await current(slice), 'near')).toBe(false);
  });

  it('survives a restart, is acted on once by two servers, and goes when it is over', async () => {
    const data = folderOf();
    const first = await network({ data });
    const slice = await first.book(circuit(during(0, 12)));
    const window = await first.plan('near', during(10, 11));
    await first.service.close();
    const [second, third] = [await network({ data }), await network({ data })];
    expect(await second.service.maintenance.list(OPERATOR)).toEqual([window]);
    await Promise.all([second.at(window.start), third.at(window.start)]);
    expect(
      (await second.service.slices.history(OPERATOR, slice.id)).filter(({ event }) => event === 'repair'),
    ).toHaveLength(1);
    expect(await second.notices(slice)).toHaveLength(2);
    await second.at(window.end);
    expect(await third.service.maintenance.list(OPERATOR)).toEqual([]);
  });

  it('lets a long slice dodge two windows in turn, although no one route avoids both', async () => {
    const { plan, book, current, at } = await network();
    const slice = await book(circuit(during(0, 30)));
    const [first, second] = [await plan('near', during(10, 11)), await plan('far1', during(20, 21))];
    await at(first.start);
    expect(passes(await current(slice), 'far1')).toBe(true);
    await at(second.start);
    expect(passes(await current(slice), 'near')).toBe(true);
  });

  it('does not stop a repair, or move a slice early that is modified or renewed into it', async () => {
    const { service, plan, book, current, notices } = await network();
    const slice = await book(circuit(during(0, 5)));
    await plan('near', during(10, 11));
    await plan('far1', during(12, 13));
    await service.slices.renew(OPERATOR, slice.id, NOW + 30 * DAY);
    expect(await notices(slice)).toEqual([expect.stringContaining('will move')]);
    const changes = { subject: '#circuit', bandwidth: 2e9 };
    const content = JSON.stringify({ '@context': 'urn:selvedge:context', type: 'Modify', changes });
    expect(passes(await service.slices.modify(OPERATOR, slice.id, { name: 'modify', content }), 'near')).toBe(true);
    await service.provisioning.markFailed(OPERATOR, { element: 'near' });
    expect(passes(await current(slice), 'far1')).toBe(true);
  });

  it('leaves a link its backup if there is a third way, and otherwise gives it back afterwards', async () => {
    const guarded = requestOf(linkOf('a', 'z', { backup: 'DomainDisjoint' }), during(5, 20));
    const { plan, book, current, at } = await network();
    const slice = await book(guarded);
    const window = await plan('near', during(10, 11));
    expect((await current(slice)).plan.warnings).toMatchObject([{ code: 'backup-in-use' }]);
    await at(window.end);
    const after = await current(slice);
    expect([after.plan.links[0].backup, endTagsOf(after)]).toEqual([expect.any(Array), endTagsOf(slice)]);
    expect(after.plan.warnings.filter(({ code }) => code.startsWith('backup'))).toEqual([]);

    const wider = await serviceOn(networkOf([...RING, ['a', 'third'], ['third', 'z']]));
    const other = await wider.book(requestOf(linkOf('a', 'z', { backup: 'DomainDisjoint' }), during(14, 20)));
    await wider.service.maintenance.add(OPERATOR, { element: 'near', ...during(15, 16) });
    const [link] = (await wider.current(other)).plan.links;
    expect([link.backup, JSON.stringify(link).includes(routerId('near'))]).toEqual([expect.any(Array), false]);
  });

  it('moves a slice whose every search is a long one, also when its first wish is refused', async () => {
    const { service, plan, book, current } = await network();
    const slice = await book(requestOf(linkOf('a', 'z', { backup: 'DomainDisjoint' }), during(5, 20)));
    vi.spyOn(service.planner, 'quickBudget').mockReturnValue(0);
    const search = vi.spyOn(service.planner, 'search');
    await plan('near', during(10, 11));
    expect([passes(await current(slice), 'far1'), search.mock.calls.length]).toEqual([true, 2]);
  });

  it('moves a machine off a host, but never a volume that is in use', async () => {
    const { service, book, current } = await serviceOn(projectFile('fixtures/federation'));
    const slice = (facts) => book(requestOf(undefined, { image: 'SiteDefaultImage', ...facts }));
    const plan = (element) => service.maintenance.add(OPERATOR, { element, end: Date.now() + HOUR });
    const machine = await slice({ nodes: { id: '#vm', domain: 'mesa', size: 'XOSmall' } });
    await plan(machine.plan.nodes[0].host);
    expect((await current(machine)).plan.nodes[0].host).not.toBe(machine.plan.nodes[0].host);
    const links = { id: '#san', connects: ['#vm', '#disk'] };
    const stored = await slice({ nodes: { id: '#vm', size: 'XOSmall' }, volumes: { id: '#disk', disk: 5 }, links });
    expect((await plan(stored.plan.nodes[0].domain)).slices).toEqual([{ id: stored.id, effect: 'down' }]);
  });

  it('tells the owner of a machine beforehand that its disk will not move', async () => {
    const { service, book } = await serviceOn(projectFile('fixtures/federation'));
    const { id, plan } = await book(requestOf(undefined, { image: 'SiteDefaultImage', nodes: { domain: 'mesa' } }));
    const start = Date.now() + HOUR;
    await service.maintenance.add(OPERATOR, { element: plan.nodes[0].host, start, end: start + HOUR });
    expect((await service.slices.history(OPERATOR, id)).at(-1).detail).toContain('save what is on their disks');
  });

  it('holds a queued lease back until it ends or is called off', async () => {
    const { service, plan, book, current, at } = await network();
    const queue = () => book(circuit({ bestEffort: true, duration: '2 hours' }, 'spur'));
    const first = await plan('spur', { start: NOW + HOUR, end: NOW + 2 * HOUR });
    const early = await queue();
    expect(early.state).toBe('queued');
    await at(first.end);
    expect((await current(early)).state).toBe('active');
    const second = await plan('spur', during(0, 1));
    const late = await queue();
    await service.maintenance.cancel(OPERATOR, second.id);
    expect([late.state, (await current(late)).state]).toEqual(['queued', 'active']);
  });

  it("shows to everyone and in SPARQL, without other people's slices", async () => {
    const { service, plan, book } = await network();
    const [owner, stranger] = ['owner', 'stranger'].map((name) => ({ name, role: 'user' }));
    const { id } = await book(circuit(during(0, 12)), owner);
    const window = await plan('near', during(10, 11));
    expect((await service.maintenance.list(owner))[0].slices).toEqual([{ id, effect: 'will-move' }]);
    expect((await service.maintenance.list(stranger))[0].slices).toEqual([]);
    await expect(service.maintenance.cancel(owner, window.id)).rejects.toMatchObject({ code: 'forbidden' });
    const query = 'SELECT ?element ?start { ?window sv:outOfService ?element ; sv:start ?start }';
    const rows = async () =>
      (await service.query(stranger, query, { format: 'csv' })).text.trim().split('\r\n').slice(1);
    expect(await rows()).toEqual([`${routerId('near')},2040-01-11T00:00:00Z`]);
    await service.maintenance.cancel(OPERATOR, window.id);
    expect(await rows()).toEqual([]);
  });

  it('must lie ahead, and be on something that exists', async () => {
    const { plan } = await network();
    await expect(plan('near', during(2, 1))).rejects.toThrow('must end after it starts');
    await expect(plan('near', during(-2, -1))).rejects.toThrow('must end after now');
    await expect(plan('near', {})).rejects.toMatchObject({ code: 'bad-request' });
    await expect(plan('naer', during(1, 2))).rejects.toMatchObject({ code: 'not-found' });
    await expect(plan('to-z', during(1, 2))).rejects.toThrow(/could mean the port/);
  });
});

it('keeps the message of a failure mark from the owners of the slices that it hits', async () => {
  const { service, book } = await network();
  const { id } = await book(circuit({}, 'spur'));
  await service.provisioning.markFailed(OPERATOR, { element: 'spur' }, "Could not run ann's script.");
  const { detail } = (await service.slices.history(OPERATOR, id)).at(-1);
  expect(detail).toBe(`${routerId('spur')} has failed, and the slice has no way round it.`);
});
