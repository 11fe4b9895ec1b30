import { describe, expect, it } from 'vitest';
import { readDescription } from '../../formats/read-description.ts';
import { kindOf } from '../../reasoner/kind.ts';

const RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"';
const REQUEST = 'http://geni-orca.renci.org/owl/request.owl#';
const read = (content) => readDescription({ name: 'input.txt', content });

describe('telling formats by content', () => {
  it.each([
    ['Turtle', `<urn:r> a <${REQUEST}Reservation> .`],
    ['RDF/XML after a comment', `<!-- <rspec> --><rdf:RDF ${RDF} xmlns="${REQUEST}"><Reservation/></rdf:RDF>`],
    ['RDF/XML with no rdf:RDF', `<Reservation ${RDF} xmlns="${REQUEST}" rdf:about="urn:r"/>`],
    ['JSON-LD', `{"@id": "urn:r", "@type": "${REQUEST}Reservation"}`],
    ['RSpec 3 after a comment', '<!-- <rdf:RDF> --><rspec xmlns="http://www.geni.net/resources/rspec/3"/>'],
    ['RSpec 2', '<rspec xmlns="http://www.protogeni.net/resources/rspec/2" type="request"/>'],
    ['RSpec with no namespace', '<rspec type="request"><node client_id="a"/></rspec>'],
  ])('reads %s', async (_, content) => {
    expect(kindOf((await read(content)).graph)).toBe('request');
  });

  it.each([
    [
      '\n<html lang="en"><body/></html>',
      'input.txt:2: it is XML, but not RDF/XML, RSpec, NML or GraphML: its root is <html>',
    ],
    ['{"nodes": []}', 'input.txt: it is JSON, but neither JSON-LD'],
    ['<rspec xmlns="http://www.protogeni.net/resources/rspec/0.1"/>', 'is not that of RSpec version 2 or 3'],
    ['<rspec type="request">\n<node>\n</rspec>', 'input.txt:3: '],
  ])('refuses %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
