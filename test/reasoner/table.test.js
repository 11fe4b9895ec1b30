import fc from 'fast-check';
import { DataFactory } from 'n3';
import { expect, it } from 'vitest';
import { FactStore } from '../../reasoner/sparql/fact-store.ts';
import { factsOf } from '../../reasoner/sparql/facts.ts';

const { literal, namedNode, quad } = DataFactory;
const select = (graph, query) => FactStore.over([factsOf({ name: 'test', graph })], (store) => store.select(query));

it('gives back any name and any text as they went in', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'\t\n\r\\"<>@^ tn1é😀\0') });
  const property = fc.property(awkward, awkward, (name, text) => {
    const graph = [quad(namedNode(`urn:x:${name}`), namedNode('urn:x:says'), literal(text))];
    expect(select(graph, 'SELECT * { ?id ?says ?text }')).toEqual([{ id: `urn:x:${name}`, says: 'urn:x:says', text }]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('gives the text of each kind of value, and tells an empty one from none', () => {
  const query = 'SELECT * { VALUES ?value { -1.5 7 true "hi"@en "x"^^<urn:x:type> "" UNDEF } }';
  expect(select([], query).map(({ value }) => value)).toEqual(['-1.5', '7', 'true', 'hi', 'x', '', undefined]);
});
