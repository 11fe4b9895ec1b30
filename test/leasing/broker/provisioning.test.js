import { describe, expect, it } from 'vitest';
import { federation, request } from '../../support/builders.js';
import { circuit, codesOf, HOUR, iri, MINUTE, openWorld, requestFor, T0, twoSites, vm } from '../support/world.js';

const oneTag = { domains: twoSites({ tags: [100, 100] }) };
const tagOf = ({ plan }) => plan.links[0].paths[0][0].out.tag;

async function provisioned(world, wanted = circuit()) {
  const slice = await world.book(wanted);
  const { provisioning } = world.broker;
  const { plane } = provisioning;
  const { claim, revision } = await plane.claim('one', slice.id);
  const read = () => world.broker.get(slice.id);
  const settle = async () => plane.settle(claim, (await plane.claim('one', slice.id)).revision, true).then(read);
  return { slice, id: slice.id, provisioning, plane, claim, revision, read, settle };
}

describe('a slice that a controller has set up', () => {
  it('keeps others off its tag until it is torn down, however long that takes', async () => {
    const world = await openWorld(oneTag);
    const { id, settle } = await provisioned(world);
    expect(await world.broker.close(id)).toMatchObject({ state: 'closed', provisioned: true });
    await world.goTo(48 * HOUR);
    expect(codesOf(await world.ask(circuit()))).toContain('not-now');
    expect(await settle()).toMatchObject({ provisioned: false, residue: [] });
    await world.book(circuit());
  });

  it('delays the reservation that follows it, until an operator gives up on the controller', async () => {
    const world = await openWorld(oneTag);
    const { id, provisioning } = await provisioned(world);
    const next = await world.book(circuit({ start: T0 + HOUR }));
    await world.goTo(HOUR + 30 * MINUTE);
    expect(await world.stateOf(next)).toBe('reserved');
    await provisioning.abandon(id);
    expect(await world.eventsOf(next)).toEqual(['book', 'redeem', 'delay', 'start']);
  });

  it('lets a delayed reservation be put off, which then waits for its new start', async () => {
    const world = await openWorld(oneTag);
    const { id, provisioning } = await provisioned(world);
    const next = await world.book(circuit({ start: T0 + HOUR }));
    await world.goTo(HOUR + 30 * MINUTE);
    await world.modify(next, next.request, { times: { start: T0 + 5 * HOUR, duration: HOUR } });
    await provisioning.abandon(id);
    expect(await world.stateOf(next)).toBe('reserved');
    await world.goTo(5 * HOUR);
    expect(await world.eventsOf(next)).toEqual(['book', 'redeem', 'delay', 'modify', 'start']);
  });

  it('keeps what a modification removed until the controller has seen that revision', async () => {
    const world = await openWorld(oneTag);
    const { slice, plane, claim, revision, settle } = await provisioned(world);
    await world.modify(slice, requestFor([vm('a', 1, 'east')]));
    await plane.settle(claim, revision, true);
    expect((await world.ask(circuit())).outcome).toBe('infeasible');
    expect(await settle()).toMatchObject({ state: 'active', provisioned: true });
    await world.book(circuit());
  });

  it('passes to another controller only when the claim runs out, and shuts out the first', async () => {
    const world = await openWorld();
    const { slice, id, plane, claim } = await provisioned(world);
    await plane.poll('one', { seconds: 60 }, AbortSignal.abort());
    const [a, b] = ['a', 'b'].map((key) => ({ state: 'up', task: { key, step: {}, produces: [], consumes: [] } }));
    await plane.record(claim, { put: [a, b], remove: [] });
    await plane.record(claim, { put: [], remove: ['b'] });
    expect(await plane.claim('two', id)).toBeUndefined();
    await world.goTo(2 * MINUTE);
    expect((await plane.claim('two', id)).records).toEqual([a]);
    await expect(plane.record(claim, { put: [], remove: ['a'] })).rejects.toThrow('taken over');
    expect(await world.eventsOf(slice)).not.toContain('progress');
  });

  it('books the tag that its producer really gave, if that is allowed and free for the whole term', async () => {
    const world = await openWorld({ domains: twoSites({ tags: [100, 102] }) });
    const { slice, plane, claim, read, settle } = await provisioned(world);
    const later = await world.book(circuit({ start: T0 + 30 * MINUTE }));
    const [{ label }] = slice.plan.workflow.steps.flatMap(({ produces }) => produces);
    const retag = (tag) => plane.retag(claim, label, tag);
    const free = [100, 101, 102].find((tag) => tag !== tagOf(slice) && tag !== tagOf(later));
    expect(await retag(999)).toMatchObject([{ code: 'tag-not-allowed' }]);
    expect(await retag(tagOf(later))).toMatchObject([{ code: 'tag-taken' }]);
    expect((await retag(tagOf(slice)).then(read)).revision).toBe(slice.revision);
    expect(tagOf(await retag(free).then(read))).toBe(free);
    expect((await world.ask(circuit({ duration: 2 * HOUR }))).outcome).toBe('infeasible');
    // The tag that it gave up is still its own to take back.
    expect(tagOf(await retag(tagOf(slice)).then(read))).toBe(tagOf(slice));
    await settle();
    expect(tagOf(await world.book(circuit()))).toBe(free);
  });

  it('is repaired away from a failed domain, which new plans avoid until it is cleared', async () => {
    const world = await openWorld();
    const { slice, id, provisioning, read } = await provisioned(world, requestFor([vm('a', 8)]));
    const { domain } = slice.plan.nodes[0];
    expect((await provisioning.markFailed(domain, 'No power.')).repaired).toEqual([id]);
    const { plan } = await read();
    expect([domain, plan.nodes[0].domain].sort()).toEqual([iri('east'), iri('west')]);
    await provisioning.abandon(id);
    const waiting = await world.book(requestFor([vm('a', 8)], [], { bestEffort: true }));
    expect(waiting.state).toBe('queued');
    await provisioning.clearFailed(domain);
    expect(await world.stateOf(waiting)).toBe('active');
  });

  it('fails with its reason', async () => {
    const { plane, claim, revision, read } = await provisioned(await openWorld());
    const reason = { code: 'step-failed', message: 'The switch said no.', element: iri('ab') };
    expect(await plane.fail(claim, revision, reason).then(read)).toMatchObject({ state: 'failed', reasons: [reason] });
  });
});

