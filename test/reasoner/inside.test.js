import { describe, expect, it } from 'vitest';
import { localName } from '../../model/names.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { describeFolder, domainsOf } from '../support/descriptions.js';
import { describeWithShared, sharedFile } from '../support/requirements.js';
import { brief, json, knowledgeOf, turtle } from './support/documents.js';

async function read(description) {
  const knowledge = knowledgeOf([['net', await description]]);
  const [domain] = knowledge.domains;
  expect(domainsOf([{ name: 'written', graph: advertisementGraph([domain]) }])).toEqual([domain]);
  return { domain, warnings: brief(knowledge.check()) };
}

const wiresOf = ({ ports }) =>
  ports.flatMap(({ id, linkTo }) =>
    linkTo.filter((far) => id < far).map((far) => `${localName(id)} ${localName(far)}`),
  );
const cable = (a, b) => `:${a} topology:linkTo :${b} . :${b} topology:linkTo :${a} .`;
const device = (name, layer, ports) => `:net collections:element :${name} .
  :${name} a topology:Device ; topology:hasSwitchMatrix [ layer:switchingCapability ${layer} ] .
  ${ports.map((port) => `:${port} a topology:Interface ; topology:interfaceOf :${name} .`).join(' ')}`;
const ethernet = (name, ...ports) => device(name, 'ethernet:EthernetNetworkElement', ports);
const multiplexer = (name, ...ports) => device(name, 'dtn:LambdaNetworkElement', ports);
const panel = (name, ...ports) => device(name, 'dtn:FiberNetworkElement', ports);
const network = (...parts) =>
  turtle(`:net a topology:NetworkDomain ; domain:hasService [ a domain:NetworkService ] . ${parts.join('\n')}`);

describe('a domain of several switches', () => {
  const switches = [
    { id: '#north', pools: { id: '#vms', resourceType: 'VM', units: 4 }, ports: { id: '#n', linkTo: '#s' } },
    { id: '#south', translates: false, ports: [{ id: '#s', linkTo: '#n' }, { name: 'lab' }] },
  ];

  it.each([
    ['net', { cores: 64 }],
    ['net', { switches: undefined, ports: { id: '#edge' }, bandwidth: '1G' }],
    ['south', { switches: [switches[0], { ...switches[1], disk: 100 }] }],
    ['rack', { pools: { id: '#more', resourceType: 'VM', hosts: { id: '#rack', cores: 8, model: 'r640' } } }],
    ['south', { switches: [switches[0], { ...switches[1], tags: '5-9' }] }],
    ['more', { pools: { id: '#more', resourceType: 'VM', units: 1, size: 'XOLarge' } }],
    ['rack', { pools: { id: '#more', resourceType: 'VM', hosts: { id: '#rack', cores: 8, count: 20 } } }],
  ])('warns of a key that has no effect on %s', async (name, fields) => {
    const knowledge = knowledgeOf([['net', await json({ id: '#net', type: 'Domain', switches, ...fields })]]);
    expect(brief(knowledge.check())).toContain(`ignored-property ${name}`);
  });

  it('is written shortly, and a switch translates as its domain does unless it says otherwise', async () => {
    const { domain, warnings } = await read(json({ id: '#net', type: 'Domain', translates: true, switches }));
    expect(warnings).toEqual([]);
    expect(domain.switches.map(({ id, translates, pools }) => [localName(id), translates, pools.length])).toEqual([
      ['north', true, 1],
      ['south', false, 0],
    ]);
    expect(domain.ports.map(({ id, device, pools }) => [localName(id), localName(device), pools.length])).toEqual([
      ['n', 'north', 1],
      ['s', 'south', 0],
      ['south/lab', 'south', 0],
    ]);
  });

  it('does not become one switch when its only wire is mistyped', async () => {
    const { domain, warnings } = await read(
      turtle(`:net a sv:Domain ; sv:switch :north, :south ; sv:pool :vms .
        :vms domain:hasResourceType compute:VM ; collections:size 4 .
        :north topology:hasInterface :n, :lab . :south topology:hasInterface :s . :n topology:linkTo :s .`),
    );
    expect([domain.switches.length, wiresOf(domain)]).toEqual([2, []]);
    expect(warnings).toEqual([
      'isolated-switch north',
      'isolated-switch south',
      'one-sided-link n',
      'unplaced-pool vms',
    ]);
  });

  it('is one switch if its devices are only listed', async () => {
    const { domain } = await read(network(ethernet('A', 'a'), ethernet('B', 'b')));
    expect(domain.switches).toBeUndefined();
  });
});

