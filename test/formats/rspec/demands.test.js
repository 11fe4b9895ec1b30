import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { blueprintOf } from '../../../controller/slice/blueprint.ts';
import { IDLE as IDLE_LOAD } from '../../../embedder/load.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { verify } from '../../../embedder/verify/verify.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { readLocalRspec } from '../../../formats/rspec/local-part.ts';
import { portsWithSettings } from '../../../model/request.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFolder } from '../../support/descriptions.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { advertisement, link, node, OURS, path, port, rspec } from '../../support/rspec/documents.js';
import { find, meaning, parse } from '../../support/rspec/inspect.js';
import { domainsOf, embedded, read, readFolder, roundTrip } from '../../support/rspec/pipeline.js';

const EMULAB = 'xmlns="http://www.protogeni.net/resources/rspec/ext/emulab/1"';
const SHARED = 'xmlns="http://www.geni.net/resources/rspec/ext/shared-vlan/1"';
const site = (id) => `<site xmlns="http://www.protogeni.net/resources/rspec/ext/jacks/1" id="${id}"/>`;
const xen = (name, inside = '', options = {}) => node(name, { type: 'emulab-xen', inside, ...options });
const pair = (inside) => rspec(xen('a') + xen('b') + link('net', ['a:0', 'b:0'], { inside }));
const passedIn = ({ plan }) =>
  plan.warnings.filter(({ code }) => code === 'passed-to-handler').map(({ needed }) => needed);

let sample;
beforeAll(async () => {
  sample = new Substrate(await domainsOf(...(await describeFolder(projectFile('fixtures/federation')))));
}, 60_000);

function tasksOf({ request, plan }) {
  const asked = { ...request, portsByLink: portsWithSettings(request) };
  const assignment = { claim: { slice: 's' }, desired: 'up', plan, boot: {}, incarnations: {}, asked };
  return [...blueprintOf(assignment, []).parts.values()].map(({ task }) => task);
}

describe('what only a provider can give', () => {
  const shaped = pair('<property source_id="a:0" dest_id="b:0" capacity="10000" latency="50" packet_loss="0.01"/>');

  it.each([
    [['latency', 'packet_loss'], shaped],
    [['latency'], pair(`<properties ${EMULAB} capacity="1000" latency="20" packet_loss="0.0"/>`)],
    [['routable_pool'], rspec(`${xen('a')}<routable_pool ${EMULAB} client_id="ips" count="2" type="any"/>`)],
    [['routable_control_ip'], rspec(xen('a', `<routable_control_ip ${EMULAB}/>`))],
    [['link_attribute'], pair(`<link_attribute ${EMULAB} key="nomac_learning" value="yep"/>`)],
    [['link_type'], pair('<link_type name="layer1"/>')],
    [['program-agent'], rspec(xen('a', `<services><program-agent ${EMULAB} name="p" command="x"/></services>`))],
    [['sliver_type'], rspec(xen('a', '<sliver_type name="raw-pc"/>'))],
    [
      ['gpus'],
      rspec(`<node client_id="a"><sliver_type name="emulab-xen"><xen ${EMULAB} gpus="2"/></sliver_type></node>`),
    ],
    [['user'], rspec(xen('a', '<services><execute shell="sh" command="id" user="ann"/></services>'))],
    [['gateway'], rspec(xen('a', '<interface client_id="a:1"><ip address="0.0.0.0" gateway="10.0.0.9"/></interface>'))],
    [['queue'], pair(`<property source_id="a:0" dest_id="b:0"><queue ${EMULAB} size="5"/></property>`)],
    [['component_id'], rspec(xen('a', '<interface client_id="a:1" component_id="eth1"/>'))],
  ])('is warned of, reaches the handler, and is not shown as granted: %j', async (names, text) => {
    const result = await embedded(sample, text);
    expect(passedIn(result)).toEqual(names);
    expect(tasksOf(result)[0].settings.map(({ name }) => name)).toEqual(names);
    const manifest = parse(result.manifest);
    expect(find(manifest, 'unconfirmed').map(({ attributes }) => attributes.name)).toEqual(names);
    const again = readRequest(await read(result.manifest));
    expect(again.request.settings).toBeUndefined();
    expect(meaning(parse(await roundTrip(text)))).toEqual(meaning(parse(text)));
  });

  it("goes from a stitch port to the handlers of its link's circuit", async () => {
    const edge = (name, at, inside = '') =>
      `<node client_id="${name}"><interface client_id="${name}:0"><stitch_port ${OURS} port="${at}"/></interface>${inside}</node>`;
    const ends = edge('p', 'harbor-lab', `<mirror ${EMULAB} to="tap"/>`) + edge('q', 'summit-observatory');
    const result = await embedded(sample, rspec(ends + link('net', ['p:0', 'q:0'])));
    expect(result.plan.warnings).toMatchObject([{ code: 'passed-to-handler', domain: expect.any(String) }]);
    expect(new Set(tasksOf(result).map(({ settings }) => settings[0].name))).toEqual(new Set(['mirror']));
  });

  it("includes a machine's services on a volume", async () => {
    const inside = `<storage ${OURS} capacity="5"/><services><execute shell="sh" command="id"/></services>`;
    const text = rspec(xen('a') + node('v', { inside }) + link('net', ['a:0', 'v:0']));
    expect(passedIn(await embedded(sample, text))).toEqual(['services']);
  });

  it('includes an extension that nobody knows, which the manifest still echoes', async () => {
    const result = await embedded(
      sample,
      rspec(xen('a', '<radio xmlns="urn:example" band="7"><gain>3</gain></radio>')),
    );
    expect(tasksOf(result)[0].settings).toEqual([
      { element: 'selvedge:/request#a', name: 'radio', value: { band: '7', children: [{ gain: { text: '3' } }] } },
    ]);
    expect([passedIn(result), find(parse(result.manifest), 'radio').length]).toEqual([['radio'], 1]);
  });

  it('needs no warning where the domain advertises it', async () => {
    const able = new Substrate(sample.domains.map((domain) => ({ ...domain, applies: ['latency'] })));
    const result = await embedded(able, shaped);
    expect(passedIn(result)).toEqual(['packet_loss']);
    expect(find(parse(result.manifest), 'property')[0].attributes).toEqual({
      source_id: 'a:0',
      dest_id: 'b:0',
      capacity: '10000',
      latency: '50',
    });
  });

  it("is not an editor's notes", async () => {
    const notes = `<location xmlns="http://jfed.iminds.be/rspec/ext/jfed/1" x="1" y="2"/>${site('Site 1')}`;
    expect((await embedded(sample, rspec(xen('a', notes)))).plan.warnings).toEqual([]);
  });
});

