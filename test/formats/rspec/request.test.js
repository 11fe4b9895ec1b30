import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { ORCA } from '../../../ontology/terms.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { folderOf } from '../../support/folders.js';
import { link, node, OURS, path, port, rspec } from '../../support/rspec/documents.js';
import { read } from '../../support/rspec/pipeline.js';

const id = (name) => `selvedge:/request#${name}`;
const check = async (body) => readRequest(await read(rspec(body)));
const pair = node('a') + node('b');

async function requestOf(body) {
  const { request, reasons } = await check(body);
  expect(reasons).toBeUndefined();
  return request;
}

describe('what a request RSpec asks for', () => {
  it.each([
    ['XOLarge', 'vm', { cores: 2, memory: 6000, disk: 50 }],
    ['XO.SMALL', 'vm', { cores: 1, memory: 1000, disk: 10 }],
    ['m1.small', 'vm', { cores: 1, memory: 128, disk: 3 }],
    ['emulab-xen', 'vm', { cores: 1, memory: 1000, disk: 10 }],
    ['default-vm', 'vm', undefined],
    ['ExoGENI-M4', 'bare-metal', { cores: 16, memory: 48000, disk: 600 }],
    ['raw-pc', 'bare-metal', undefined],
  ])('sizes a node of type %s', async (type, kind, size) => {
    const [asked] = (await requestOf(node('a', { type }))).nodes;
    expect([asked.kind, asked.size, asked.image]).toEqual([kind, size, undefined]);
  });

  it("takes Emulab's own measures, and an image", async () => {
    const { nodes } = await requestOf(`<node client_id="a"><sliver_type name="emulab-xen">
      <xen xmlns="http://www.protogeni.net/resources/rspec/ext/emulab/1" cores="4" ram="8192"/>
      <disk_image name="http://example.org/debian.xml" version="abc"/></sliver_type></node>`);
    expect(nodes[0].size).toEqual({ cores: 4, memory: 8192, disk: 10 });
    expect(nodes[0].image).toEqual({ url: 'http://example.org/debian.xml', hash: 'abc' });
  });

  it('gives a whole machine to an exclusive node with no sliver type', async () => {
    expect((await requestOf('<node client_id="a" exclusive="true"/>')).nodes[0].kind).toBe('bare-metal');
  });

  it.each([
    [
      'component_manager_id="urn:publicid:IDN+exogeni.net:rcivmsite+authority+cm"',
      `${ORCA}rcivmsite.rdf#rcivmsite/Domain`,
    ],
    ['component_manager_id="urn:publicid:IDN+rcivmsite+authority+cm"', `${ORCA}rcivmsite.rdf#rcivmsite/Domain`],
    ['component_manager_id="urn:publicid:IDN+emulab.net+authority+cm"', 'urn:publicid:IDN+emulab.net+authority+am'],
    ['component_id="urn:publicid:IDN+emulab.net+node+pc1"', 'urn:publicid:IDN+emulab.net+authority+am'],
    ['component_manager_id=""', undefined],
  ])('binds a node with %s', async (attribute, domain) => {
    expect((await requestOf(`<node client_id="a" ${attribute}/>`)).nodes[0].domain).toBe(domain);
  });

  it.each([
    ['20000', 20e6],
    ['1000000kbps', 1e9],
    ['100 Mbps', 100e6],
    ['2.5G', 2.5e9],
    ['1500BPS', 1500],
    [undefined, 0],
  ])('reads a capacity of %s', async (capacity, bandwidth) => {
    expect((await requestOf(pair + link('ab', ['a:0', 'b:0'], { capacity }))).links[0].bandwidth).toBe(bandwidth);
  });

  it('books the larger of two directions', async () => {
    const inside = '<property source_id="b:0" dest_id="a:0" capacity="1M"/>';
    expect((await requestOf(pair + link('ab', ['a:0', 'b:0'], { capacity: '500', inside }))).links[0].bandwidth).toBe(
      1e6,
    );
  });

  it('reads addresses and a shared VLAN', async () => {
    const { links } = await requestOf(`
      <node client_id="a"><interface client_id="a 0"><ip address="fe80::1" type="ipv6"/><ip address="10.0.0.1" netmask="255.255.255.0"/></interface></node>
      ${link('lan', ['a 0'], { inside: '<link_shared_vlan xmlns="http://www.protogeni.net/resources/rspec/ext/shared-vlan/1" name="1750"/>' })}`);
    const end = { interface: id('a+0'), element: id('a'), address: '10.0.0.1', netmask: '255.255.255.0' };
    expect(links).toMatchObject([{ sharedTag: 1750, ends: [end] }]);
  });

  it("makes a path's hops into places to pass and tags to use", async () => {
    const [first, second, third] = ['1', '2', '3'].map((name) => port('x.example', name));
    const hops = [
      [1, port('a.example', '*:*:*'), 'null', '0'],
      [2, first, '105', '100-110'],
      [3, second, 'any', '7,5-6'],
      [4, third],
    ];
    const { links } = await requestOf(pair + link('ab', ['a:0', 'b:0']) + path('ab', hops));
    expect(links[0].constraints).toEqual({
      via: ['urn:publicid:IDN+a.example+authority+am', first, second, third],
      portTags: [
        { port: first, tags: [105, 105] },
        { port: second, tags: [5, 7] },
      ],
    });
  });

  it('ends a link that has one end at the far end of its path', async () => {
    const hops = [
      [1, port('far.example', 'edge'), '300'],
      [2, port('a.example', 'up')],
    ];
    const { stitchPorts } = await requestOf(node('a', { at: 'a.example' }) + link('out', ['a:0']) + path('out', hops));
    expect(stitchPorts).toMatchObject([{ port: port('far.example', 'edge'), tags: [300, 300] }]);
  });

  it.each(['lab', 'urn:example:lab'])('stitches at the port %s', async (name) => {
    const edge = `<node client_id="p"><interface client_id="p:0"><stitch_port ${OURS} port="${name}" tag="7"/></interface></node>`;
    const { stitchPorts } = await requestOf(node('a') + edge + link('out', ['a:0', 'p:0']));
    expect(stitchPorts).toEqual([{ id: id('p'), port: name, tags: [7, 7] }]);
  });

  it('reads our extension', async () => {
    const request = await requestOf(`
      ${node('web', { inside: `<group ${OURS} size="3" splittable="false"/><depends_on ${OURS} client_id="db"/><avoid ${OURS} name="east"/>` })}
      ${node('db', { interfaces: 2 })}
      <node client_id="disk"><storage ${OURS} capacity="50"/><interface client_id="disk:0"/></node>
      ${link('data', ['db:1', 'disk:0'])}
      ${link('front', ['web:0', 'db:0'], { inside: `<constraints ${OURS} tags="5-9" max_hops="4" backup="wires"/><via ${OURS} name="hub"/>` })}
      <apart ${OURS}><member client_id="web"/><member client_id="db"/></apart>
      <term ${OURS} start="2100-01-01T00:00:00Z" hours="2" best_effort="true"/>`);
    expect(request).toMatchObject({
      nodes: [
        { id: id('db') },
        { kind: 'volume', size: { disk: 50 } },
        { group: { members: [0, 1, 2], splittable: false }, dependsOn: [id('db')], avoid: ['east'] },
      ],
      links: [{}, { constraints: { tags: [5, 9], maxHops: 4, backup: 'wires', via: ['hub'] } }],
      affinities: [{ kind: 'apart', nodes: [id('db'), id('web')] }],
      term: { start: Date.parse('2100-01-01T00:00:00Z'), duration: 7_200_000, bestEffort: true },
    });
  });

  it('runs a command as it was typed, whatever a shell or a template would make of it', async () => {
    const words = ["it's", '$HOME', '$self.Name()', '#if(x)', '## ]]#', '\\$a', '"<&>"'];
    const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
    const command = `printf '%s\\n' ${words.map(quote).join(' ')}`.replace(
      /[&<"]/g,
      (mark) => `&#${mark.charCodeAt(0)};`,
    );
    const request = await requestOf(
      node('a', { inside: `<services><execute shell="sh" command="${command}"/></services>` }),
    );
    const plan = { nodes: [{ id: id('a'), kind: 'vm', interfaces: [] }], links: [] };
    const { scripts, warnings } = await expandBootScripts(request, plan);
    expect(warnings).toEqual([]);
    expect(execFileSync('sh', { input: scripts.get(id('a')), encoding: 'utf8' })).toBe(`${words.join('\n')}\n`);
  });

  it('installs before it executes', async () => {
    const inside =
      '<services><execute shell="bash" command="make"/><install url="http://example.org/a.tar.gz" install_path="/opt/my app"/></services>';
    const [, install, execute] = (await requestOf(node('a', { inside }))).nodes[0].bootScript.split('\n');
    expect(install).toMatch(/^mkdir -p -- '\/opt\/my app' && cd .* wget .* curl .* tar -xf '\.\/a\.tar\.gz'$/);
    expect(execute).toBe("'bash' -c 'make'");
  });
});

describe('what is wrong with a request RSpec', () => {
  it.each([
    ['a sliver type that is not known', node('my node', { type: 'XOSmal' }), /my node.*XOSmal/, 2],
    ['a capacity that is no number', pair + link('a:b', ['a:0', 'b:0'], { capacity: 'fast' }), /a:b.*fast/, 4],
    ['an end that no node has', pair + link('ab', ['a:0', 'c:0']), /c:0/, 4],
    ['a repeated client_id', node('a', { interfaces: 0 }).repeat(2), /client_id "a"/, 3],
    [
      'a shared VLAN whose tag is out of range',
      node('a') +
        link('lan', ['a:0'], {
          inside: '<link_shared_vlan xmlns="http://www.geni.net/resources/rspec/ext/shared-vlan/1" name="5000"/>',
        }),
      /lan.*5000/,
      3,
    ],
  ])('names the client_id and line of %s', async (_, body, message, line) => {
    expect((await check(body)).reasons).toMatchObject([{ message: expect.stringMatching(message), line }]);
  });

  it.each([
    ['emulab-xne', ' Did you mean emulab-xen?'],
    ['mainframe', ''],
  ])('names the unknown sliver type %s as it was written', async (type, hint) => {
    const message = `a asks for the sliver type ${type}, which is not in the table of sliver types (see SELVEDGE_SLIVER_TYPES).${hint}`;
    expect((await check(node('a', { type }))).reasons).toMatchObject([{ code: 'unknown-size', message }]);
  });

  it.each([['tunnel-not-planned', pair + link('gre', ['a:0', 'b:0'], { inside: '<link_type name="gre-tunnel"/>' })]])(
    'warns of %s',
    async (code, body) => {
      expect(await check(body)).toMatchObject({ outcome: 'valid', request: { links: [] }, warnings: [{ code }] });
    },
  );
});

describe("an operator's sliver types", () => {
  const folder = folderOf();
  const use = (name, table) => {
    writeFileSync(join(folder, name), JSON.stringify(table));
    vi.stubEnv('SELVEDGE_SLIVER_TYPES', join(folder, name));
  };
  afterEach(() => vi.unstubAllEnvs());

  it('replace the bundled ones', async () => {
    use('own.json', {
      'emulab-xen': { kind: 'vm', size: 'exogeni:XOLarge' },
      huge: { kind: 'vm', size: { cores: 64, memory: 9, disk: 1 } },
    });
    const { nodes } = await requestOf(node('a', { type: 'emulab-xen' }) + node('b', { type: 'huge' }));
    expect(nodes.map(({ size }) => size.cores)).toEqual([2, 64]);
    expect((await check(node('a', { type: 'XOSmall' }))).outcome).toBe('invalid');
  });

  it('are refused, by name, if they make no sense', async () => {
    use('bad.json', { huge: { kind: 'vm', size: { cpus: 64 } } });
    await expect(check(node('a'))).rejects.toThrow(/bad\.json: .*the size of "huge"/);
  });
});
