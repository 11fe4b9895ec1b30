import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../../api/index.ts';
import { criteria, NETWORK, tag } from './support/messages.js';
import { ACROSS, control, openProvider } from './support/network.js';
import { soon } from './support/requester.js';

const HOUR = 3_600_000;
const linkOf = (slice) => slice.plan.links[0];

describe('a connection', () => {
  it('is a ticket, then a lease, and is set up only while it is provisioned', async () => {
    const { service, requester, sliceOf } = await openProvider();
    const { things, effects } = control(service);
    const held = await requester.change('reserve', undefined, tag('description', 'a &lt;b&gt;') + criteria(ACROSS));
    const id = held.get('connectionId');
    expect(held.action).toBe('"http://schemas.ogf.org/nsi/2013/12/connection/service/reserveConfirmed"');
    expect(held.get('protocolVersion')).toBe('application/vnd.ogf.nsi.cs.v2.requester+soap');
    expect(held.get('description')).toBe('a &lt;b&gt;');
    expect([held.get('sourceSTP'), held.get('destSTP')]).toEqual([
      `${NETWORK}:a:edge?vlan=110`,
      `${NETWORK}:b:edge?vlan=150`,
    ]);
    expect((await sliceOf(id)).state).toBe('ticketed');
    expect(await requester.states(id)).toBe('ReserveHeld Released Created false');

    await requester.change('reserveCommit', id);
    const slice = await sliceOf(id);
    expect([slice.state, linkOf(slice).bandwidth]).toEqual(['active', 100e6]);
    await soon(async () => (await service.provisioning.progress(LOCAL_OPERATOR, slice.id)).controlled).toBe(true);
    expect(effects).toEqual([]);

    await requester.change('provision', id);
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true']);
    expect(things.size).toBe(2);
    expect(await requester.states(id)).toBe('ReserveStart Provisioned Created true');

    await requester.change('release', id);
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true', 'dataPlaneStateChange false']);
    expect([things.size, effects.at(-1).call.cause, (await sliceOf(id)).state]).toEqual([0, 'released', 'active']);

    await requester.change('provision', id);
    await soon(() => requester.states(id)).toBe('ReserveStart Provisioned Created true');
    await requester.change('terminate', id);
    await soon(() => requester.states(id)).toBe('ReserveStart Provisioned Terminated false');
    expect([things.size, (await service.broker.get(slice.id)).state]).toEqual([0, 'closed']);
  });

  it('is never said to carry traffic when no controller has set it up', async () => {
    const { requester } = await openProvider();
    const id = await requester.commit(ACROSS);
    await requester.change('provision', id);
    await requester.change('terminate', id);
    expect(requester.notifications()).toEqual([]);
  });

  it('keeps the VLAN that was confirmed, whichever tags a domain would rather pick', async () => {
    const { service, requester } = await openProvider();
    const { things } = control(service, { choose: ({ allowed }) => ({ tag: Number(allowed.split(/\D/).at(-1)) }) });
    await requester.change('provision', await requester.commit(ACROSS));
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true']);
    const tags = [...things.values()].flatMap(({ task, labels }) =>
      [...task.consumes, ...task.produces]
        .filter(({ ports }) => ports.some(({ port }) => port.endsWith('a:edge')))
        .map((use) => labels[use.label]?.tag ?? use.tag),
    );
    expect(tags).toEqual([110]);
  });

  it('comes up at its start and goes down at its end, if it was provisioned ahead', async () => {
    const { service, requester } = await openProvider();
    control(service);
    const id = await requester.commit({ ...ACROSS, start: Date.now() + 2000, end: Date.now() + 5000 });
    await requester.change('provision', id);
    await soon(() => requester.states(id)).toBe('ReserveStart Provisioned PassedEndTime false');
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true', 'dataPlaneStateChange false']);
    await requester.change('terminate', id);
  });

  it('with no end is confirmed with the end that was booked', async () => {
    const { requester, sliceOf } = await openProvider();
    const held = await requester.change('reserve', undefined, criteria({ ...ACROSS, end: null }));
    const { run } = await sliceOf(held.get('connectionId'));
    expect(Date.parse(held.get('endTime'))).toBe(run.end);
    expect(run.end - run.start).toBeGreaterThan(19 * 365 * 24 * HOUR);
  });

  it('gives its ticket back on an abort, and on a time-out', async () => {
    const { requester } = await openProvider({ policy: { ticketLife: 1500 } });
    const whole = criteria({ ...ACROSS, capacity: 1000 });
    const aborted = (await requester.change('reserve', undefined, whole)).get('connectionId');
    await requester.change('reserveAbort', aborted);
    const forgotten = (await requester.change('reserve', undefined, whole)).get('connectionId');
    await soon(requester.notifications).toEqual(['reserveTimeout']);
    expect(await requester.states(forgotten)).toBe('ReserveTimeout Released Created false');
    expect((await requester.ask('reserveCommit', tag('connectionId', forgotten))).name).toBe('reserveCommitFailed');
    await requester.change('reserve', undefined, whole);
  });
});