describe('a wire over lower layers', () => {
  const ends = [ethernet('A', 'a'), ethernet('B', 'b'), panel('P', 'p1', 'p2'), cable('a', 'p1'), cable('p2', 'b')];

  it('is derived from links and patches, and has the risks of the fibre', async () => {
    const { domain, warnings } = await read(network(...ends, ':p2 topology:switchedTo :p1 ; sv:risk "bridge" .'));
    expect([wiresOf(domain), warnings]).toEqual([['a b'], []]);
    expect(domain.underlays[0].through).toEqual([
      { device: expect.stringMatching(/P$/), layer: expect.stringContaining('Fiber'), ports: expect.any(Array) },
    ]);
    expect(domain.ports.map(({ risks }) => risks)).toEqual([['bridge'], ['bridge']]);
  });

  it('is not there without its patch', async () => {
    const { domain, warnings } = await read(network(...ends));
    expect([domain.switches.length, wiresOf(domain)]).toEqual([2, []]);
    expect(warnings).toEqual(expect.arrayContaining(['broken-wire a', 'broken-wire b']));
  });

  const sharing = (line) => [
    ...['a', 'b', 'c', 'd'].map((port) => `${ethernet(port.toUpperCase(), port)} ${cable(port, `client-${port}`)}`),
    multiplexer('West', 'client-a', 'client-b', 'west'),
    multiplexer('East', 'client-c', 'client-d', 'east'),
    cable('west', 'east'),
    line('a', 'west', 1),
    line('b', 'west', 2),
    line('c', 'east', 2),
    line('d', 'east', 1),
  ];

  it('is told from others on its fibre by its channel, and shares a risk with them', async () => {
    const line = (client, port, channel) => `:client-${client} dtn:ocgLine :${port}${channel} .
      :${port} dtn:OCG :${port}${channel} . :${port}${channel} dtn:ocg [ layer:label_ID ${channel} ] .`;
    const { domain, warnings } = await read(network(...sharing(line)));
    expect([wiresOf(domain), warnings]).toEqual([['a d', 'b c'], []]);
    expect(domain.ports.map(({ risks }) => risks.map(localName))).toEqual(Array(4).fill(['east']));
    expect(domain.underlays.map(({ through }) => through.map(({ channel }) => channel).join())).toEqual(['1,1', '2,2']);
  });

  it('is not guessed where nothing tells the channels apart', async () => {
    const { domain, warnings } = await read(
      network(...sharing((client, port) => `:client-${client} dtn:ocgLine :${port} .`)),
    );
    expect(wiresOf(domain)).toEqual([]);
    expect(warnings).toContain('ambiguous-wire a');
  });
});

describeWithShared("ExoGENI's advertisements", () => {
  it('give ben three whole optical wires, and only nlr several switches besides', async () => {
    const descriptions = await describeFolder(sharedFile('corpus/exogeni/ads'));
    const knowledge = knowledgeOf(descriptions.map((description) => [description.name, description]));
    const [ben, nlr, ...others] = knowledge.domains.filter(({ switches }) => switches);
    expect([ben.name, nlr.name, others]).toEqual(['ben', 'nlr', []]);
    expect(ben.underlays.map(({ through }) => through.map(({ device }) => localName(device)).join(' '))).toEqual([
      'Duke/Infinera/DTN Duke/Polatis Renci/Polatis Renci/Infinera/DTN',
      'Duke/Infinera/DTN Duke/Polatis NCSU/Polatis NCSU/Infinera/DTN',
      'Renci/Infinera/DTN Renci/Polatis UNC/Polatis UNC/Infinera/DTN',
    ]);
    const warnings = knowledge.check(['ben.rdf']).filter(({ code }) => /patch|wire/.test(code));
    expect(brief(warnings)).toEqual([
      'broken-wire NCSU/Juniper/QFX3500/TenGigabitEthernet/0/0/1/fiber',
      'broken-wire UNC/Cisco/6509/TenGigabitEthernet/3/8/fiber',
      'misnamed-patch Duke/Infinera/DTN/t2B/1/fiber',
      'misnamed-patch Renci/Infinera/DTN/t2B/1/fiber',
      'misnamed-patch UNC/Infinera/DTN/t2B/1/fiber',
    ]);
  });
});
