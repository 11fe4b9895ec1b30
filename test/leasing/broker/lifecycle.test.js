import { describe, expect, it } from 'vitest';
import { termOf } from '../../../leasing/lease.ts';
import {
  circuit,
  codesOf,
  HOUR,
  iri,
  link,
  MINUTE,
  machine,
  openWorld,
  requestFor,
  T0,
  twoSites,
  vm,
} from '../support/world.js';

describe('a lease', () => {
  it('is a ticket, is redeemed, starts and expires, each at its own time', async () => {
    const { broker, book, goTo, stateOf } = await openWorld();
    const ticket = await book(machine(8, { start: T0 + HOUR }), { redeem: false });
    expect(ticket).toMatchObject({ state: 'ticketed', kind: 'advance', redeemBy: T0 + 10 * MINUTE });
    expect(await broker.redeem(ticket.id)).toMatchObject({ state: 'reserved' });
    expect(await broker.redeem(ticket.id)).toMatchObject({ state: 'reserved' });
    await goTo(HOUR - 1);
    expect(await stateOf(ticket)).toBe('reserved');
    await goTo(5 * HOUR);
    expect((await broker.history(ticket.id)).map(({ event, state, at }) => [event, state, at - T0])).toEqual([
      ['book', 'ticketed', 0],
      ['redeem', 'reserved', 0],
      ['start', 'active', HOUR],
      ['expire', 'expired', 2 * HOUR],
    ]);
  });

  it('starts when it is redeemed, if its term has begun by then', async () => {
    const { broker, book, goTo } = await openWorld();
    const { id } = await book(machine(8), { redeem: false });
    await goTo(3 * MINUTE);
    await broker.redeem(id);
    expect((await broker.history(id)).map(({ event, at }) => [event, at - T0])).toEqual([
      ['book', 0],
      ['redeem', 3 * MINUTE],
      ['start', 3 * MINUTE],
    ]);
  });

  it('lapses unless it is redeemed in time, and then holds nothing', async () => {
    const { broker, ask, book, goTo, stateOf } = await openWorld();
    const ticket = await book(machine(8), { redeem: false });
    await broker.extendTicket(ticket.id, T0 + 20 * MINUTE);
    await goTo(19 * MINUTE);
    expect((await ask(machine(1))).outcome).toBe('infeasible');
    await goTo(20 * MINUTE);
    expect(await stateOf(ticket)).toBe('lapsed');
    expect(codesOf(await broker.redeem(ticket.id))).toEqual(['wrong-state']);
    await book(machine(8));
  });

  it.each([
    ['no term is now, for a day', { duration: undefined }, [0, 24 * HOUR]],
    ['a past beginning is now', { start: T0 - HOUR, end: T0 + HOUR, duration: undefined }, [0, HOUR]],
    ['a past term keeps its length', { start: 0, end: 2 * HOUR, duration: undefined }, [0, 2 * HOUR]],
    ['a duration counts from the real beginning', { start: 0 }, [0, HOUR]],
  ])('%s', async (_, term, [start, end]) => {
    const { book } = await openWorld();
    expect(termOf(await book(machine(1, term)))).toEqual({ start: T0 + start, end: T0 + end });
  });

  it('is refused if its only date has passed', async () => {
    const { ask } = await openWorld();
    expect(codesOf(await ask(machine(1, { end: T0 - 1, duration: undefined })))).toEqual(['term-over']);
  });

  it('renews up to the next booking, and says how far that is', async () => {
    const { broker, book } = await openWorld();
    const { id } = await book(machine(8));
    await book(machine(1, { start: T0 + 3 * HOUR }));
    const refusal = await broker.renew(id, { end: T0 + 4 * HOUR });
    expect(refusal.reasons).toMatchObject([{ code: 'cannot-renew', free: '2030-01-01T03:00:00.000Z' }]);
    expect((await broker.renew(id, { end: T0 + 3 * HOUR })).run.end).toBe(T0 + 3 * HOUR);
    expect((await broker.renew(id, { end: T0 + MINUTE })).run.end).toBe(T0 + MINUTE);
    for (const end of [T0, Number.NaN]) expect(codesOf(await broker.renew(id, { end }))).toEqual(['term-over']);
    await book(machine(8, { start: T0 + MINUTE }));
  });

  it('never runs past its limit, and is found by its name while it lasts', async () => {
    const { broker, ask, book } = await openWorld();
    const slice = await book(machine(1), { name: 'urn:slice', notAfter: T0 + 30 * MINUTE });
    expect(slice.run.end).toBe(T0 + 30 * MINUTE);
    expect(codesOf(await broker.renew(slice.id, { end: T0 + HOUR }))).toEqual(['past-limit']);
    expect((await broker.renew(slice.id, { end: T0 + HOUR, notAfter: T0 + HOUR })).run.end).toBe(T0 + HOUR);
    expect(codesOf(await ask(machine(1), { name: 'urn:slice' }))).toEqual(['name-taken']);
    expect((await broker.findByName('urn:slice')).id).toBe(slice.id);
    await broker.close(slice.id);
    expect(await broker.findByName('urn:slice')).toBeUndefined();
    await book(machine(1), { name: 'urn:slice' });
  });

  it('closes any number of times', async () => {
    const { broker, book, eventsOf } = await openWorld();
    const slice = await book(circuit());
    expect(await broker.close(slice.id)).toEqual(await broker.close(slice.id));
    expect(await eventsOf(slice)).toEqual(['book', 'redeem', 'start', 'close']);
    expect((await broker.close('other')).outcome).toBe('not-found');
  });
});