describe('a modification', () => {
  it('holds room for both versions until it is committed, in the same slice and on the same VLANs', async () => {
    const { service, requester, sliceOf } = await openProvider();
    const { effects } = control(service);
    const end = Date.now() + 2 * HOUR;
    const id = await requester.commit({ ...ACROSS, end });
    await requester.change('provision', id);
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true']);
    const before = await sliceOf(id);

    const held = await requester.change('reserve', id, criteria({ capacity: 700, end: end - HOUR, version: 2 }));
    expect([held.get('capacity'), held.get('sourceSTP')]).toEqual(['700', `${NETWORK}:a:edge?vlan=110`]);
    expect([linkOf(await sliceOf(id)).bandwidth, (await sliceOf(id)).run.end]).toEqual([700e6, end]);
    expect((await requester.summary(id)).get('capacity')).toBe('100');

    await requester.change('reserveCommit', id);
    const after = await sliceOf(id);
    expect([after.id, linkOf(after).paths, after.run.end]).toEqual([before.id, linkOf(before).paths, end - HOUR]);
    await soon(() => requester.callbacks.at(-1).get('version')).toBe('2');
    expect(effects.map(({ action }) => action)).not.toContain('teardown');
  });

  it.each(['is aborted', 'times out', 'is refused'])('that %s leaves the connection as it was', async (fate) => {
    const { requester, sliceOf } = await openProvider({ policy: { ticketLife: fate === 'times out' ? 2000 : HOUR } });
    const term = { start: Date.now() + 5 * HOUR, end: Date.now() + 6 * HOUR };
    const id = await requester.commit({ ...ACROSS, ...term });
    const capacity = fate === 'is refused' ? 5000 : 900;
    const wider = criteria({ ...ACROSS, capacity, start: term.start - HOUR, end: term.end + HOUR, version: 2 });
    const answer = await requester.ask('reserve', tag('connectionId', id) + wider);
    expect(answer.get('errorId')).toBe(fate === 'is refused' ? '00705' : undefined);
    if (fate === 'times out') await soon(requester.notifications).toEqual(['reserveTimeout']);
    await requester.change('reserveAbort', id);
    const slice = await sliceOf(id);
    expect([linkOf(slice).bandwidth, slice.run]).toEqual([100e6, term]);
    expect(await requester.states(id)).toBe('ReserveStart Released Created false');
  });

  it('starts a reservation early only once it is committed', async () => {
    const { requester, sliceOf } = await openProvider();
    const end = Date.now() + 6 * HOUR;
    const id = await requester.commit({ ...ACROSS, start: end - HOUR, end });
    await requester.change('reserve', id, criteria({ start: Date.now() - 1000, end, version: 2 }));
    expect((await sliceOf(id)).state).toBe('reserved');
    await requester.change('reserveCommit', id);
    expect(await sliceOf(id)).toMatchObject({ state: 'active', run: { end } });
  });

  it('may not move an end', async () => {
    const { requester } = await openProvider();
    const id = await requester.commit(ACROSS);
    const moved = criteria({ ...ACROSS, to: 'b:edge?vlan=151', version: 2 });
    const failed = await requester.ask('reserve', tag('connectionId', id) + moved);
    expect([failed.get('errorId'), failed.get('text')]).toEqual(['00102', expect.stringContaining('destination')]);
  });
});

