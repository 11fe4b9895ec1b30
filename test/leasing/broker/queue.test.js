import { describe, expect, it } from 'vitest';
import {
  circuit,
  codesOf,
  HOUR,
  MINUTE,
  machine,
  openWorld,
  requestFor,
  SECOND,
  T0,
  twoSites,
  vm,
} from '../support/world.js';

const queued = (cores, term) => machine(cores, { bestEffort: true, ...term });
const runsOf = ({ pastRuns }) => pastRuns.map(({ start, end }) => [start - T0, end - T0]);

describe('the queue', () => {
  it('backfills what does not delay its head, and nothing else', async () => {
    const { book, goTo, stateOf } = await openWorld();
    await book(machine(4));
    const [wide, long, short] = [
      await book(queued(8)),
      await book(queued(2, { duration: 2 * HOUR })),
      await book(queued(2, { duration: HOUR })),
    ];
    expect([wide, long, short].map(({ state }) => state)).toEqual(['queued', 'queued', 'active']);
    await goTo(HOUR);
    expect([await stateOf(wide), await stateOf(long)]).toEqual(['active', 'queued']);
    await goTo(2 * HOUR);
    expect(await stateOf(long)).toBe('active');
  });

  it('is not held up by a lease whose site has been withdrawn', async () => {
    const { book, advertise, goTo, stateOf } = await openWorld();
    const west = (term) => requestFor([vm('b', 8, 'west')], [], term);
    await Promise.all([book(machine(8)), book(west())]);
    const [stranded, next] = [await book(west({ bestEffort: true })), await book(queued(8))];
    await advertise(twoSites().slice(0, 1));
    await goTo(HOUR);
    expect([await stateOf(stranded), await stateOf(next)]).toEqual(['queued', 'active']);
  });

  it('moves up when a slice is closed early, and waits for tags too', async () => {
    const { broker, book } = await openWorld({ domains: twoSites({ tags: [100, 100] }) });
    const [first, second] = [await book(circuit()), await book(circuit({ bestEffort: true }))];
    expect(second.state).toBe('queued');
    await broker.close(first.id);
    expect(await broker.get(second.id)).toMatchObject({ state: 'active', run: { start: T0, end: T0 + HOUR } });
  });

  it('refuses what never fits, and honours an earliest beginning and a limit', async () => {
    const { ask, book, goTo, stateOf } = await openWorld();
    expect((await ask(queued(9))).outcome).toBe('infeasible');
    const later = await book(queued(8, { start: T0 + HOUR }));
    expect(later.state).toBe('queued');
    await goTo(HOUR);
    const limited = await book(queued(1), { notAfter: T0 + 1.5 * HOUR });
    await goTo(1.5 * HOUR);
    expect([await stateOf(later), await stateOf(limited)]).toEqual(['active', 'expired']);
  });

  it('passes over an owner who is at their quota, until it is raised', async () => {
    const { broker, book, stateOf } = await openWorld();
    await broker.quotas.set('ann', { cores: 6 });
    await book(machine(1));
    const waiting = await book(queued(6));
    const other = await book(queued(7, { duration: 9 * HOUR }), { owner: 'bob' });
    expect([waiting.state, other.state]).toEqual(['queued', 'active']);
    await broker.close(other.id);
    await broker.quotas.set('ann', undefined);
    expect(await stateOf(waiting)).toBe('active');
  });

  it('starts a request that is too hard for the quick budget, on the plan that admitted it', async () => {
    const { book, goTo, stateOf } = await openWorld({ searcher: { quickBudget: () => 1 } });
    await book(machine(8));
    const waiting = await book(queued(8));
    await goTo(HOUR);
    expect(await stateOf(waiting)).toBe('active');
  });
});

