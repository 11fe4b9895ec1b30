import { describe, expect, it, vi } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { LedgerError } from '../../../leasing/ledger/ledger-error.ts';
import { describeWithPostgres } from '../../support/postgres.js';
import { describeOnEachDatabase, usePostgres } from '../support/databases.js';
import { circuit, codesOf, HOUR, machine, openWorld, requestFor, T0, twoSites, vm } from '../support/world.js';

const tagOf = ({ plan }) => plan.links[0].paths[0][0].out.tag;
const asStored = (value) => JSON.parse(JSON.stringify(value));

describeOnEachDatabase('brokers that share a ledger', (newLocation) => {
  it('carry on where the last one stopped', async () => {
    const location = await newLocation();
    const first = await openWorld({ location });
    const slice = await first.book(machine(8), { name: 'kept' });
    const waiting = await first.book(machine(8, { bestEffort: true }));
    const advertisement = { name: 'east', owner: 'eve', content: '<a> <b> <c> .' };
    await first.broker.advertisements.apply([{ name: 'east', advertisement }]);
    await first.broker.stop();

    const onAdvertisements = vi.fn();
    const second = await openWorld({ location, onAdvertisements });
    expect(onAdvertisements.mock.calls).toEqual([[[{ name: 'east', advertisement }]]]);
    expect(await second.broker.findByName('kept')).toEqual(asStored(slice));
    expect((await second.ask(machine(1))).outcome).toBe('infeasible');
    await second.goTo(HOUR);
    expect(await second.stateOf(waiting)).toBe('active');
  });

  it("see each other's slices, events, tokens and withdrawals at once", async () => {
    const location = await newLocation();
    const onAdvertisements = vi.fn();
    const [one, two] = [await openWorld({ location }), await openWorld({ location, onAdvertisements })];
    const heard = [];
    two.broker.subscribe((event) => heard.push(event));
    const { id } = await one.book(circuit());
    await two.broker.close(id);
    expect(await one.stateOf({ id })).toBe('closed');
    expect(heard.map(({ event }) => event)).toEqual(['book', 'redeem', 'start', 'close']);
    expect(await one.broker.eventsAfter(heard[1].seq, 10)).toEqual(asStored(heard.slice(2)));

    await one.broker.tokens.add({ id: 't', hash: 'h', name: 'ann', role: 'user', created: T0 });
    expect((await two.broker.tokens.findByHash('h')).name).toBe('ann');
    await one.broker.tokens.revoke('t');
    await one.broker.advertisements.apply([{ name: 'east', advertisement: undefined }]);
    expect([await two.broker.tokens.findByHash('h'), await two.broker.tokens.everIssued()]).toEqual([undefined, true]);
    expect(onAdvertisements).toHaveBeenCalledWith([{ name: 'east', advertisement: undefined }]);
  });

  it('make one slice of one idempotency key, for each owner, and refuse it for another request', async () => {
    const location = await newLocation();
    const [one, two] = [await openWorld({ location }), await openWorld({ location })];
    const idempotencyKey = 'k';
    const { id } = await one.book(machine(1), { idempotencyKey });
    await one.broker.close(id);
    expect(await two.book(machine(1), { idempotencyKey })).toMatchObject({ id, state: 'closed' });
    expect(codesOf(await two.ask(machine(2), { idempotencyKey }))).toEqual(['idempotency-key-reused']);
    expect((await two.book(machine(1), { idempotencyKey, owner: 'bob' })).id).not.toBe(id);
  });

  it('list by owner and state, a page at a time', async () => {
    const { broker, book } = await openWorld({ location: await newLocation() });
    const ids = [];
    for (const owner of ['ann', 'bob', 'ann', 'ann']) ids.push((await book(machine(1), { owner })).id);
    await broker.close(ids[0]);
    const idsOf = async (filter) => (await broker.list({ limit: 9, ...filter })).slices.map(({ id }) => id);
    const { next } = await broker.list({ owner: 'ann', limit: 2 });
    expect(await idsOf({ owner: 'ann', after: next })).toEqual([ids[3]]);
    expect(await idsOf({ state: 'closed' })).toEqual([ids[0]]);
    expect(await idsOf({ live: true })).toEqual(ids.slice(1));
    expect((await broker.list({ limit: 4 })).next).toBeUndefined();
  });
});

