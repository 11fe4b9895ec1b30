import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_OPERATOR as OPERATOR } from '../../../api/index.ts';
import { criteria } from './support/messages.js';
import { ACROSS, control, openProvider } from './support/network.js';
import { soon } from './support/requester.js';

const HOUR = 3_600_000;

describe('a connection under maintenance', () => {
  it('is inactive for the time of a window that it cannot leave', async () => {
    const { service, requester } = await openProvider();
    control(service);
    await requester.change('provision', await requester.commit(ACROSS));
    await soon(requester.notifications).toHaveLength(1);
    const start = Date.now() + 1000;
    const { id } = await service.maintenance.add(OPERATOR, { element: 'b:edge', start, end: start + HOUR });
    await soon(() => requester.notifications().slice(1)).toEqual([
      'errorEvent dataplaneError',
      'dataPlaneStateChange false',
    ]);
    expect(Date.parse(requester.callbacks.at(-1).get('timeStamp'))).toBeGreaterThanOrEqual(start);
    await service.maintenance.cancel(OPERATOR, id);
    await soon(() => requester.notifications().slice(3)).toEqual(['dataPlaneStateChange true']);
  });

  it('stays active if it moves in time', async () => {
    const { service, requester, sliceOf } = await openProvider();
    const { things } = control(service);
    const id = await requester.commit(ACROSS);
    await requester.change('provision', id);
    await soon(requester.notifications).toHaveLength(1);
    await service.maintenance.add(OPERATOR, { element: 'a:to/b', start: Date.now() + 300_000, end: Date.now() + HOUR });
    await soon(async () => (await service.provisioning.progress(OPERATOR, (await sliceOf(id)).id)).state).toBe('up');
    expect([things.size, await requester.states(id)]).toEqual([3, 'ReserveStart Provisioned Created true']);
  });
});

it.each([
  ['its port has failed', ({ provisioning }) => provisioning.markFailed(OPERATOR, { element: 'b:edge' })],
  ['its network is withdrawn', ({ advertisements }) => advertisements.withdraw(OPERATOR, 'triangle')],
])('gives back all of an aborted modification, even while %s', async (_, mishap) => {
  const { service, requester, sliceOf } = await openProvider();
  const [start, end] = [Date.now() + 2 * HOUR, Date.now() + 3 * HOUR];
  const id = await requester.commit({ ...ACROSS, start, end });
  await requester.change('reserve', id, criteria({ capacity: 500, start: start - HOUR, end: end + HOUR, version: 2 }));
  await mishap(service);
  await requester.change('reserveAbort', id);
  expect(await sliceOf(id)).toMatchObject({ run: { start, end }, plan: { links: [{ bandwidth: 100e6 }] } });
});

it('does not take a connection that was only released for one that has been up', async () => {
  const { service, requester, sliceOf } = await openProvider();
  const { id } = await sliceOf(await requester.commit(ACROSS));
  const { plane } = service.provisioning;
  const { claim, revision } = await plane.claim('one', id);
  await plane.settle(claim, revision, true);
  expect((await plane.claim('one', id)).wasUp).toBe(false);
});

it('leaves a producer no choice but the confirmed VLAN, from the first set-up on', async () => {
  const { requester, sliceOf } = await openProvider();
  const { plan } = await sliceOf(await requester.commit(ACROSS));
  const atEdge = plan.workflow.steps
    .flatMap(({ produces }) => produces)
    .filter(({ ports }) => ports.some((port) => port.endsWith('a:edge')));
  expect(atEdge.map(({ allowed }) => allowed)).toEqual(['110']);
});

it('frees what a released connection gives up, although its controller has nothing to tear down', async () => {
  const { service, requester, sliceOf } = await openProvider();
  control(service);
  const id = await requester.commit({ ...ACROSS, capacity: 900 });
  await soon(async () => (await sliceOf(id)).provisioned).toBe(true);
  await requester.change('reserve', id, criteria({ capacity: 100, version: 2 }));
  await requester.change('reserveCommit', id);
  await soon(async () => (await sliceOf(id)).residue).toEqual([]);
});

describe('when finished slices are deleted', () => {
  /** `forget` moves the clock past the time for which they are kept, and deletes what is due. */
  async function openForgetful() {
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const provider = await openProvider({ policy: { keepFinished: HOUR / 4 } });
    const { broker } = provider.service;
    const forget = async () => {
      vi.setSystemTime(Date.now() + HOUR / 2);
      await broker.retention.sweep();
    };
    return { ...provider, forget };
  }

  it('a connection goes once it is terminated, or its reserve has failed', async () => {
    const { requester, forget } = await openForgetful();
    const [kept, terminated] = [await requester.commit(ACROSS), await requester.commit({ ...ACROSS, to: 'b:edge' })];
    await requester.change('terminate', terminated);
    expect((await requester.ask('reserve', criteria({ ...ACROSS, capacity: 5000 }))).name).toBe('reserveFailed');
    await forget();
    expect((await requester.summary()).all('connectionId')).toEqual([kept]);
  });

  it('a connection outlives an aborted ticket while its later circuit is booked', async () => {
    const { service, requester, sliceOf, forget } = await openForgetful();
    const id = (await requester.change('reserve', undefined, criteria(ACROSS))).get('connectionId');
    const ticket = await sliceOf(id);
    await requester.change('reserveAbort', id);
    await requester.change('reserve', id, criteria(ACROSS));
    await requester.change('reserveCommit', id);
    await forget();
    expect(await service.broker.get(ticket.id)).toBeUndefined();
    expect(await requester.states(id)).toBe('ReserveStart Released Created false');
  });
});