describe('preemption', () => {
  // Eight cores come with 8,192 MB, which take 256 s at 32 MB/s.
  const SAVING = 256 * SECOND;
  const reservation = (cores) => machine(cores, { start: T0 + 30 * MINUTE });

  it('has the memory saved when the reservation starts, and gives back all the time that is owed', async () => {
    const { broker, book, goTo, stateOf, eventsOf } = await openWorld();
    const victim = await book(machine(8, { preemptible: true }));
    const urgent = await book(reservation(8));
    await goTo(30 * MINUTE - SAVING);
    expect([await stateOf(victim), await stateOf(urgent)]).toEqual(['suspending', 'reserved']);
    await goTo(30 * MINUTE);
    expect([await stateOf(victim), await stateOf(urgent)]).toEqual(['suspended', 'active']);
    await goTo(90 * MINUTE);
    await goTo(9 * HOUR);
    expect(runsOf(await broker.get(victim.id))).toEqual([
      [0, 30 * MINUTE],
      [90 * MINUTE, 2 * HOUR + 2 * SAVING],
    ]);
    expect((await eventsOf(victim)).slice(3)).toEqual(['preempt', 'suspend', 'vacate', 'resume', 'expire']);
  });

  it.each([
    ['a lease that does not say it is preemptible', {}, reservation(8), {}],
    ['an immediate lease', { preemptible: true }, machine(8), {}],
    ['a reservation that leaves no time to save', { preemptible: true }, machine(8, { start: T0 + SAVING - 1 }), {}],
    ['a broker that has it off', { preemptible: true }, reservation(8), { preemption: false }],
  ])('does not happen with %s', async (_, term, request, policy) => {
    const { broker, ask, book } = await openWorld({ policy });
    const slice = await book(machine(8, term));
    expect((await ask(request)).outcome).toBe('infeasible');
    expect(await broker.get(slice.id)).toEqual(slice);
  });

  it('takes no more than it needs, the youngest first, and a dry run takes nothing', async () => {
    const { broker, book } = await openWorld();
    for (let n = 0; n < 4; n++) await book(machine(2, { preemptible: true }));
    const cut = async () => (await broker.list({ limit: 4 })).slices.map(({ run }) => run.suspendAt !== undefined);
    expect((await broker.plan(reservation(3))).outcome).toBe('embedded');
    expect(await cut()).toEqual([false, false, false, false]);
    await book(reservation(3));
    expect(await cut()).toEqual([false, false, true, true]);
  });

  it('is called off when the ticket that caused it lapses', async () => {
    const { broker, book, goTo } = await openWorld();
    const victim = await book(machine(8, { preemptible: true }));
    await book(reservation(8), { redeem: false });
    expect(codesOf(await broker.renew(victim.id, { end: T0 + 2 * HOUR }))).toEqual(['suspension-planned']);
    await goTo(10 * MINUTE);
    expect((await broker.get(victim.id)).run).toEqual(victim.run);
  });

  it('leaves the last cores of a large federation to immediate leases', async () => {
    const { book } = await openWorld({ domains: twoSites({ cores: 50 }) });
    await book(requestFor([vm('a', 46, 'east'), vm('b', 50, 'west')]));
    expect((await book(queued(1, { preemptible: true }))).state).toBe('queued');
    expect((await book(machine(4))).state).toBe('active');
  });

  it('lets a waiting lease work in a gap that is too short for it', async () => {
    const { book } = await openWorld();
    await book(reservation(8));
    const { run } = await book(queued(8, { preemptible: true }));
    expect(run).toEqual({ start: T0, suspendAt: T0 + 30 * MINUTE - SAVING, end: T0 + 30 * MINUTE });
  });
});

describe('a reservation that is bound to no site', () => {
  it.each([
    [true, 'active'],
    [false, undefined],
  ])('makes way for another if movable is %s, and keeps its term', async (movable, state) => {
    const { broker, ask, book } = await openWorld();
    const slice = await book(requestFor([vm('a', 8)], [], { start: T0 + 30 * MINUTE, movable }));
    const [{ domain }] = slice.plan.nodes;
    expect((await ask(requestFor([{ ...vm('b', 8), domain }]))).state).toBe(state);
    const { run, plan } = await broker.get(slice.id);
    expect([run, plan.nodes[0].domain !== domain]).toEqual([slice.run, movable]);
  });
});

describe('image transfer', () => {
  // 1,024 MB at 100 Mbit/s.
  const SENDING = 82 * SECOND;
  const policy = { transferRate: 100 };
  const booting = (url, term) => machine(1, term, { image: { url, size: 1024 } });

  it('ends before each reservation starts, one at a time', async () => {
    const { ask, book } = await openWorld({ policy });
    const start = T0 + 2 * SENDING;
    expect((await book(booting('a', { start }))).transfer).toEqual({ start: T0 + SENDING, end: start });
    expect((await book(booting('b', { start }))).transfer).toEqual({ start: T0, end: T0 + SENDING });
    const refusal = await ask(booting('c', { start }));
    expect(codesOf(refusal)).toEqual(['image-late', 'not-now']);
    await book(booting('c', { start: Date.parse(refusal.reasons[1].suggestion.start) }));
  });

  it('delays an immediate lease, unless the domain has run the image', async () => {
    const { book, goTo } = await openWorld({ policy });
    expect((await book(booting('a'))).run).toEqual({ start: T0 + SENDING, end: T0 + SENDING + HOUR });
    await goTo(10 * MINUTE);
    expect(await book(booting('a'))).toMatchObject({ state: 'active', transfer: undefined });
  });
});