describe('what was meant for the planner and cannot be used', () => {
  it.each([
    [
      'This <node> cannot hold <sv:componet>. Did you mean sv:component?',
      rspec(xen('a', `\n<componet ${OURS} kind="GPU"/>`)),
    ],
    ['<sv:group> has no attribute sise. Did you mean size?', rspec(xen('a', `\n<group ${OURS} sise="3"/>`))],
    ['This <rspec> cannot hold <sv:avoid>.', rspec(`${xen('a')}<avoid ${OURS} name="harbor"/>`)],
    [
      'This <node> cannot hold <sv:group>.',
      rspec(node('v', { inside: `<storage ${OURS}/>\n<group ${OURS} size="2"/>` })),
    ],
    ['<rspec> may have only one <sv:term>.', rspec(`${xen('a')}<term ${OURS} days="1"/><term ${OURS} hours="2"/>`)],
    ['The stitching path "wan" has the id of no link.', rspec(xen('a') + path('wan', [['1', port('hub', 'p'), '7']]))],
  ])('is refused at its line: %s', async (message, text) => {
    expect((await embedded(sample, text)).reasons).toMatchObject([{ code: 'bad-rspec-element', message, line: 3 }]);
    expect(meaning(parse(await roundTrip(text)))).toEqual(meaning(parse(text)));
  });
});

it.each([
  [
    '"capacity" of net must be a number of kilobits, or a rate in bits such as 100 Mbit/s, not "fast".',
    pair('<property source_id="a:0" dest_id="b:0" capacity="fast"/>'),
  ],
  ['"size" of a/blockstore must be a number, not "lots".', rspec(xen('a', `<blockstore ${EMULAB} size="lots"/>`))],
])("puts a fault in the RSpec's own words: %s", async (message, text) => {
  expect((await embedded(sample, text)).reasons).toMatchObject([{ message }]);
});

