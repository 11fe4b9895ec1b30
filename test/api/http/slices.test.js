import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR, readDescription, readManifest } from '../../../api/index.ts';
import { cluster, codesOf, dumbbell, growth } from '../support/documents.js';
import { eventsUntil, openEvents, running } from '../support/running.js';

const HOUR = 3_600_000;
const tagOf = ({ links }) => links[0].paths[0][0].out.tag;

describe('slices', () => {
  it('hold what they book until they are closed', async () => {
    const { call } = await running();
    const { json: dryRun } = await call('POST', '/v1/embed', dumbbell());
    const booked = await Promise.all([1, 2, 3, 4].map(() => call('POST', '/v1/slices', dumbbell())));
    expect(booked.map(({ status }) => status).sort()).toEqual([201, 201, 201, 409]);
    const { json: slice, headers } = booked.find(({ json }) => json.id && tagOf(json) === 100);
    expect(slice).toMatchObject({ ...dryRun, state: 'active', owner: 'local' });
    expect(Date.parse(slice.term.end) - Date.parse(slice.term.start)).toBe(24 * HOUR);
    expect((await call('GET', headers.get('location'))).json).toEqual(slice);
    expect((await call('POST', '/v1/embed', dumbbell())).json.reasons[0].retryable).toBe(true);

    for (const _ of [1, 2]) expect((await call('DELETE', `/v1/slices/${slice.id}`)).json.state).toBe('closed');
    expect(tagOf((await call('POST', '/v1/slices', dumbbell())).json)).toBe(100);
    expect((await call('GET', '/v1/slices/unknown')).status).toBe(404);
  });

  it('are made once for one Idempotency-Key, and not at all for an answer that cannot be given', async () => {
    const { call } = await running();
    const book = (body, headers) => call('POST', '/v1/slices', body, { 'idempotency-key': 'k', ...headers });
    expect((await book(dumbbell(), { accept: 'image/png' })).status).toBe(406);
    const answers = await Promise.all([1, 2, 3].map(() => book(dumbbell())));
    expect(new Set(answers.map(({ status, json }) => `${status} ${json.id}`)).size).toBe(1);
    expect(codesOf((await book(dumbbell({ bandwidth: 5 }))).json)).toEqual(['idempotency-key-reused']);
    expect((await call('GET', '/v1/slices')).json.slices).toHaveLength(1);
  });

  it('give their manifest, with boot scripts expanded and their warnings kept', async () => {
    const { call } = await running();
    const { json: slice } = await call('POST', '/v1/slices', dumbbell({ bootScript: 'echo $sliceID $nobody.IP("x")' }));
    expect(slice.warnings).toHaveLength(1);
    const { text } = await call('GET', `/v1/slices/${slice.id}`, undefined, { accept: 'text/turtle' });
    expect(text).toContain(`echo ${slice.id}`);
    expect(slice).toMatchObject(readManifest(await readDescription({ name: 'manifest', content: text })));
  });

  it('are extended once by calls that share an idempotency key', async () => {
    const { call } = await running();
    const { id, term } = (await call('POST', '/v1/slices', dumbbell())).json;
    const extend = (seconds) =>
      call('POST', `/v1/slices/${id}/renew`, JSON.stringify({ extend: seconds }), { 'idempotency-key': 'once' });
    await extend(3600);
    expect(Date.parse((await extend(3600)).json.term.end) - Date.parse(term.end)).toBe(HOUR);
    expect((await extend(60)).status).toBe(422);
  });

  it('learn of a maintenance window, which can be read where its answer says', async () => {
    const { call } = await running();
    const { id, links } = (await call('POST', '/v1/slices', dumbbell())).json;
    const work = { element: links[0].paths[0][1].domain, end: new Date(Date.now() + HOUR) };
    const { json: window, headers } = await call('POST', '/v1/maintenance', JSON.stringify(work));
    expect((await call('GET', headers.get('location'))).json).toEqual(window);
    expect((await call('GET', `/v1/slices/${id}`)).json.maintenance).toMatchObject([{ id: window.id, effect: 'down' }]);
  });

  it('are tickets on request, which are redeemed and renewed', async () => {
    const { call } = await running();
    const { json: ticket } = await call('POST', '/v1/slices?ticket=true', dumbbell());
    const act = async (action, body) =>
      (await call('POST', `/v1/slices/${ticket.id}/${action}`, JSON.stringify(body))).json;
    expect(ticket).toMatchObject({ state: 'ticketed', redeemBy: expect.any(String) });
    const { state, term } = await act('redeem');
    expect(state).toBe('active');
    const later = (hours) => new Date(Date.parse(term.end) + hours * HOUR).toISOString();
    expect((await act('renew', { extend: 3600 })).term.end).toBe(later(1));
    expect((await act('renew', { end: later(5) })).term.end).toBe(later(5));
    for (const body of [undefined, {}, { end: '2030-01-01T09:00:00' }, { extend: -1 }]) {
      expect((await act('renew', body)).status).toBe(400);
    }
    await call('DELETE', `/v1/slices/${ticket.id}`);
    expect(await act('renew', { extend: 1 })).toMatchObject({ status: 409, reasons: [{ code: 'wrong-state' }] });
    const { events } = (await call('GET', `/v1/slices/${ticket.id}/history`)).json;
    expect(events.map(({ event }) => event)).toEqual(['book', 'redeem', 'start', 'renew', 'renew', 'close']);
  });

  it('take every one of several modifies at once, each once, and none that is refused', async () => {
    const { call } = await running();
    const { json: slice } = await call('POST', '/v1/slices', cluster(2));
    const modify = (body, key) => call('PATCH', `/v1/slices/${slice.id}`, body, key && { 'idempotency-key': key });
    const answers = await Promise.all(['a', 'b', 'c', 'a'].map((key) => modify(growth(1), key)));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    const { json: grown } = await call('GET', `/v1/slices/${slice.id}`);
    expect(grown.nodes).toHaveLength(5);
    expect(grown.nodes.slice(0, 2)).toEqual(slice.nodes);
    expect((await modify(growth(5000))).status).toBe(409);
    expect((await modify(dumbbell())).status).toBe(422);
    expect((await call('GET', `/v1/slices/${slice.id}`)).json).toEqual(grown);
  });

  it('are listed in pages', async () => {
    const { call } = await running();
    const ids = [];
    for (const _ of Array(5)) ids.push((await call('POST', '/v1/slices', cluster(1))).json.id);
    await call('DELETE', `/v1/slices/${ids[2]}`);
    const pages = [];
    for (let path = '/v1/slices?limit=2&live=true'; path; ) {
      const { json, headers } = await call('GET', path);
      pages.push(json.slices.map(({ id }) => id));
      path = /<(.*)>; rel="next"/.exec(headers.get('link'))?.[1];
    }
    expect(pages).toEqual([ids.slice(0, 2), ids.slice(3)]);
    expect((await call('GET', '/v1/slices?state=closed')).json.slices.map(({ id }) => id)).toEqual([ids[2]]);
    expect((await call('GET', '/v1/slices?limit=0')).status).toBe(400);
  });

  it('stay within a quota', async () => {
    const { call } = await running();
    expect((await call('PUT', '/v1/quotas/*', '{"cores": 3}')).status).toBe(200);
    expect((await call('PUT', '/v1/quotas/*', '{"coers": 3}')).status).toBe(400);
    expect(codesOf((await call('POST', '/v1/slices', cluster(4))).json)).toEqual(['quota-exceeded']);
    await call('DELETE', '/v1/quotas/*');
    expect((await call('POST', '/v1/slices', cluster(4))).status).toBe(201);
  });
});