describe('a slice that no controller has touched', () => {
  it('gives way to its successor on the instant', async () => {
    const { book, goTo, stateOf } = await openWorld(oneTag);
    const [next] = [await book(circuit({ start: T0 + HOUR })), await book(circuit())];
    await goTo(HOUR);
    expect(await stateOf(next)).toBe('active');
  });
});

it('restores a protected circuit without a backup when only one route is left, and says so', async () => {
  const router = { translates: true, edges: [{ tags: '1-99' }] };
  const wires = ['p', 'q', 'r'].flatMap((transit) => [
    ['x', transit],
    [transit, 'y'],
  ]);
  const { book, broker } = await openWorld({
    domains: federation({ x: router, y: router, p: {}, q: {}, r: {} }, wires),
  });
  const ends = { s: { port: 'urn:x#p0' }, t: { port: 'urn:y#p0' } };
  const { id } = await book(request(ends, [[['s', 't'], { backup: 'wires' }]]));
  const failRoute = async () => {
    const [link] = (await broker.get(id)).plan.links;
    return (await broker.provisioning.markFailed(link.paths[0][1].domain, 'Down.')).repaired;
  };
  expect([await failRoute(), await failRoute()]).toEqual([[id], [id]]);
  expect((await broker.get(id)).plan.warnings.map(({ code }) => code)).toEqual(['link-rerouted', 'backup-lost']);
  expect(await failRoute()).toEqual([]);
});

it('keeps the tag at a stitch port of a switch that does not translate, when its backup takes over', async () => {
  const edge = { edges: [{ tags: '1-99' }] };
  const wires = [
    ['x', 'p', '10-19'],
    ['p', 'y', '10-19'],
    ['x', 'q', '15-29'],
    ['q', 'y', '15-29'],
  ];
  const domains = federation(
    { x: edge, y: edge, p: {}, q: {} },
    wires.map(([a, b, tags]) => [a, b, { tags }]),
  );
  const { book, broker } = await openWorld({ domains });
  const slice = await book(
    request({ s: { port: 'urn:x#p0' }, t: { port: 'urn:y#p0' } }, [[['s', 't'], { backup: 'wires' }]]),
  );
  const [[path]] = slice.plan.links.map(({ paths }) => paths);
  expect((await broker.provisioning.markFailed(path[1].domain, 'Down.')).repaired).toEqual([slice.id]);
  expect((await broker.get(slice.id)).plan.links[0].paths[0][0].in).toEqual(path[0].in);
});