describe('a refusal', () => {
  it('leaves nothing behind, though one domain had room', async () => {
    const { broker, ask } = await openWorld();
    const { version } = broker;
    const refusal = await ask(requestFor([vm('a', 8, 'east'), vm('b', 9, 'west')]));
    expect(refusal.outcome).toBe('infeasible');
    expect(codesOf(refusal)).not.toContain('not-now');
    expect([broker.version, broker.claimsDuring({ start: 0, end: Infinity })]).toEqual([version, []]);
  });

  it.each([
    ['tags', (term) => circuit(term)],
    ['bandwidth', (term) => circuit(term, 500), { tags: [100, 199] }],
    ['cores', (term) => machine(4, term)],
  ])('for want of %s suggests the earliest start, which books', async (_, request, sizes) => {
    const { broker, ask, book } = await openWorld({ domains: twoSites(sizes) });
    await book(request({ duration: 9 * HOUR }));
    await book(request());
    // The gap before this one is too short.
    await book(request({ start: T0 + 1.5 * HOUR }));
    const refusal = await ask(request());
    const { start, end } = refusal.reasons.at(-1).suggestion;
    expect([start, end]).toEqual(['2030-01-01T02:30:00.000Z', '2030-01-01T03:30:00.000Z']);
    expect(await broker.plan(request())).toEqual(refusal);
    expect((await ask(request({ start: Date.parse(start) - 1 }))).outcome).toBe('infeasible');
    await book(request({ start: Date.parse(start) }));
  });
});

describe('a quota', () => {
  it('holds across domains and through time, for its owner alone', async () => {
    const { broker, ask, book } = await openWorld();
    await broker.quotas.set('ann', { cores: 5 });
    await book(machine(3));
    const west = (term) => requestFor([vm('b', 3, 'west')], [], term);
    expect((await ask(west())).reasons).toMatchObject([
      { code: 'quota-exceeded', needed: 3, free: 2, retryable: true },
      { code: 'not-now', suggestion: { start: '2030-01-01T01:00:00.000Z' } },
    ]);
    await book(west({ start: T0 + HOUR }));
    await book(west(), { owner: 'bob' });
  });

  it('applies by default, to the count of slices, to renewal and to growth', async () => {
    const { broker, ask, book, modify } = await openWorld();
    await broker.quotas.set('*', { slices: 2, cores: 2 });
    const first = await book(machine(2));
    await book(machine(1, { start: T0 + HOUR }));
    expect(codesOf(await ask(machine(1, { start: T0 + 9 * HOUR })))).toEqual(['quota-exceeded']);
    expect(codesOf(await broker.renew(first.id, { end: T0 + 2 * HOUR }))).toEqual(['quota-exceeded']);
    expect(codesOf(await modify(first, requestFor([vm('a', 2, 'east'), vm('b', 1)])))).toEqual(['quota-exceeded']);
  });
});

describe('a change of advertisements', () => {
  it.each([
    ['a smaller pool', twoSites({ cores: 2 }), 'overcommitted'],
    ['less bandwidth', twoSites({ bandwidth: 10 }), 'overcommitted'],
    ['other tags', twoSites({ tags: [300, 301] }), 'no-longer-advertised'],
    ['a withdrawn domain', twoSites().slice(0, 1), 'no-longer-advertised'],
    ['a cut wire', twoSites().map((d) => ({ ...d, ports: [{ ...d.ports[0], linkTo: [] }] })), 'no-longer-advertised'],
  ])('reports the slice that %s affects, and keeps it', async (_, domains, code) => {
    const { broker, book, advertise } = await openWorld();
    const slice = await book(circuit({}, 100));
    await book(requestFor([vm('c', 2, 'west')]));
    await book(machine(1, { start: T0 + 2 * HOUR }));
    const [affected, ...others] = await advertise(domains);
    expect(affected).toMatchObject({ id: slice.id, state: 'active', plan: slice.plan });
    expect(codesOf(affected)).toContain(code);
    expect(others.every(({ kind }) => kind === 'immediate')).toBe(true);
    expect(await advertise(twoSites())).toEqual([]);
    expect((await broker.get(slice.id)).reasons).toEqual([]);
  });

  it('is no longer reported once enough has been closed', async () => {
    const { broker, book, advertise } = await openWorld();
    const [first] = [await book(machine(4)), await book(machine(4))];
    expect((await advertise(twoSites({ cores: 4 }))).map(({ reasons }) => reasons[0].element)).toEqual([
      iri('east:vms'),
      iri('east:vms'),
    ]);
    await broker.close(first.id);
    expect(broker.affected()).toEqual([]);
  });
});

it('does not let a link inside a site grow faster than the fastest port', async () => {
  const { book, modify } = await openWorld();
  const local = (bandwidth) => requestFor([vm('a', 1, 'east'), vm('b', 1, 'east')], [link('ab', 'a', 'b', bandwidth)]);
  const slice = await book(local(10));
  expect((await modify(slice, local(1000))).plan.links[0].bandwidth).toBe(1000);
  expect((await modify(slice, local(1001))).outcome).toBe('infeasible');
});
