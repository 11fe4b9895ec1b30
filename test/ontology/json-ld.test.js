import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import jsonld from 'jsonld';
import { DataFactory } from 'n3';
import { describe, expect, it } from 'vitest';
import { writeJsonLd } from '../../ontology/json-ld/write.ts';
import { readRdf } from '../../ontology/read.ts';
import { iri, term } from '../../ontology/terms.ts';
import { readText } from '../../ontology/text.ts';
import { writeNTriples } from '../../ontology/write.ts';
import { projectFile } from '../support/requirements.js';

const { literal, namedNode, quad } = DataFactory;
const read = (content) => readRdf(readText({ name: 'in.json', content }));
const short = (body) => `{\n"@context": "urn:selvedge:context",\n${body}\n}`;
const N_QUADS = 'application/n-quads';

describe('JSON-LD', () => {
  it('gives the triples that the reference processor gives', async () => {
    const bundled = JSON.parse(readFileSync(projectFile('ontology/context.jsonld'), 'utf8'))['@context'];
    const document = {
      ...JSON.parse(readFileSync(projectFile('fixtures/requests/cluster.jsonld'), 'utf8')),
      '@context': [
        bundled,
        {
          '@base': 'http://example.org/r',
          usedBy: { '@reverse': 'sv:via' },
          order: { '@id': 'sv:order', '@container': '@list' },
        },
      ],
      usedBy: { id: '_:x', name: { '@value': 'chat', '@language': 'fr' } },
      order: [1, 'two', { id: '_:x' }],
      '@included': { id: '#more', name: 'more' },
    };
    const ours = writeNTriples((await read(JSON.stringify(document))).graph);
    expect(await jsonld.canonize(ours, { inputFormat: N_QUADS, format: N_QUADS })).toBe(
      await jsonld.canonize(document, { format: N_QUADS }),
    );
  });

  it('reads back what it writes', async () => {
    const resource = fc
      .constantFrom(
        'http://example.org/a',
        'urn:x:b',
        'geo:48,16',
        iri('geo:lat'),
        iri('domain:VLAN'),
        'selvedge:/request#',
      )
      .map(namedNode);
    const text = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('1', '007', '1.0', 'true', '-0', '9007199254740993'),
    );
    const value = fc.tuple(
      text,
      fc.constantFrom(undefined, 'en', ...['integer', 'boolean', 'double', 'float'].map((type) => term(`xsd:${type}`))),
    );
    const triple = fc.tuple(
      resource,
      fc.constantFrom(term('rdf:type'), term('layer:bandwidth'), term('geo:lat'), namedNode('http://example.org/p')),
      fc.oneof(
        resource,
        value.map(([written, type]) => literal(written, type)),
      ),
    );
    const lines = (graph) => writeNTriples(graph).split('\n').sort();
    const property = fc.asyncProperty(
      fc.array(
        triple
          .filter(([, property, object]) => !(property.equals(term('rdf:type')) && object.id.startsWith('geo:')))
          .map((terms) => quad(...terms)),
        { minLength: 1 },
      ),
      async (graph) => {
        expect(lines((await read(writeJsonLd(graph))).graph)).toEqual(lines(graph));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('allows comments and trailing commas, and knows the line of each id', async () => {
    const { graph, lines } = await read(short('// one node\n"nodes": [\n{ "id": "#a", "cores": 2, },\n],'));
    expect([graph.length, lines.get('selvedge:/request#a')]).toEqual([2, 5]);
  });

  it.each([
    [
      short('"id": "#r",\n"bandwith": 5'),
      'in.json:4: "bandwith" is not a key or type of the document\'s context; did you mean "bandwidth"?',
    ],
    [
      short('"type": "Requets"'),
      'in.json:3: "Requets" is not a key or type of the document\'s context; did you mean "Request"?',
    ],
    [short('"id": "#r",\n"storage": 5'), 'in.json:4: "storage" is not a key'],
    [short('"id": "#r",\n"domain:hasService": 5'), 'in.json:4: "domain:hasService" is not a key'],
    [short('"id": "#r",\n"__proto__": {}'), 'in.json:4: the key "__proto__"'],
    [short('"cores": 1,\n"cores": 2'), 'in.json:4: the key "cores" is given twice'],
    [short('"cores": 1\n"disk": 2'), 'in.json:4: it is not JSON: comma expected'],
    [
      short('"nodes": { "@context": { "@base": null }, "id": "node", "cores": 1 }'),
      'in.json:3: "node" cannot be an id',
    ],
    [short('"cores": 1').slice(0, -1), 'it is not JSON: close brace expected'],
    [
      '{ "@context": "http://example.org/context", "@id": "urn:x:a" }',
      'in.json:1: the context <http://example.org/context> is never fetched',
    ],
    ['{ "@context": { "@version": 1.1, "@import": "http://example.org/context" } }', 'is never fetched'],
    [short(`"nodes": ${'['.repeat(100_000)}`), 'nests more than 200 deep'],
  ])('refuses bad input: %#', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
