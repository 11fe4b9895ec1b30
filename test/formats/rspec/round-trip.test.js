import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { writeRspec } from '../../../formats/rspec/write.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { advertisement, link, node, OURS, path, port, rspec } from '../../support/rspec/documents.js';
import { find, meaning, parse, textIn } from '../../support/rspec/inspect.js';
import { read, roundTrip } from '../../support/rspec/pipeline.js';

const REQUEST = rspec(`
  <node client_id="a" component_manager_id="urn:publicid:IDN+exogeni.net:rcivmsite+authority+cm">
    <sliver_type name="xo.small"><disk_image name="http://example.org/old.xml" os="Linux"/></sliver_type>
    <services><execute shell="sh" command="date"/></services>
    <interface client_id="a:0"><ip address="10.0.0.1" netmask="255.255.255.0" type="ipv4"/></interface>
    <colour xmlns="urn:example">red</colour>
  </node>
  ${node('b')}
  ${link('ab', ['a:0', 'b:0'], { capacity: '20Mbps' })}
  ${path('ab', [['first', port('x.example', '1'), '105', '100-110']])}`);

const edited = async (content, from, to) =>
  parse(await roundTrip(content, 'turtle', (text) => text.replaceAll(from, to)));
const attributeOf = (local, name) => (root) => find(root, local)[0]?.attributes[name];

describe('editing the graph of an RSpec', () => {
  it.each([
    ['exogeni:XOSmall', 'exogeni:XOLarge', attributeOf('sliver_type', 'name'), 'XOLarge'],
    [
      'rcivmsite.rdf#rcivmsite',
      'bbnvmsite.rdf#bbnvmsite',
      attributeOf('node', 'component_manager_id'),
      'urn:publicid:IDN+exogeni.net:bbnvmsite+authority+am',
    ],
    ['old.xml', 'new.xml', attributeOf('disk_image', 'name'), 'http://example.org/new.xml'],
    ['"10.0.0.1"', '"10.0.0.9"', attributeOf('ip', 'address'), '10.0.0.9'],
    ['20000000', '5000000', attributeOf('property', 'capacity'), '5000'],
    ['request#a>', 'request#new+name>', attributeOf('node', 'client_id'), 'new name'],
    ['sv:tags "105"', 'sv:tags "107"', (root) => textIn(root, 'suggestedVLANRange'), '107'],
    [
      "'date'",
      "'uptime'",
      (root) => [find(root, 'execute'), textIn(root, 'services_post_boot_script')],
      [[], "#!/bin/bash\n'sh' -c 'uptime'\n"],
    ],
  ])('changes the request: %s to %s', async (from, to, look, expected) => {
    const root = await edited(REQUEST, from, to);
    expect(look(root)).toEqual(expected);
    expect(textIn(root, 'colour')).toBe('red');
  });

  it.each([
    ['label_ID 110', 'label_ID 120', 'vlanRangeAvailability', '100-120'],
    ['1000000000', '2000000000', 'capacity', '2000000'],
    ['interface+far>', 'interface+other>', 'remoteLinkId', port('b.example', 'other')],
    ['layer:switchingCapability', 'layer:swappingCapability', 'vlanTranslation', 'true'],
    ['isLabelProducer true', 'isLabelProducer false', 'capability', 'consumer'],
  ])('changes the advertisement: %s to %s', async (from, to, local, expected) => {
    const content = advertisement('a.example', { 1: [port('b.example', 'far'), '100-110'] });
    expect(textIn(await edited(content, from, to), local)).toBe(expected);
  });

  it('leaves no XML in the graph when NDL-OWL has a term for everything', async () => {
    const both = '<property source_id="b:0" dest_id="a:0" capacity="500"/>';
    const nodes = ['a', 'b'].map((name) => node(name, { at: 'exogeni.net:rcivmsite', type: 'XOSmall' }));
    const { graph } = await read(rspec(nodes.join('') + link('ab', ['a:0', 'b:0'], { capacity: '500', inside: both })));
    expect(graph.filter(({ object }) => object.value.includes('<'))).toEqual([]);
  });
});