describe('GET /v1/events', () => {
  const isClose = ({ event }) => event === 'close';

  it('streams events from now on, resumes after Last-Event-ID, and ends with the server', async () => {
    const { call, url, close } = await running();
    await call('POST', '/v1/slices', cluster(1));
    const [live, idle] = [await openEvents(`${url}/v1/events`), await openEvents(`${url}/v1/events`)];
    const { json: slice } = await call('POST', '/v1/slices', cluster(1));
    await call('DELETE', `/v1/slices/${slice.id}`);
    const { events } = (await call('GET', `/v1/slices/${slice.id}/history`)).json;
    expect(await eventsUntil(live, isClose)).toEqual(events);
    const resumed = await openEvents(`${url}/v1/events`, { 'last-event-id': events[0].seq });
    expect(await eventsUntil(resumed, isClose)).toEqual(events.slice(1));
    await close();
    expect(await eventsUntil(idle, () => false)).toEqual(events);
  });

  it("carries only the caller's slices, and nothing once the token is revoked", async () => {
    const { caller, url, service } = await running();
    const [mine, theirs] = [await caller('first', 'user'), await caller('second', 'user')];
    const open = (query) => openEvents(`${url}/v1/events${query}`, { authorization: `Bearer ${mine.token}` });
    await theirs('POST', '/v1/slices', cluster(1));
    const { json: slice } = await mine('POST', '/v1/slices', cluster(1));
    await mine('DELETE', `/v1/slices/${slice.id}`);
    const seen = await eventsUntil(await open('?after=0'), isClose);
    expect(new Set(seen.map((event) => event.slice))).toEqual(new Set([slice.id]));

    const stream = await open('');
    await service.access.revoke(mine.id);
    await service.slices.book({ name: 'first', role: 'user' }, { name: 'request', content: cluster(1) });
    expect(await eventsUntil(stream, () => true)).toEqual([]);
  });
});

describe('the slices of the library', () => {
  it('are listed with no options, and renewed until a date', async () => {
    const { slices } = (await running()).service;
    const { id, run } = await slices.book(LOCAL_OPERATOR, { name: 'dumbbell', content: dumbbell() });
    await slices.renew(LOCAL_OPERATOR, id, new Date(run.end + HOUR));
    await expect(slices.renew(LOCAL_OPERATOR, id, 'tomorrow')).rejects.toMatchObject({ code: 'bad-request' });
    expect((await slices.list(LOCAL_OPERATOR)).slices).toMatchObject([{ id, run: { end: run.end + HOUR } }]);
  });
});
