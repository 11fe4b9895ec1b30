import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { speedInLabel } from '../../../formats/graphml/speeds.ts';
import { writeGraphml } from '../../../formats/graphml/write.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { describeFile, describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { circuit, routeOf } from './circuits.js';

const substrateOf = async (text) => new Substrate(domainsOf([await describeText(text, 'net.graphml')]));
const ISLES = readFileSync(projectFile('test/readers/samples/topology.graphml'), 'utf8');

/** As networkx writes it. Each edge is `[source, target, attributes]`. */
function graphml(edges, direction = 'undirected') {
  const names = new Set(edges.flatMap(([, , attributes = {}]) => Object.keys(attributes)));
  const data = (attributes = {}) =>
    Object.entries(attributes).map(([key, value]) => `<data key="${key}">${value}</data>`);
  return `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
    ${[...names].map((name) => `<key id="${name}" for="edge" attr.name="${name}"/>`).join('')}<graph edgedefault="${direction}">
    ${[...new Set(edges.flatMap((edge) => edge.slice(0, 2)))].map((id) => `<node id="${id}"/>`).join('')}
    ${edges.map(([a, b, attributes]) => `<edge id="0" source="${a}" target="${b}">${data(attributes).join('')}</edge>`).join('\n')}
    </graph></graphml>`;
}