describe('any well-formed RSpec, however wrong', () => {
  const escaped = (text) => text.replace(/[&<"\n]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const text = fc.constantFrom(
    'a',
    'b',
    'a b',
    'a+b',
    'a/ip',
    'a~2',
    'é#%',
    '"<x>"',
    ' 7 ',
    '007',
    '1G',
    'xo.small',
    'true',
    'line\nbreak',
    port('exogeni.net:x', 'a:b/c'),
    port('x.example', '[*]'),
    'urn:publicid:IDN+x+authority+cm',
  );
  const tag = (name, required, optional, children = []) =>
    fc
      .tuple(
        fc.record(Object.fromEntries([...required, ...optional].map((key) => [key, text])), { requiredKeys: required }),
        fc.array(
          fc.oneof(fc.constant('<x:other xmlns:x="urn:example" x:a="1">mixed <x:b/> text</x:other>'), ...children),
          { maxLength: 4 },
        ),
      )
      .map(
        ([attributes, inner]) =>
          `<${name}${Object.entries(attributes)
            .map(([key, value]) => ` ${key}="${escaped(value)}"`)
            .join('')}>${inner.join('')}</${name}>`,
      );
  const documentOf = (type, key) => {
    const nodes = tag(
      'node',
      [key],
      ['component_manager_id', 'component_name', 'exclusive'],
      [
        tag('sliver_type', ['name'], [], [tag('disk_image', ['name'], ['version', 'url'])]),
        tag(
          'services',
          [],
          [],
          [tag('execute', ['shell', 'command'], []), tag('login', ['authentication'], ['hostname', 'port'])],
        ),
        tag('location', ['country'], ['latitude', 'longitude']),
        tag('interface', [key], ['mac_address'], [tag('ip', ['address'], ['netmask'])]),
      ],
    );
    const links = tag(
      'link',
      [key],
      ['vlantag'],
      [tag('interface_ref', [key], ['sliver_id']), tag('property', ['source_id', 'dest_id'], ['capacity', 'latency'])],
    );
    return fc.array(fc.oneof(nodes, links), { maxLength: 5 }).map((parts) => rspec(parts.join(''), type));
  };

  it.each([
    ['request', 'client_id'],
    ['manifest', 'client_id'],
    ['advertisement', 'component_id'],
  ])(
    'comes back the same: %s',
    async (type, key) => {
      const property = fc.asyncProperty(
        documentOf(type, key),
        fc.constantFrom('turtle', 'rdfxml', 'jsonld'),
        async (content, format) => {
          expect(meaning(parse(await roundTrip(content, format)))).toEqual(meaning(parse(content)));
        },
      );
      await fc.assert(property, { seed: 5, numRuns: Number(process.env.RUNS ?? 150) });
    },
    60_000,
  );
});

describe('an NDL-OWL request', () => {
  const TURTLE = `
    @prefix : <http://example.org/slice#> . @prefix sv: <urn:selvedge:vocab#> .
    ${['request', 'compute', 'layer', 'collections', 'topology', 'storage', 'exogeni', 'app-color'].map((name) => `@prefix ${name}: <http://geni-orca.renci.org/owl/${name}.owl#> .`).join(' ')}
    :slice a request:Reservation ; sv:node :web, <http://example.org/other#web> ; sv:volume :disk ; sv:link :front, :data, :out ;
      sv:duration "90m" ; sv:preemptible true ; request:inDomain <http://example.org/east.ttl#east/Domain> ; compute:diskImage :image ;
      collections:element [ a sv:Apart ; collections:element :web, <http://example.org/other#web> ] .
    :image a compute:DiskImage ; topology:hasURL "http://example.org/debian.xml" .
    :web layer:numCE 3 ; compute:numCPUCores 6 ; request:inDomain "west" ; app-color:hasColor [ app-color:hasColorLabel "blue" ] .
    <http://example.org/other#web> compute:specificCE exogeni:XOLarge ; request:postBootScript "echo $self.Name()" ; request:dependOn :disk .
    :disk storage:storageCapacity 20 .
    :data sv:connects :disk, <http://example.org/other#web> .
    :front sv:connects [ sv:at :web ; sv:address "10.0.0.1/24" ], <http://example.org/other#web> ; layer:bandwidth 1234 ;
      sv:via "hub" ; sv:backup sv:DomainDisjoint ; sv:portTags [ sv:port <urn:example:port> ; sv:tags "5-9" ] .
    :out sv:connects :web, [ sv:port <urn:example:edge> ; sv:tags "100-199" ] .`;

  it('asks for the same as an RSpec, and keeps what has no effect', async () => {
    const original = await read(TURTLE);
    const text = await writeRspec(original);
    const converted = await read(text);
    expect(readRequest(original).outcome).toBe('valid');
    const asked = ({ request }) => ({
      ...request,
      affinities: request.affinities.map(({ kind, nodes }) => ({ kind, nodes })),
    });
    expect(asked(readRequest(converted))).toEqual(asked(readRequest(original)));
    expect(converted.graph.some(({ object }) => object.value === 'blue')).toBe(true);
    expect(text).toContain(`<group ${OURS} size="3"/>`);
  });

  it.each([
    ['<urn:m> a <http://geni-orca.renci.org/owl/modify.owl#ModifyReservation> .', /modifies a slice/],
    ['<urn:a> <urn:b> <urn:c> .', /no request, advertisement or manifest/],
  ])('is the only thing written as a request: %s', async (content, message) => {
    await expect(writeRspec(await read(content))).rejects.toThrow(message);
  });
});
