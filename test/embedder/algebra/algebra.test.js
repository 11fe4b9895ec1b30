import { describe, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { add, fits, merge, split, subtract } from '../../../formats/algebra/algebra.ts';
import { countTags } from '../../../model/tags.ts';
import { advertisementGraph } from '../../../reasoner/advertisement-graph.ts';
import { federation, request } from '../../support/builders.js';
import { domainsOf } from '../../support/descriptions.js';

const offer = (graph) => [{ name: 'offer', graph }];
const advertised = (...description) => offer(advertisementGraph(federation(...description)));
const read = (graph) => domainsOf(offer(graph));
const embedOn = (graph, wanted) => embed(new Substrate(read(graph)), wanted);

describe('a translator whose sets do not bind its wires', () => {
  const ads = advertised({ x: { translates: true, edges: [{ tags: '900-901' }, { tags: '900-901' }] } });
  const circuit = (tags) => request({ a: { port: 'urn:x#p0', tags }, b: { port: 'urn:x#p1' } }, [[['a', 'b']]]);
  const take = (graph, tag) => subtract(offer(graph), embedOn(graph, circuit(tag))).graph;

  it('never offers a wire tag or a circuit again once it is subtracted', () => {
    const once = take(ads[0].graph, 5);
    expect([5, 6].map((tag) => embedOn(once, circuit(tag)).outcome)).toEqual(['infeasible', 'embedded']);
    expect(embedOn(take(once, 6), circuit(7)).outcome).toBe('infeasible');
  });

  it('gives each wire tag to just one share', () => {
    const { share, rest } = split(ads, 0.5);
    for (const tag of [5, 900, 901, 4000]) {
      expect([share, rest].map((graph) => embedOn(graph, circuit(tag)).outcome).sort()).toEqual([
        'embedded',
        'infeasible',
      ]);
    }
  });
});

describe('shares', () => {
  const site = (cores, tags, bandwidth) => advertised({ s: { cores, local: '', edges: [{ tags, bandwidth }] } });

  it('get their fraction of each set, also when they are split again', () => {
    const edges = ['100-199', '150-349', '4000-4019'].map((tags) => ({ tags, binds: true }));
    const sizes = (graph) => read(graph)[0].ports.map(({ tags }) => countTags(tags));
    const { share, rest } = split(advertised({ x: { translates: true, edges } }), 0.2);
    expect(sizes(share)).toEqual([20, 40, 4]);
    expect(sizes(split(offer(rest), 0.5).share)).toEqual([40, 80, 8]);
  });

  it('of many different sets stay near their fraction, in few ranges', () => {
    const edges = Array.from({ length: 150 }, (_, n) => ({ tags: `${1 + n * 7}-${2000 + n * 13}`, binds: true }));
    const ads = advertised({ x: { translates: true, edges: [...edges, { tags: '3990-3999', binds: true }] } });
    const whole = read(ads[0].graph)[0].ports;
    for (const [index, { tags }] of read(split(ads, 0.3).share)[0].ports.entries()) {
      expect(Math.abs(countTags(tags) / countTags(whole[index].tags) - 0.3)).toBeLessThan(0.11);
      expect(tags.length / 2).toBeLessThan(30);
    }
  });

  it('round down, without the errors of binary fractions', () => {
    const [{ pools, ports }] = read(split(site(100, '1-9', 7), 0.29).share);
    expect([pools[0].capacity.cores, ports[0].bandwidth]).toEqual([29, 2]);
  });

  it('can be written by hand, subtracted and merged back in either order', () => {
    const [whole, share] = [site(8, '10-19', 100), site(3, '12-13', 40)];
    const rest = offer(subtract(whole, share[0]).graph);
    expect(domainsOf(rest)).toMatchObject([
      { pools: [{ capacity: { cores: 5 } }], ports: [{ tags: [10, 11, 14, 19], bandwidth: 60 }] },
    ]);
    for (const offers of [
      [rest, share],
      [share, rest],
    ])
      expect(read(merge(offers).graph)).toEqual(domainsOf(whole));
    expect(add(rest, site(4, '12-13', 40)[0]).reasons).toMatchObject([{ code: 'not-used', needed: 4, free: 3 }]);
  });

  it('do not fit if they ask for more, and each excess is named', () => {
    expect(fits(site(8, '10-19', 100), site(9, '18-21', undefined)[0]).reasons).toMatchObject([
      { code: 'not-free', element: 'urn:s#vm', needed: 9, free: 8 },
      { code: 'not-free', element: 'urn:s#p0', message: expect.stringContaining('unlimited') },
      { code: 'not-free', element: 'urn:s', needed: '20-21', free: '10-19' },
    ]);
    expect(fits(site(8, '10-19', 100), advertised({ other: { cores: 1 } })[0]).reasons[0].code).toBe('not-advertised');
  });

  it('of different domains merge into a federation that keeps what each has in use', () => {
    const [a, b] = federation({ a: { cores: 4 }, b: { cores: 4 } }, [['a', 'b', { tags: '1-4' }]]);
    const [half, whole] = [split(offer(advertisementGraph([a])), 0.5).share, advertisementGraph([b])];
    expect(read(merge([offer(whole), offer(half)]).graph)).toEqual([...read(half), ...read(whole)]);
  });
});