describe('a GraphML topology', () => {
  it('has a router with an edge port for each node, and a wire with its speed and latency for each edge', async () => {
    const substrate = await substrateOf(ISLES);
    expect(substrate.domains.map(({ name }) => name)).toEqual(['Århus', 'New Haven', 'None-n2', 'None-n3']);
    expect(substrate.wires.map(({ bandwidth }) => bandwidth)).toEqual([10e9, 2488.32e6, undefined, 2e9]);
    // 5,918 km.
    expect(substrate.wires.map(({ latency }) => latency && Math.round(latency))).toEqual([
      30,
      30,
      undefined,
      undefined,
    ]);
    const plan = await circuit(substrate, 'Århus:edge', 'None-n3:edge', '2 Gbit/s');
    expect(routeOf(substrate, plan)).toEqual(['Århus', 'New Haven', 'None-n2', 'None-n3']);
    expect((await circuit(substrate, 'Århus:edge', 'None-n3:edge', '3 Gbit/s')).outcome).toBe('infeasible');
  });

  it('routes by weights, also where they have fractions', async () => {
    const substrate = await substrateOf(
      graphml([
        ['a', 'b', { weight: 0.2 }],
        ['b', 'c', { weight: 0.2 }],
        ['a', 'c', { weight: 0.5 }],
      ]),
    );
    expect(routeOf(substrate, await circuit(substrate, 'a:edge', 'c:edge'))).toEqual(['a', 'b', 'c']);
  });

  it.each([
    ['tiny', [1e-10, 1e-10, 1e-9], 3],
    ['huge', [5123456.5, 1.5, 1e10], 3],
    ['missing, and so 1', [1, 1, undefined], 2],
  ])('routes by weights that are %s', async (_, weights, routers) => {
    const edges = ['ab', 'bc', 'ac'].map((ends, index) => [...ends, weights[index] && { weight: weights[index] }]);
    const substrate = await substrateOf(graphml(edges));
    expect(routeOf(substrate, await circuit(substrate, 'a:edge', 'c:edge'))).toHaveLength(routers);
  });

  it('reads values as Python writes them, and with units', async () => {
    const edges = [
      ['a', 'b', { capacity: 'inf', delay: '500us' }],
      ['b', 'c', { capacity: 'None', delay: '0.01 s' }],
    ];
    const sized = '<node id="a"><data key="cpu">4</data><data key="memory">16 GB</data><data key="gpu">2</data></node>';
    const { wires, pools } = await substrateOf(graphml(edges).replace('<node id="a"/>', sized));
    expect(wires.map(({ bandwidth, latency }) => [bandwidth, latency])).toEqual([
      [undefined, 0.5],
      [undefined, 10],
    ]);
    expect(pools[0].advertised).toMatchObject({
      capacity: { memory: 16_000 },
      components: [{ kind: 'GPU', count: 2 }],
    });
  });

  it('gives every node a name that a request can use', async () => {
    const substrate = await substrateOf(
      graphml([
        ['a', 'A'],
        ['A', 'a-a'],
      ]),
    );
    expect(substrate.domains.map(({ name }) => substrate.findDomain(name))).toEqual(substrate.domains);
  });

  it('keeps a wire that carries no tag useless when it is written and read again', async () => {
    const there = await substrateOf(
      graphml(
        [
          ['a', 'b', { tags: 5 }],
          ['b', 'a', { tags: 6 }],
        ],
        'directed',
      ),
    );
    const back = await substrateOf(writeGraphml(there));
    expect((await circuit(back, 'a:edge', 'b:edge')).outcome).toBe('infeasible');
  });

  it('makes one wire of two opposite directed edges', async () => {
    const edges = [
      ['a', 'b', { bandwidth: '1G', delay: '2ms' }],
      ['b', 'a', { bandwidth: 5e8, delay: 1 }],
      ['b', 'c'],
    ];
    expect((await substrateOf(graphml(edges, 'directed'))).wires).toMatchObject([{ bandwidth: 5e8, latency: 2 }, {}]);
    expect((await substrateOf(graphml(edges))).wires).toHaveLength(3);
  });

  it('leaves out a loop with a warning, and refuses a value that cannot be read', async () => {
    const looped = await describeText(
      graphml([
        ['a', 'a'],
        ['a', 'b'],
      ]),
    );
    expect(new KnowledgeBase().prepare([['net', looped]]).warnings()).toMatchObject([{ code: 'left-out', line: 4 }]);
    await expect(substrateOf(graphml([['a', 'b', { capacity: 'wide' }]]))).rejects.toThrow(
      /:4: capacity must be a number/,
    );
  });

  it.each([
    ['45 Mbps DS-3', 45e6],
    ['OC192/STM64', 9953.28e6],
    ['STM-4x2', 1244.16e6],
    ['1-2.5 Gb/s', 1e9],
    ['300M-1Gb/s', 300e6],
    ['10GE', 10e9],
    ['ANS CO+RE T1', 1.544e6],
    ['Completion 2007-2008', undefined],
    ['TAT-14', undefined],
  ])('reads the label %s as %s bit/s', (label, bits) => expect(speedInLabel(label)).toBe(bits));

  it('is written from any federation, and reads back with its wires and compute', async () => {
    const sample = new Substrate(domainsOf(await describeFolder(projectFile('fixtures/federation'))));
    const again = await substrateOf(writeGraphml(sample));
    const wiresOf = (substrate) =>
      substrate.wires
        .filter(({ domains: [a, b] }) => a !== b)
        .map(({ domains, bandwidth }) => `${domains.map((id) => substrate.findDomain(id).name).sort()} ${bandwidth}`)
        .sort();
    const coresOf = ({ domains }) =>
      Object.fromEntries(
        domains.map(({ name, pools }) => [name, pools.find(({ kind }) => kind === 'vm')?.capacity.cores]),
      );
    expect([wiresOf(again), coresOf(again)]).toEqual([wiresOf(sample), coresOf(sample)]);
  });

  it.each([
    ['GML', 'Creator "yEd"\ngraph [\n  node [ id 0 ]\n]'],
    ['GEXF', '<?xml version="1.0"?>\n<gexf xmlns="http://gexf.net/1.3"><graph/></gexf>'],
    ["Graphviz's DOT", '// lab\ngraph lab {\n a -- b\n}'],
    ['Pajek', '*Vertices 2\n1 "a"\n2 "b"'],
    ["networkx's node-link JSON", '{"directed": false, "nodes": [], "links": []}'],
  ])('is not %s, which is told so by name', async (name, text) => {
    await expect(describeText(text)).rejects.toThrow(`it is ${name}, which is not read. Save it as GraphML`);
  });
});

describeWithShared("the Topology Zoo's graphs", () => {
  it.each([
    ['Abilene', 11, 14],
    ['Geant2012', 40, 61],
    ['Rediris', 19, 32],
    ['Kdl', 754, 899],
  ])(
    '%s has %i routers and %i wires',
    async (name, nodes, edges) => {
      const substrate = new Substrate(
        domainsOf([await describeFile(sharedFile(`corpus/networks/zoo/${name}.graphml`))]),
      );
      expect([substrate.domains.length, substrate.wires.length]).toEqual([nodes, edges]);
      const [a, b] = [substrate.domains[0], substrate.domains.at(-1)].map(({ name }) => `${name}:edge`);
      expect((await circuit(substrate, a, b)).outcome).toBe('embedded');
    },
    60_000,
  );
});