describe('a commit that ends in an error', () => {
  it.each([
    ['was made', true],
    ['was not made', false],
  ])('leaves the view true to the ledger if it %s', async (_, made) => {
    const { broker, ledger, ask, book } = await openWorld();
    const locked = ledger.locked.bind(ledger);
    const lose = () => Promise.reject(new LedgerError('The connection was lost.'));
    vi.spyOn(ledger, 'locked').mockImplementationOnce((work) =>
      made ? locked(work).then(lose) : locked((writer) => work(writer).then(lose)),
    );
    await expect(ask(machine(8), { idempotencyKey: 'k' })).rejects.toThrow(LedgerError);
    expect((await broker.plan(machine(1))).outcome).toBe(made ? 'infeasible' : 'embedded');
    await book(machine(8), { idempotencyKey: 'k' });
    expect((await broker.list({ limit: 9 })).slices).toHaveLength(1);
  });
});

describe('a long search', () => {
  /** A world in which requests with links are searched outside the lock, and `meanwhile` happens during the first. */
  async function interrupted(meanwhile) {
    const search = vi.fn(async (...question) => {
      if (search.mock.calls.length === 1) await meanwhile(world);
      return embed(...question);
    });
    const world = await openWorld({
      searcher: { search, quickBudget: ({ links }) => (links.length > 0 ? 0 : 10_000) },
    });
    return { ...world, search };
  }

  it('holds up no other booking, and is repeated if one takes what it found', async () => {
    let other;
    const { book, search } = await interrupted(async (world) => {
      other = await world.book(circuit());
    });
    expect([tagOf(await book(circuit())), tagOf(other)].sort()).toEqual([100, 101]);
    expect(search).toHaveBeenCalledTimes(3);
  });

  it('that ends in a refusal still suggests the earliest start', async () => {
    const { ask, book } = await interrupted(() => {});
    await Promise.all([book(circuit()), book(circuit())]);
    expect((await ask(circuit())).reasons.at(-1).suggestion.start).toBe('2030-01-01T01:00:00.000Z');
  });

  it('does not book on an advertisement that was withdrawn meanwhile', async () => {
    const { ask } = await interrupted((world) => world.advertise(twoSites({ tags: [300, 300] })));
    expect(tagOf(await ask(circuit()))).toBe(300);
  });

  it('does not undo a modification that was made meanwhile', async () => {
    const grown = requestFor([vm('a', 1, 'east'), vm('c', 1, 'east')]);
    const { book, modify, broker } = await interrupted((world) => world.modify(slice, grown));
    const slice = await book(machine(1));
    expect(codesOf(await modify(slice, circuit()))).toEqual(['stale-slice']);
    expect((await broker.get(slice.id)).plan.nodes).toHaveLength(2);
  });
});

describeWithPostgres('brokers that race on PostgreSQL', () => {
  const newLocation = usePostgres();

  it('hand out each tag once, and carry on after the database crashes', async () => {
    const location = await newLocation();
    const options = { location, domains: twoSites({ cores: 99, tags: [100, 109] }) };
    const worlds = await Promise.all([openWorld(options), openWorld(options)]);
    const race = (count) => Promise.all(Array.from({ length: count }, (_, n) => worlds[n % 2].ask(circuit())));
    const before = await race(6);
    await newLocation.cluster.crash();
    await expect(worlds[0].ask(circuit())).rejects.toThrow(LedgerError);
    await newLocation.cluster.start();
    const booked = [...before, ...(await race(12))].filter(({ id }) => id);
    expect(booked.map(tagOf).sort()).toEqual(Array.from({ length: 10 }, (_, n) => 100 + n));
  });
});