describe('a spelling that people type', () => {
  it('of exclusive asks for a whole machine', async () => {
    const { plan } = await embedded(sample, rspec('<node client_id="a" exclusive="True"/>'));
    expect(plan.nodes[0].kind).toBe('bare-metal');
  });

  it('of a host is its bare name', async () => {
    const on = (host) => embedded(sample, rspec(`<node client_id="a" component_id="${host}"/>`));
    expect((await on('gpu3')).plan.nodes[0].host).toMatch(/#gpu3$/);
    expect((await on('pc17')).reasons).toMatchObject([{ code: 'unknown-host' }]);
  });

  it('of a host in an unknown aggregate is one fault', async () => {
    const urn = (name) => `urn:publicid:IDN+elsewhere.example+${name}`;
    const node = `<node client_id="a" component_manager_id="${urn('authority+am')}" component_id="${urn('node+pc5')}"/>`;
    expect((await embedded(sample, rspec(node))).reasons).toMatchObject([{ code: 'unknown-domain' }]);
  });

  it('of any host is the hardware type pc, for a virtual machine too', async () => {
    expect((await embedded(sample, rspec(xen('a', '<hardware_type name="pc"/>')))).outcome).toBe('embedded');
    const both = rspec(xen('a', '<hardware_type name="pc"/><hardware_type name="r750"/>'));
    expect((await embedded(sample, both)).request.nodes[0].hardwareType).toBe('r750');
  });

  it('of a netmask is its length', async () => {
    const end = '<interface client_id="a:1"><ip address="10.0.0.1" netmask="24"/></interface>';
    const { plan } = await embedded(sample, rspec(xen('a', end) + link('net', ['a:1'])));
    expect(plan.nodes[0].interfaces[0].netmask).toBe('255.255.255.0');
  });
});

describe('Jacks sites', () => {
  const domainsIn = async (...nodes) =>
    (await embedded(sample, rspec(nodes.join('')))).plan.nodes.map(({ domain }) => domain);

  it('are different domains, each with all of its nodes', async () => {
    const [a, b, c, d] = await domainsIn(
      xen('a', site('1')),
      xen('b', site('2')),
      xen('c', site('1')),
      xen('d', site('2')),
    );
    expect([a === c, b === d, a === b]).toEqual([true, true, false]);
  });

  it('are refused, and not merged, if one has only groups', async () => {
    const text = rspec(xen('a', site('1')) + xen('g', `${site('2')}<group ${OURS} size="2"/>`));
    expect((await embedded(sample, text)).reasons).toMatchObject([{ code: 'bad-rspec-element', line: 3 }]);
  });

  it('give way to bindings', async () => {
    const at = 'harbor';
    const [a, b, c, d] = await domainsIn(
      xen('a', site('1'), { at }),
      xen('b', site('2'), { at }),
      xen('c', site('1')),
      xen('d', site('3')),
    );
    expect([a === b, a === c, a === d]).toEqual([true, true, false]);
  });

  it("do not hold an aggregate to another's nodes", async () => {
    const content = rspec(xen('a', site('1'), { at: 'far.example' }) + xen('b', site('2')));
    const { description } = await readLocalRspec({ name: 'rspec', content }, sample);
    expect((await embedded(sample, description)).plan.nodes).toHaveLength(1);
  });
});

describe('a blockstore', () => {
  const store = (size, kind = 'local') =>
    `<blockstore ${EMULAB} name="bs" mountpoint="/data" class="${kind}" size="${size}"/>`;

  it("is charged beside its machine's own disk", async () => {
    const { plan } = await embedded(sample, rspec(xen('a', store('50GB') + store('500MB'))));
    expect(plan.nodes[0].charge.disk).toBe(60.5);
    expect((await embedded(sample, rspec(xen('a', store('5000TB'))))).outcome).toBe('infeasible');
    expect((await embedded(sample, rspec(xen('a', store('big'))))).reasons).toMatchObject([
      { code: 'unreadable-value' },
    ]);
  });

  it("is left to another aggregate if it is that one's", async () => {
    const at = 'far.example';
    const remote = node('fs', { at, type: 'emulab-blockstore', inside: store('50GB', 'remote') });
    const content = rspec(xen('a', '', { at }) + remote + link('net', ['a:0', 'fs:0']) + xen('b'));
    const { description } = await readLocalRspec({ name: 'rspec', content }, sample);
    const { plan, manifest } = await embedded(sample, description);
    expect([plan.nodes.length, find(parse(manifest), 'blockstore').length]).toEqual([1, 1]);
  });

  it('is a volume if it is remote', async () => {
    const remote = node('fs', { type: 'emulab-blockstore', inside: store('50GB', 'remote') });
    const text = rspec(xen('a') + remote + link('net', ['a:0', 'fs:0']));
    const { plan, manifest } = await embedded(sample, text);
    expect(plan.nodes[1]).toMatchObject({ kind: 'volume', charge: { disk: 50 } });
    expect(find(parse(manifest), 'blockstore')[0].attributes).toMatchObject({ size: '50GB', mountpoint: '/data' });
    expect(meaning(parse(await roundTrip(text)))).toEqual(meaning(parse(text)));
  });
});

it('writes 100 Gbit/s with a unit, so that it reads back with no warning', async () => {
  const links = { connects: [{ port: 'a' }, { port: 'b' }], bandwidth: '100G' };
  const text = await roundTrip(JSON.stringify({ '@context': 'urn:selvedge:context', links }));
  expect(readRequest(await read(text))).toMatchObject({ request: { links: [{ bandwidth: 1e11 }] }, warnings: [] });
});

it.each(['component_id="pc17"', 'component_manager_id="nowhere"'])('suggests no other place for %s', async (place) => {
  const [reason] = (await embedded(sample, rspec(`<node client_id="a" ${place}/>`))).reasons;
  expect([reason.code, reason.suggestion]).toEqual([expect.stringMatching(/^unknown-/), undefined]);
});

it('books a slower direction as that, except toward a group or a volume', async () => {
  const uneven = (name, a, b) =>
    link(name, [a, b], { capacity: 1000, inside: `<property source_id="${b}" dest_id="${a}" capacity="5000"/>` });
  const text = rspec(
    xen('a', '', { at: 'harbor', interfaces: 3 }) +
      xen('b', '', { at: 'summit' }) +
      xen('g', `<group ${OURS} size="2"/>`, { at: 'summit' }) +
      node('v', { type: 'emulab-blockstore' }) +
      ['b', 'g', 'v'].map((far, index) => uneven(`to-${far}`, `a:${index}`, `${far}:0`)).join(''),
  );
  const { links } = (await embedded(sample, text)).plan;
  expect(links.map(({ sends, bandwidth }) => sends ?? bandwidth)).toEqual([[1e6, 5e6], 5e6, 5e6]);
});

describe('a shared VLAN', () => {
  const offering = (authority, available) =>
    advertisement(authority, {}).replace(
      '</rspec>',
      `<rspec_shared_vlan ${SHARED}>${available}</rspec_shared_vlan></rspec>`,
    );
  const joining = (name, ...sites) =>
    rspec(
      sites.map((at, number) => xen(`n${number}`, '', { at })).join('') +
        link(
          'lan',
          sites.map((_, number) => `n${number}:0`),
          { inside: `<link_shared_vlan ${SHARED} name="${name}"/>` },
        ),
    );
  let substrate;
  beforeAll(async () => {
    const domains = await domainsOf(
      offering('a.example', '<available name="meso" localTag="1750"/>'),
      offering('b.example', '<available name="meso" localTag="1751"/><available name="lab"/>'),
    );
    substrate = new Substrate(domains);
  });

  it('is found by its advertised name, with the tag that it has in each site', async () => {
    const text = joining('meso', 'a.example', 'b.example');
    const result = await embedded(substrate, text);
    expect(tasksOf(result).map(({ consumes }) => consumes[0].tag)).toEqual([1750, 1751]);
    expect(verify({ substrate, booked: IDLE_LOAD, failed: new Set() }, result.request, result.plan)).toEqual([]);
    const graph = await manifestOf(readRequest(await read(text)).graph, result.request, result.plan);
    expect(readManifest({ name: 'manifest', graph }).links).toEqual(result.plan.links);
  });

  it('draws an unbound node to the site that has it, and reaches the handler by name', async () => {
    const result = await embedded(substrate, joining('lab', undefined));
    expect(result.plan.nodes[0].domain).toContain('b.example');
    expect(tasksOf(result)[0].settings).toMatchObject([{ value: { name: 'lab' } }]);
  });

  it('is refused where no site has the name', async () => {
    const { reasons } = await embedded(substrate, joining('lab', 'a.example'));
    expect(reasons).toMatchObject([{ code: 'shared-vlan-not-offered', needed: 'lab', free: 'meso' }]);
  });
});

describeWithShared('every request in the corpus that embeds', () => {
  const index = JSON.parse(readFileSync(sharedFile('corpus/rspec/index.json'), 'utf8'));
  /** Notes for editors, and what an earlier manifest said. */
  const NOTES = /\/(flack|client|history|jfed)\/1$/;
  const IDLE = new Set(['icon', 'nomac', 'vnode', 'location', 'component_manager', 'services', 'stitching']);
  const childrenOf = (xml) => xml.children.filter((child) => typeof child !== 'string');
  const federations = [];
  beforeAll(async () => {
    federations.push(sample, new Substrate(await domainsOf(...(await readFolder('corpus/exogeni/ads')))));
  }, 60_000);

  /** Whether the plan meets what an element asks. This is written apart from the reader, from the RSpec alone. */
  function meets({ plan, request, warnings }, root, owner, xml) {
    const { attributes } = xml;
    const named = (list, { attributes }) =>
      list.find(({ id }) => decodeURIComponent(id.split('#')[1].replaceAll('+', ' ')) === attributes.client_id);
    const [placed, asked, routed] = [plan.nodes, request.nodes, plan.links].map((list) => named(list, owner));
    if (owner.local === 'link' && !routed) return warnings.some(({ code }) => code === 'tunnel-not-planned');
    const isOnTunnel = (end) =>
      childrenOf(root).some(
        (each) =>
          each.local === 'link' &&
          !named(plan.links, each) &&
          childrenOf(each).some((ref) => ref.attributes.client_id === end.attributes.client_id),
      );
    const siteOf = (each) => find(each, 'site')[0]?.attributes.id;
    const checks = {
      sliver_type: () => placed.kind === (/raw|m4/i.test(attributes.name) ? 'bare-metal' : 'vm'),
      disk_image: () => asked.image.url === attributes.name.trim(),
      xen: () =>
        ['cores', 'ram', 'disk'].every(
          (key) => !attributes[key] || asked.size[key === 'ram' ? 'memory' : key] === Number(attributes[key]),
        ),
      hardware_type: () => asked.hardwareType === attributes.name || attributes.name === 'pc',
      execute: () => asked.bootScript.includes(attributes.command.split("'")[0]),
      install: () => asked.bootScript.includes(attributes.url),
      interface: () => !attributes.component_id,
      ip: () =>
        ['', '0.0.0.0'].includes(attributes.address) ||
        placed.interfaces.some(({ address }) => address === attributes.address.trim()) ||
        warnings.some(({ code, message }) => code === 'unlinked-interface' && message.includes(attributes.address)) ||
        isOnTunnel(childrenOf(owner).find((each) => each.children.includes(xml))),
      interface_ref: () => true,
      link_type: () => attributes.name === 'lan',
      link_shared_vlan: () => routed.prebuilt && `${routed.tag}` === attributes.name,
      property: () =>
        routed.bandwidth >= Number(attributes.capacity ?? 0) * 1000 &&
        !Number(attributes.latency) &&
        !Number(attributes.packet_loss),
      site: () =>
        owner.local === 'link' ||
        childrenOf(root)
          .filter((other) => other.local === 'node' && siteOf(other))
          .every(
            (other) =>
              owner.attributes.component_manager_id ||
              (named(plan.nodes, other).domain === placed.domain) === (siteOf(other) === attributes.id),
          ),
    };
    return checks[xml.local]?.() ?? false;
  }

  it('has no demand that its plan neither meets nor warns of', async () => {
    const unmet = [];
    let checked = 0;
    for (const { file } of index.filter(({ type }) => type === 'request')) {
      const bound = readFileSync(sharedFile(`corpus/rspec/${file}`), 'utf8');
      // Without their bindings, most requests for other testbeds fit the sample.
      const unbound = bound.replace(/<(\w+:)?node\s[^>]*>/g, (tag) =>
        tag.replace(/component_(manager_)?id\s*=\s*("[^"]*"|'[^']*')/g, ''),
      );
      for (const [substrate, text] of [
        [federations[1], bound],
        [sample, unbound],
      ]) {
        const result = await embedded(substrate, text, { explain: false });
        if (!result.plan) continue;
        checked++;
        const root = parse(text);
        const isWarned = (owner, { local, attributes }) =>
          result.plan.warnings.some(
            ({ element, needed }) =>
              (owner === root ||
                element.endsWith(`#${new URLSearchParams({ '': owner.attributes.client_id }).toString().slice(1)}`)) &&
              (needed === local || needed in attributes),
          );
        const visit = (owner, xml) => {
          if (NOTES.test(xml.uri) || isWarned(owner, xml) || (IDLE.has(xml.local) && xml.local !== 'services')) return;
          const isElement = owner === root && ['node', 'link'].includes(xml.local);
          if (!isElement && !IDLE.has(xml.local) && !meets(result, root, owner, xml))
            unmet.push(`${file}: ${xml.local}`);
          for (const child of childrenOf(xml)) visit(isElement ? xml : owner, child);
        };
        for (const child of childrenOf(root)) visit(root, child);
      }
    }
    expect([...new Set(unmet)]).toEqual([]);
    expect(checked).toBeGreaterThan(150);
  }, 300_000);
});
