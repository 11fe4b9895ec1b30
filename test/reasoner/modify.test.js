import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { localName } from '../../model/names.ts';
import { applyModify } from '../../reasoner/modify/apply-modify.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { brief, json } from './support/documents.js';

const R = 'selvedge:/request#';
const BASE = {
  id: '#r',
  image: 'https://images.example/a.xml',
  nodes: [
    { id: '#a', size: 'XOSmall' },
    { id: '#b', dependsOn: '#a' },
    { id: '#g', count: 3 },
  ],
  links: [
    { id: '#ab', bandwidth: 5, connects: [{ node: '#a', address: '10.1.0.1/24' }, '#b'] },
    { id: '#lan', connects: ['#a', { node: '#b', address: '10.0.0.100/24' }, { node: '#g', address: '10.0.0.10/24' }] },
    { id: '#out', connects: ['#a', { port: 'urn:x:p', tags: 7 }] },
  ],
  sets: { id: '#set', type: 'Apart', elements: ['#a', '#b'] },
};
const PARTS = new Map([
  ['urn:part:1', `${R}ab`],
  ['urn:part:2', `${R}lan`],
]);

async function modify(...changes) {
  let result = readRequest(await json(BASE));
  for (const change of changes) {
    const applied = applyModify(result.graph, await json({ id: '#m', type: 'Modify', ...change }), PARTS);
    result = applied.outcome === 'applied' ? readRequest({ name: 'slice', graph: applied.graph }) : applied;
  }
  return result;
}

const shapeOf = ({ nodes, stitchPorts, links }) =>
  [
    ...nodes.map(({ id, group }) => localName(id) + (group ? `[${group.members}]` : '')),
    ...stitchPorts.map(({ id }) => localName(id)),
    ...links.map(({ id, ends }) => `${localName(id)}(${ends.map(({ element }) => localName(element))})`),
  ].join(' ');
const grow = (increaseBy) => ({ changes: { subject: '#g', increaseBy } });

describe('applyModify', () => {
  it.each([
    [{ remove: '#a' }, 'b g[0,1,2] lan(b,g)'],
    [{ remove: ['#out', '#ab'] }, 'a b g[0,1,2] lan(a,b,g)'],
    [{ remove: ['#g/0', '#g/1', '#g/2', '#out-port'] }, 'a b ab(a,b) lan(a,b)'],
    [{ remove: ['#lan-b', '#out', 'urn:part:1'] }, 'a b g[0,1,2] lan(a,g)'],
    [{ remove: ['#a', 'urn:part:2'] }, 'b g[0,1,2] lan(b,g)'],
    [{ remove: ['http://elsewhere.example/#a', 'http://elsewhere.example/#g/1'] }, 'b g[0,2] lan(b,g)'],
    [{ remove: '#a', changes: { subject: '#g', decreaseBy: 2 } }, 'b g[0] lan(b,g)'],
    [
      { remove: '#a', nodes: { id: '#c', cores: 2 }, extend: { id: '#ab', connects: '#c' } },
      'b c g[0,1,2] ab(b,c) lan(b,g)',
    ],
    [
      { remove: '#a', nodes: { id: '#a', size: 'XOLarge' }, links: { connects: ['#a', '#b'] } },
      'a b g[0,1,2] lan(b,g) link0(a,b)',
    ],
    [
      { remove: ['#a', '#b'], links: { id: '#in', connects: ['#g', { port: 'urn:x:p', tags: 7 }] } },
      'g[0,1,2] in-port in(g,in-port) lan(g)',
    ],
  ])('applies %j', async (change, shape) => {
    const { request, reasons, warnings } = await modify(change);
    expect([reasons, warnings]).toEqual([undefined, []]);
    expect(shapeOf(request)).toBe(shape);
  });

  it.each([
    [{}, 'empty-modify m'],
    [{ type: 'Request' }, 'not-a-modify m'],
    [{ remove: '#nobody' }, 'not-in-slice nobody'],
    [{ remove: '#g/3' }, 'not-in-slice g/3'],
    [{ extend: { id: '#nobody', dependsOn: '#a' } }, 'not-in-slice nobody'],
    [{ nodes: { id: '#a' } }, 'already-in-slice a'],
    [{ extend: { id: '#ab', bandwidth: 6 } }, 'cannot-change ab'],
    [{ extend: { id: '#b', domain: 'east' } }, 'cannot-change b'],
    [{ preemptible: true, ...grow(1) }, 'cannot-change m'],
    [{ changes: { subject: '#a', cores: 4 } }, 'cannot-change a'],
    [{ changes: { subject: '#nobody', bandwidth: 4 } }, 'not-in-slice nobody'],
    [
      {
        changes: [
          { subject: '#ab', bandwidth: 4 },
          { subject: '#ab', bandwidth: 5 },
        ],
      },
      'bad-change ab',
    ],
    [{ changes: { id: '#c', bandwidth: 4 } }, 'bad-change c'],
    [{ changes: { subject: '#a', increaseBy: 1 } }, 'bad-change a'],
    [{ changes: { subject: '#g', decreaseBy: 4 } }, 'bad-change g'],
    [{ changes: { id: '#c', subject: '#g' } }, 'bad-change c'],
    [grow(0), 'bad-change g'],
    [grow(300), 'address-overflow lan-g'],
    [grow(1e12), 'too-many-nodes g'],
    [{ extend: { id: '#a', dependsOn: '#b' } }, 'dependency-cycle a'],
    [
      { nodes: { id: '#c', cores: 1 }, extend: { id: '#lan', connects: { node: '#c', address: '10.0.0.11/24' } } },
      'duplicate-address lan-g',
    ],
  ])('refuses %j', async (change, fault) => {
    expect(brief((await modify(change)).reasons)).toEqual([fault]);
  });

  it('leaves no trace of what was added and removed again', async () => {
    const triples = ({ graph }) =>
      new Set(graph.map(({ subject, predicate, object }) => `${subject.id} ${predicate.id} ${object.id}`));
    const added = {
      image: { url: 'https://images.example/b.xml' },
      nodes: { id: '#c', bootScript: 'secret' },
      links: [
        { id: '#k', connects: [{ node: '#c', address: '10.2.0.1/24' }, '#a'] },
        { id: '#j', connects: ['#c', { port: 'urn:x:q', tags: 8 }] },
      ],
    };
    expect((await modify(added)).request.nodes[2].image.url).toBe('https://images.example/b.xml');
    expect(triples(await modify(added, { remove: '#c' }))).toEqual(triples(await modify()));
  });

  it('never gives out a member number twice', async () => {
    const property = fc.asyncProperty(fc.array(fc.integer({ min: -3, max: 2 }), { maxLength: 6 }), async (steps) => {
      let members = [0, 1, 2];
      let next = 3;
      const changes = steps.map((step) => {
        if (step < 0 && members.length > 1) {
          const leaving = members.at(step % members.length);
          members = members.filter((n) => n !== leaving);
          return { remove: `#g/${leaving}` };
        }
        const count = Math.max(1, step);
        members.push(...Array.from({ length: count }, () => next++));
        return grow(count);
      });
      expect((await modify(...changes)).request.nodes[2].group.members).toEqual(members);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});
