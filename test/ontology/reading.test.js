import fc from 'fast-check';
import { DataFactory } from 'n3';
import { describe, expect, it } from 'vitest';
import { readRdf } from '../../ontology/read.ts';
import { MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, readText } from '../../ontology/text.ts';
import { writeNTriples, writeRdf } from '../../ontology/write.ts';
import { parseXml } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';

const { namedNode, literal, quad } = DataFactory;
const read = async (content) => readRdf(readText({ name: 'file', content }));
const valuesOf = async (content) => (await read(content)).graph.map(({ object }) => object.value);
const rdfXml = (
  body,
  prolog = '',
) => `${prolog}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:x#">
<rdf:Description rdf:about="urn:x#a">
${body}
</rdf:Description>
</rdf:RDF>`;

describe('every syntax', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a é😀<>&"\'\\\n\r\t]#') });
  const object = fc.oneof(
    text.map((value) => literal(value)),
    text.map((value) => literal(value, 'fr')),
    fc.constant(literal('1009.0', namedNode('http://www.w3.org/2001/XMLSchema#float'))),
    fc.constant(namedNode('http://example.org/a+b#c//d%2F')),
  );
  const triple = fc.tuple(
    fc.constantFrom('urn:x#a', 'file:/b#'),
    fc.constantFrom('urn:x#p', 'http://example.org/q-1'),
    object,
  );
  const lines = (graph) => [...new Set(writeNTriples(graph).split('\n'))].sort();

  it.each(['turtle', 'ntriples', 'rdfxml', 'jsonld'])('%s reads back what was written', async (format) => {
    const property = fc.asyncProperty(fc.array(triple, { minLength: 1 }), async (triples) => {
      const graph = triples.map(([subject, predicate, value]) => quad(namedNode(subject), namedNode(predicate), value));
      expect(lines((await read(await writeRdf(graph, format))).graph)).toEqual(lines(graph));
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('a file as people save it', () => {
  const declared = (encoding) => rdfXml('<p>café</p>', `<?xml version="1.0" encoding="${encoding}"?>\r\n`);

  it.each([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${declared('UTF-8')}`)],
    ['UTF-16', Buffer.from(`\uFEFF${declared('UTF-16')}`, 'utf16le')],
    ['Latin-1 as declared', Buffer.from(declared('ISO-8859-1'), 'latin1')],
    ['blank lines first', `\n\n${declared('UTF-8')}`],
    ['text around CDATA and comments', rdfXml('<p>c<![CDATA[a]]>f<!-- x -->é</p>')],
    [
      'entities within entities',
      rdfXml('<p>&b;</p>', '<!DOCTYPE rdf:RDF [<!ENTITY a "f&#233;"><!ENTITY b \'ca&a;\'>]>'),
    ],
    ['Turtle with a mark', Buffer.from('\uFEFF<#a> <urn:x#p> "café" .\r\n')],
  ])('%s', async (_, content) => {
    expect(await valuesOf(content)).toEqual(['café']);
  });
});

describe('a broken file', () => {
  it('is never half a graph, wherever XML is cut off', async () => {
    const whole = rdfXml('<p>one</p>\n<q>two</q>');
    for (let length = 0; length < whole.length; length++) {
      await expect(read(whole.slice(0, length))).rejects.toMatchObject({ name: 'UnreadableError', file: 'file' });
    }
  });

  it.each([
    [rdfXml('<p>one</q>'), 3],
    [`\n\n${rdfXml('<p>&missing;</p>')}`, 5],
    ['<urn:a> <urn:p> 1 .\n<urn:a> <urn:p> "cut', 2],
    ['<urn:a> <urn:p> 1 .\n\n<urn:a> nope:p 2 .', 3],
  ])('names the line of %j', async (content, line) => {
    await expect(read(content)).rejects.toMatchObject({ line, message: expect.stringMatching(`^file:${line}: `) });
  });

  it('is refused if its bytes are not the text that it says', async () => {
    await expect(read(Buffer.from('<urn:a> <urn:p> "café" .', 'latin1'))).rejects.toThrow('save it as UTF-8');
  });

  it('fetches no external entity', async () => {
    const prolog = `<!DOCTYPE rdf:RDF [<!ENTITY file SYSTEM "${import.meta.url}">]>`;
    await expect(read(rdfXml('<p>&file;</p>', prolog))).rejects.toThrow('undefined entity');
  });

  it('is refused past the limit on size, which is lower for JSON', async () => {
    const padded = (text) => text.padEnd(MAX_DOCUMENT_BYTES + 1);
    expect((await read(padded('<urn:a> <urn:p> 1 .'))).graph).toHaveLength(1);
    await expect(read(padded('{}'))).rejects.toMatchObject({ code: 'too-large' });
    await expect(read(new Uint8Array(MAX_FILE_BYTES + 1))).rejects.toThrow('larger than 256 MiB');
  });

  it('is refused past the limits on the length of an IRI and the number of elements', async () => {
    const tooLarge = expect.objectContaining({ code: 'too-large' });
    await expect(read(`@prefix z: <urn:${'z'.repeat(8192)}> . z:a z:b z:c .`)).rejects.toEqual(tooLarge);
    expect(() => parseXml({ name: 'file', text: `<r>${'<a/>'.repeat(2_000_000)}</r>` })).toThrow(tooLarge);
  });

  it('is refused past the limits on expansion and nesting', async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join('');
    await expect(read(rdfXml('<p>&e12;</p>', `<!DOCTYPE r [<!ENTITY e0 "ha">${levels}]>`))).rejects.toMatchObject({
      code: 'too-large',
    });
    await expect(read(rdfXml('<p rdf:parseType="Resource">'.repeat(300)))).rejects.toThrow('nest more than 200');
  });
});

it("notes the line of each subject's first statement", async () => {
  expect((await read('\n<urn:x#a> <urn:p> 1 .\n\n<urn:x#b> <urn:p> 2 ;\n <urn:q> 3 .')).lines).toEqual(
    new Map([
      ['urn:x#a', 2],
      ['urn:x#b', 4],
    ]),
  );
  expect((await read(rdfXml('<p>one</p>'))).lines.get('urn:x#a')).toBe(3);
});

it('writes XML with the namespaces that moved elements need, and no prefixes on elements', () => {
  const root = parseXml({
    name: 'file',
    text: '<a:r xmlns:a="urn:a" xmlns:b="urn:b"><b:c b:k="1&#10;2">x &amp; y</b:c><d/></a:r>',
  });
  expect(writeXml(root, { fragment: true })).toBe(
    '<r xmlns="urn:a"><c xmlns="urn:b" xmlns:ns0="urn:b" ns0:k="1&#10;2">x &amp; y</c><d xmlns=""/></r>',
  );
});
