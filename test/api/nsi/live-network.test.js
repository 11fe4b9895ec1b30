import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR as OPERATOR } from '../../../api/index.ts';
import { criteria, tag } from './support/messages.js';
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

it('ends an aborted modification at the committed time, even while its port has failed', async () => {
  const { service, requester, sliceOf } = await openProvider();
  const end = Date.now() + HOUR;
  const id = await requester.commit({ ...ACROSS, end });
  await requester.change('reserve', id, criteria({ end: end + HOUR, version: 2 }));
  await service.provisioning.markFailed(OPERATOR, { element: 'b:edge' });
  await requester.change('reserveAbort', id);
  expect((await sliceOf(id)).run.end).toBe(end);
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
  it('a connection goes with its slice', async () => {
    const { requester } = await openProvider({ policy: { keepFinished: 1000 } });
    const id = await requester.commit(ACROSS);
    await requester.change('terminate', id);
    await soon(async () => (await requester.summary(id)).all('connectionId')).toEqual([]);
  });

  it('a connection outlives an aborted ticket while its later circuit is still up', async () => {
    const { service, requester, sliceOf } = await openProvider({ policy: { keepFinished: 3000 } });
    control(service, { before: (action) => action === 'teardown' && Promise.reject(new Error('Busy')) });
    const id = (await requester.change('reserve', undefined, criteria(ACROSS))).get('connectionId');
    const ticket = await sliceOf(id);
    await requester.change('reserveAbort', id);
    await requester.change('reserve', id, criteria(ACROSS));
    await requester.change('reserveCommit', id);
    await requester.change('provision', id);
    await soon(requester.notifications).toHaveLength(1);
    await requester.ask('terminate', tag('connectionId', id));
    await soon(() => service.broker.get(ticket.id)).toBeUndefined();
    expect(await requester.states(id)).toBe('ReserveStart Provisioned Terminated true');
  });
});
