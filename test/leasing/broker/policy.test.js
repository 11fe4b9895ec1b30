import { describe, expect, it } from 'vitest';
import { exportLedger } from '../../../leasing/ledger/backup.ts';
import { folderOf } from '../../support/folders.js';
import { codesOf, HOUR, MINUTE, machine, openWorld, T0 } from '../support/world.js';

describe('a quota on time', () => {
  async function capped() {
    const world = await openWorld();
    await world.broker.quotas.set('*', { duration: 2 * 3600, leadTime: 5 * 3600 });
    return world;
  }

  it('caps the length of a lease, however it is lengthened', async () => {
    const { ask, book, modify, broker } = await capped();
    expect((await ask(machine(1, { duration: 2.5 * HOUR }))).reasons).toMatchObject([
      { code: 'quota-exceeded', message: 'The quota of ann lets a lease run for 2h. This one would run for 2h 30m.' },
    ]);
    expect(codesOf(await ask(machine(1, { duration: 3 * HOUR, bestEffort: true })))).toEqual(['quota-exceeded']);
    const slice = await book(machine(1));
    expect((await broker.renew(slice.id, { extend: HOUR })).run.end).toBe(T0 + 2 * HOUR);
    expect(codesOf(await broker.renew(slice.id, { extend: MINUTE }))).toEqual(['quota-exceeded']);
    expect(codesOf(await modify(slice, machine(1), { times: { end: T0 + 3 * HOUR } }))).toEqual(['quota-exceeded']);
    await broker.quotas.set('*', { duration: 60 });
    expect((await broker.renew(slice.id, { end: T0 + HOUR })).run.end).toBe(T0 + HOUR);
  });

  it('caps how far ahead a lease starts, and no later start is suggested', async () => {
    const { ask, book, modify } = await capped();
    expect(codesOf(await ask(machine(1, { start: T0 + 6 * HOUR })))).toEqual(['quota-exceeded']);
    const slice = await book(machine(8, { start: T0 + 5 * HOUR }));
    expect(codesOf(await modify(slice, machine(8), { times: { start: T0 + 6 * HOUR } }))).toEqual(['quota-exceeded']);
    expect(codesOf(await ask(machine(8, { start: T0 + 5 * HOUR })))).not.toContain('not-now');
  });

  it('leaves an automatic renewal what remains', async () => {
    const { book, broker, goTo } = await capped();
    const { id } = await book(machine(1, { duration: 1.5 * HOUR, autoRenew: true }));
    const { plane } = broker.provisioning;
    const { claim } = await plane.claim('one', id);
    await goTo(HOUR);
    expect(await plane.renew(claim)).toEqual([]);
    expect((await broker.get(id)).run.end).toBe(T0 + 2 * HOUR);
  });
});

it('renews a slice up to a later booking, and then tells its owner once why it goes no further', async () => {
  const { book, broker, goTo } = await openWorld();
  const { id } = await book(machine(1, { duration: HOUR, autoRenew: true }));
  await book(machine(8, { start: T0 + 1.25 * HOUR }));
  const { plane } = broker.provisioning;
  const { claim } = await plane.claim('one', id);
  await goTo(HOUR - MINUTE);
  expect(await plane.renew(claim)).toEqual([]);
  for (const _ of [1, 2]) expect(await plane.renew(claim)).toMatchObject([{ code: 'cannot-renew' }]);
  expect(await broker.get(id)).toMatchObject({ run: { end: T0 + 1.25 * HOUR }, setback: { code: 'not-renewed' } });
  expect((await broker.history(id)).slice(-2).map(({ event }) => event)).toEqual(['renew', 'stall']);
});

describe('a finished slice', () => {
  const textOf = async (ledger) => {
    let text = '';
    for await (const line of exportLedger(ledger)) text += line;
    return text;
  };

  it('keeps the dates of a term that never began', async () => {
    const { book, broker } = await openWorld();
    await broker.close((await book(machine(1, { start: T0 + HOUR }))).id);
    const { slices } = await broker.list({ limit: 9 });
    expect(slices).toMatchObject([{ state: 'closed', unusedTerm: { start: T0 + HOUR, end: T0 + 2 * HOUR } }]);
  });

  it('is deleted with all about it once its time is up, but not before it is torn down', async () => {
    const [location, time] = [{ data: folderOf() }, { now: T0 }];
    const first = await openWorld({ location, time });
    const behind = await openWorld({ location, time, passive: true });
    const secret = { bootScript: 'password' };
    const [old, standing, recent] = [
      await first.book(machine(1, {}, secret), { idempotencyKey: 'k' }),
      await first.book(machine(1)),
      await first.book(machine(1, { duration: 9 * HOUR })),
    ];
    await behind.broker.sync();
    await first.broker.provisioning.plane.claim('one', standing.id);
    for (const { id } of [old, standing]) await first.broker.close(id);
    // An earlier release stored no outlines.
    await first.ledger.db.deleteFrom('records').where('kind', '=', 'outline').execute();
    await first.goTo(2 * HOUR);
    await first.broker.close(recent.id);

    const { broker, ledger } = await openWorld({ location, time, policy: { keepFinished: HOUR } });
    await expect.poll(() => broker.get(old.id)).toBeUndefined();
    expect((await broker.list({ limit: 9 })).slices.map(({ id }) => id)).toEqual([standing.id, recent.id]);
    expect(await broker.history(old.id)).toEqual([]);
    expect(await textOf(ledger)).not.toMatch(/password|receipt/);
    expect(await behind.broker.get(old.id)).toBeUndefined();
  });
});
