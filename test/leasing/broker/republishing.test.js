import { describe, expect, it } from 'vitest';
import { federation, request } from '../../support/builders.js';
import { codesOf, HOUR, openWorld, T0 } from '../support/world.js';

const term = { duration: HOUR };
const circuit = (from, to, tags, constraints) =>
  request({ a: { port: from, tags }, b: { port: to, tags } }, [[['a', 'b'], constraints]], { term });

describe('after a provider changes whether it translates', () => {
  const edge = { tags: '100-101', binds: true };
  const exchange = (translates) => federation({ x: { translates, edges: [edge, edge, edge, edge] } });
  const first = circuit('urn:x#p0', 'urn:x#p1', 100);

  it.each([true, false])('no tag is given twice, where translates was %s', async (translates) => {
    const { book, ask, advertise } = await openWorld({ domains: exchange(translates) });
    await book(first);
    expect(await advertise(exchange(!translates))).toEqual([]);
    expect((await ask(first)).outcome).toBe('infeasible');
    const other = await book(circuit('urn:x#p0', 'urn:x#p1'));
    expect(other.plan.links[0].paths[0][0]).toMatchObject({ in: { tag: 101 }, out: { tag: 101 } });
  });

  it('slices that now share a tag in one switch are both marked', async () => {
    const { book, advertise } = await openWorld({ domains: exchange(true) });
    await book(first);
    await book(circuit('urn:x#p2', 'urn:x#p3', 100));
    expect((await advertise(exchange(false))).map(codesOf)).toEqual([['overcommitted'], ['overcommitted']]);
    expect(await advertise(exchange(true))).toEqual([]);
  });

  it('a slice that relies on translation is marked', async () => {
    const { book, advertise } = await openWorld({ domains: exchange(true) });
    await book(
      request({ a: { port: 'urn:x#p0', tags: 100 }, b: { port: 'urn:x#p1', tags: 101 } }, [[['a', 'b']]], { term }),
    );
    expect((await advertise(exchange(false))).map(codesOf)).toEqual([['no-longer-advertised']]);
  });
});

describe('a link that is asked for again with a backup', () => {
  const ends = { east: { translates: true, edges: [{}] }, west: { translates: true, edges: [{}] } };
  const [plain, guarded] = [{}, { backup: 'wires' }].map((wish) => circuit('urn:east#p0', 'urn:west#p0', 5, wish));

  it('gets one, and gives it up when it no longer asks', async () => {
    const { book, modify } = await openWorld({
      domains: federation(ends, [
        ['east', 'west'],
        ['east', 'west'],
      ]),
    });
    const slice = await book(plain);
    expect((await modify(slice, guarded)).plan.links[0].backup).toHaveLength(2);
    expect((await modify(slice, plain)).plan.links[0].backup).toBeUndefined();
  });

  it('is refused where there is none', async () => {
    const { book, modify } = await openWorld({ domains: federation(ends, [['east', 'west']]) });
    expect((await modify(await book(plain), guarded)).outcome).toBe('infeasible');
  });
});

it('a slice over ports that name each other by URN can be renewed', async () => {
  const urn = (id) => `urn:publicid:IDN+example.net+interface+${id.replace(/\W/g, '')}`;
  const domains = federation({ east: { edges: [{}] }, west: { edges: [{}] } }, [['east', 'west']]).map((domain) => ({
    ...domain,
    ports: domain.ports.map((port) => ({ ...port, aliases: [urn(port.id)], linkTo: port.linkTo.map(urn) })),
  }));
  const { book, broker, advertise } = await openWorld({ domains });
  const { id } = await book(circuit('urn:east#p0', 'urn:west#p0'));
  expect((await broker.renew(id, { end: T0 + 2 * HOUR })).run.end).toBe(T0 + 2 * HOUR);
  expect(await advertise(domains)).toEqual([]);
});
