import { beforeAll, describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { portsOfHop } from '../../../model/paths.ts';
import { formatTags } from '../../../model/tags.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFolder } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';
import { link, manager, node, OURS, path, port, rspec } from '../../support/rspec/documents.js';
import { find, parse } from '../../support/rspec/inspect.js';
import { domainsOf, embedded, read } from '../../support/rspec/pipeline.js';
import { row, substrateOf } from '../../support/stitching.js';

describe('a manifest RSpec', () => {
  const services = '<services><execute shell="sh" command="echo $HOME"/></services>';
  const script =
    '<services><services_post_boot_script xmlns="http://www.geni.net/resources/rspec/ext/postBootScript/1" type="velocity">hi $self.Name()</services_post_boot_script></services>';
  const REQUEST = rspec(
    node('web', { at: 'a.example', inside: `<group ${OURS} size="3"/>${services}<note xmlns="urn:example"/>` }) +
      node('db', { at: 'b.example', inside: script }) +
      link('lan', ['web:0', 'db:0'], { capacity: '5M' }),
  );
  const slice = {
    id: 'one',
    state: 'active',
    start: Date.parse('2100-01-01T00:00:00Z'),
    end: Date.parse('2100-01-02T00:00:00Z'),
  };
  let root;
  const attributes = (local) => find(root, local).map((element) => element.attributes);
  beforeAll(async () => {
    const substrate = await substrateOf(row(['a.example', '', '100-110'], ['b.example', '100-110']));
    root = parse((await embedded(substrate, REQUEST, { slice })).manifest);
  }, 30_000);

  it("lists a group's members, each with the group's services and extensions", () => {
    expect(attributes('node').map(({ client_id }) => client_id)).toEqual(['web/0', 'web/1', 'web/2', 'db']);
    expect(attributes('node')[0]).toMatchObject({
      component_manager_id: manager('a.example'),
      sliver_id: 'urn:publicid:IDN+a.example+sliver+one:web%2F0',
    });
    expect(attributes('execute')).toEqual(Array(3).fill({ shell: 'sh', command: 'echo $HOME' }));
    expect([find(root, 'note').length, find(root, 'group').length]).toEqual([3, 0]);
  });

  it('names only interfaces that it has', () => {
    const interfaces = attributes('interface')
      .map(({ client_id }) => client_id)
      .sort();
    expect(attributes('interface_ref').map(({ client_id }) => client_id)).toEqual(interfaces);
    expect(attributes('property')).toEqual(
      interfaces.map((source_id) => ({ source_id, dest_id: 'lan', capacity: '5M' })),
    );
  });

  it("has expanded scripts, and a booked slice's state and end", () => {
    expect(find(root, 'services_post_boot_script').map(({ children }) => children)).toEqual([['hi db']]);
    expect(root.attributes).toMatchObject({ type: 'manifest', expires: '2100-01-02T00:00:00.000Z' });
    expect(attributes('geni_sliver_info').map(({ state }) => state)).toEqual(Array(5).fill('Active'));
  });
});

describe('a manifest RSpec, read as a request, asks for the same again', () => {
  let sample;
  beforeAll(async () => {
    sample = new Substrate(await domainsOf(...(await describeFolder(projectFile('fixtures/federation')))));
  }, 30_000);

  const short = (fields) =>
    JSON.stringify({ '@context': 'urn:selvedge:context', image: 'SiteDefaultImage', ...fields });
  const outline = ({ nodes, links, workflow }) => [
    nodes.map(({ domain, charge }) => [domain, charge]),
    links.map(({ paths }) => paths.flat().flatMap(portsOfHop).map(JSON.stringify).sort()),
    workflow.steps.map(({ after }) => after.length).sort(),
  ];
  const group = { id: '#web', count: 2, domain: 'harbor' };

  it.each([
    [
      'a group on a point-to-point link',
      { nodes: [group, { id: '#db', domain: 'summit' }], links: { connects: ['#web', '#db'] } },
    ],
    ['a group at a stitch port', { nodes: group, links: { connects: ['#web', { port: 'exchange-cloud' }] } }],
    ['a node that waits for a group', { nodes: [group, { id: '#db', dependsOn: '#web' }] }],
  ])('with %s', async (_, fields) => {
    const first = await embedded(sample, short(fields));
    const again = await embedded(sample, first.manifest);
    expect(again.reasons).toBeUndefined();
    expect(outline(again.plan)).toEqual(outline(first.plan));
  });

  it('with branches that cross one port, each on a tag of its own', async () => {
    const hops = ['100', '101'].map((tag) => [tag, port('hub', 'p'), tag]);
    const text = rspec(node('a') + node('b') + link('lan', ['a:0', 'b:0']) + path('lan', hops));
    const [{ constraints }] = readRequest(await read(text)).request.links;
    expect(constraints.portTags.map(({ tags }) => formatTags(tags))).toEqual(['100-101']);
  });

  it('with a volume behind another switch', async () => {
    const side = (name, far, pools) => ({ id: `#${name}`, ports: { id: `#${name}-p`, linkTo: `#${far}-p` }, pools });
    const site = JSON.stringify({
      '@context': ['urn:selvedge:context', { '@base': 'https://lab.example/site' }],
      id: '#lab',
      type: 'Domain',
      tags: '100-199',
      switches: [
        side('one', 'two', { id: '#vms', resourceType: 'VM', cores: 8 }),
        side('two', 'one', { id: '#luns', resourceType: 'Storage', units: 1, disk: 100 }),
      ],
    });
    const lab = new Substrate(await domainsOf(site));
    const fields = { nodes: { id: '#a' }, volumes: { id: '#v', disk: 5 }, links: { connects: ['#a', '#v'] } };
    const first = await embedded(lab, short(fields));
    expect((await embedded(lab, first.manifest)).plan.links[0].paths).toEqual(first.plan.links[0].paths);
  });
});