describe('the requester is told', () => {
  it('when set-up fails', async () => {
    const { service, requester, sliceOf } = await openProvider();
    let finishTeardown;
    const teardown = new Promise((resolve) => (finishTeardown = resolve));
    const fail = () => Promise.reject(new Error('The line card is out.'));
    control(service, { before: (action) => (action === 'setup' ? fail() : action === 'teardown' && teardown) });
    const id = await requester.commit(ACROSS);
    const slice = await sliceOf(id);
    await requester.change('provision', id);
    await soon(requester.notifications).toEqual(['errorEvent activateFailed']);
    expect(requester.callbacks.at(-1).get('text')).toContain('The line card is out.');

    // The set-up's error must not pass for one of the teardown that follows it.
    const steps = async () => (await service.broker.provisioning.progressOf(await service.broker.get(slice.id))).steps;
    await soon(steps).toContainEqual(expect.objectContaining({ state: 'tearing-down' }));
    expect((await steps()).filter(({ state, error }) => state === 'tearing-down' && error)).toEqual([]);
    finishTeardown();
    await soon(steps).toEqual([]);
    expect(requester.notifications()).toEqual(['errorEvent activateFailed']);
  });

  it('when an end port fails, and when it works again', async () => {
    const { service, requester } = await openProvider();
    control(service);
    await requester.change('provision', await requester.commit(ACROSS));
    await soon(requester.notifications).toHaveLength(1);
    await service.provisioning.markFailed(LOCAL_OPERATOR, { element: 'b:edge' });
    await soon(() => requester.notifications().slice(1)).toEqual([
      'errorEvent dataplaneError',
      'dataPlaneStateChange false',
    ]);
    await service.provisioning.clearFailed(LOCAL_OPERATOR, { element: 'b:edge' });
    await soon(() => requester.notifications().slice(3)).toEqual(['dataPlaneStateChange true']);
  });

  it('when a teardown fails, and that the circuit is still up', async () => {
    const { service, requester } = await openProvider();
    let isStuck = true;
    control(service, { before: (action) => isStuck && action === 'teardown' && Promise.reject(new Error('Busy')) });
    const id = await requester.commit(ACROSS);
    await requester.change('provision', id);
    await soon(requester.notifications).toHaveLength(1);
    await requester.change('release', id);
    await soon(() => requester.notifications().at(-1)).toBe('errorEvent deactivateFailed');
    expect(await requester.states(id)).toBe('ReserveStart Released Created true');
    isStuck = false;
    await soon(() => requester.notifications().at(-1)).toBe('dataPlaneStateChange false');
  });

  it('when an operator closes the slice', async () => {
    const { service, requester, sliceOf } = await openProvider();
    const id = await requester.commit(ACROSS);
    await service.slices.close(LOCAL_OPERATOR, (await sliceOf(id)).id);
    await soon(requester.notifications).toEqual(['errorEvent forcedEnd']);
    expect(await requester.states(id)).toBe('ReserveStart Released Failed false');
  });
});

describe('a query', () => {
  it('gives the same answer at once and by callback', async () => {
    const { service, requester } = await openProvider();
    control(service);
    const id = await requester.commit(ACROSS);
    await requester.change('provision', id);
    await soon(requester.notifications).toHaveLength(1);
    const inside = ({ xml }) => /Confirmed>(.*)<\/\w+:query/s.exec(xml)[1];
    const answers = {};
    for (const query of ['querySummary', 'queryNotification', 'queryResult']) {
      answers[query] = await requester.send(`${query}Sync`, tag('connectionId', id));
      expect(answers[query].name).toBe(`${query}SyncConfirmed`);
      expect(inside(await requester.change(query, id))).toBe(inside(answers[query]));
    }
    expect(['resultId', 'notificationId'].map(answers.querySummary.get)).toEqual(['3', '1']);
    expect(answers.queryResult.all('resultId')).toEqual(['1', '2', '3']);
    expect(answers.queryNotification.get('active')).toBe('true');
    expect((await requester.change('queryRecursive', id)).xml).toMatch(/<children\/>.*>Provisioned</s);
    const range = tag('connectionId', id) + tag('startResultId', 2) + tag('endResultId', 2);
    expect((await requester.send('queryResultSync', range)).xml).toMatch(/^(?!.*provisionC).*reserveCommitConfirmed/s);
  });

  it('filters by global id and by the time of the last change', async () => {
    const { requester } = await openProvider();
    const global = tag('globalReservationId', 'urn:uuid:5fa943ae-32e8-4faa-9080-0bbdc0f405e8');
    const first = (await requester.change('reserve', undefined, global + criteria(ACROSS))).get('connectionId');
    const since = tag('ifModifiedSince', (await requester.summary()).get('lastModified'));
    const second = await requester.commit({ ...ACROSS, to: 'b:edge' });
    const found = async (filter) => (await requester.send('querySummarySync', filter)).all('connectionId');
    expect([await found(''), await found(global), await found(since)]).toEqual([[first, second], [first], [second]]);
  });
});
