import { describe, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { seededChance } from '../../../embedder/search/chance.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { federation, request } from '../../support/builders.js';
import { describeFile, describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { planFor, reasonFor, sitesOf } from '../support.js';
import { asking, caseFile, hostsOf, lab, labText, requestIn, shortForm } from './support.js';

const sized = (...cores) => cores.map((each) => ({ cores: each }));
const east = (...cores) => federation({ east: { hosts: sized(...cores) } });
const GPU = [{ kind: 'GPU', count: 1 }];

describe('packing', () => {
  it.each([
    ['one site', east(8, 8, 8)],
    ['three sites', federation({ a: { hosts: sized(8) }, b: { hosts: sized(8) }, c: { hosts: sized(8) } })],
  ])('leaves whole hosts for later slices, in %s', (_, domains) => {
    const beside = [];
    for (const cores of [2, 2, 4, 8, 8]) beside.push(planFor(domains, request({ n: { cores } }), { beside }));
    expect(new Set(beside.slice(0, 3).map(({ nodes }) => nodes[0].host)).size).toBe(1);
  });

  it('fills every core of forty hosts that have little memory to spare', () => {
    const chance = seededChance(1);
    const pick = (...values) => values[Math.floor(chance() * values.length)];
    const loads = Array.from({ length: 40 }, () =>
      Array.from({ length: 6 }, () => ({ cores: pick(1, 2, 4, 8, 16), memory: pick(2, 8, 32, 64) })),
    );
    const total = (nodes, measure) => nodes.reduce((sum, node) => sum + node[measure], 0);
    const hosts = loads.map((nodes) => ({ cores: total(nodes, 'cores'), memory: total(nodes, 'memory') + 8 }));
    const nodes = Object.fromEntries(loads.flat().map((node, n) => [`n${n}`, node]));
    expect(planFor(federation({ east: { hosts } }), request(nodes), { budget: 5e7 }).nodes).toHaveLength(240);
  });

  it('keeps plain nodes off the hosts with GPUs', () => {
    const domains = federation({ east: { hosts: [{ cores: 4, components: GPU }, { cores: 64 }] } });
    expect(hostsOf(planFor(domains, request({ n: { cores: 4 } })))).toEqual(['h1']);
  });

  it('fills many equal hosts to the last core, where best fit does not, and proves that one more is too many', () => {
    const hosts = sized(...Array(20).fill(10));
    const domains = federation({ a: { hosts }, b: { hosts }, c: { hosts } });
    const singles = (cores, count) => Array.from({ length: count }, (_, n) => [`n${cores}-${n}`, { cores }]);
    const nodes = (threes) => request(Object.fromEntries([...singles(4, 60), ...singles(3, threes)]));
    expect(planFor(domains, nodes(120), { budget: 5_000_000 }).nodes).toHaveLength(180);
    const crowded = request(Object.fromEntries([...singles(6, 41), ...singles(5, 39)]));
    expect(reasonFor(domains, crowded, { budget: 5_000_000 }).code).toBe('hosts-fragmented');
  });

  it('splits a group that does not say only if no arrangement of one site holds it', () => {
    const domains = federation({ east: { hosts: sized(6, 4) }, west: { hosts: sized(3) } });
    const plan = planFor(
      domains,
      request({ a: { cores: 2, in: 'east' }, b: { cores: 2, in: 'east' }, g: { cores: 3, count: 2 } }),
    );
    expect(sitesOf(plan)).toEqual(['east', 'east', 'east', 'east']);
  });
});

describe('a refusal', () => {
  it('tells a node too large for any host from room that is spread over hosts, and suggests what fits', () => {
    const domains = east(8, 8);
    expect(reasonFor(domains, request({ n: { cores: 10 } }))).toMatchObject({
      code: 'no-host-large-enough',
      needed: 10,
      free: 8,
      retryable: false,
      suggestion: { cores: 8 },
    });
    const beside = [planFor(domains, request({ g: { cores: 5, count: 2 } }))];
    expect(reasonFor(domains, request({ n: { cores: 6 } }), { beside })).toMatchObject({
      code: 'hosts-fragmented',
      needed: 6,
      free: 3,
      retryable: true,
      suggestion: { cores: 3 },
    });
  });

  it('shrinks two measures at once if one is not enough', () => {
    const domains = federation({ east: { hosts: [{ cores: 8, memory: 100 }] } });
    expect(reasonFor(domains, request({ n: { cores: 9, memory: 500 } })).suggestion).toMatchObject({
      cores: 8,
      memory: 100,
    });
  });

  it.each([
    ['a mistyped host', { host: 'urn:eest#h1' }, { code: 'unknown-host', suggestion: { host: 'urn:east#h1' } }],
    ['a host too small', { host: 'h0', cores: 6 }, { host: 'urn:east#h0', suggestion: { host: 'urn:east#h1' } }],
    ['a component that nobody has', { components: GPU }, { code: 'resource-not-offered' }],
    ['a hardware type that nobody has', { hardwareType: 'd430' }, { code: 'resource-not-offered' }],
  ])('explains %s', (_, node, reason) => {
    expect(reasonFor(east(4, 8), request({ n: node }))).toMatchObject(reason);
  });

  it('comes for a set by host where no pool lists hosts', () => {
    const asked = request({ g: { count: 2 } }, [], { hostEach: ['g'] });
    expect(reasonFor(federation({ east: { cores: 8 } }), asked).code).toBe('affinity-unmet');
  });
});

describe('a slice that runs', () => {
  const domains = east(8, 8, 8);
  const sets = { oneHost: ['a', 'b'], hostEach: ['g'] };
  const nodes = (count) => ({ a: { cores: 2 }, b: { cores: 2 }, g: { cores: 2, count } });
  const keep = planFor(domains, request(nodes(2), [], sets));

  it('keeps its hosts when it grows, and new members keep the sets', () => {
    const grown = planFor(domains, request({ ...nodes(3), c: {} }, [], { ...sets, oneHost: ['a', 'b', 'c'] }), {
      keep,
    });
    expect(grown.nodes).toEqual(expect.arrayContaining(keep.nodes));
  });

  it('moves only what was on a failed host', () => {
    const lost = keep.nodes[0].host;
    const repaired = planFor(domains, request(nodes(2), [], sets), { keep, failed: new Set([lost]) });
    expect(repaired.nodes.map(({ host }) => host)).not.toContain(lost);
    expect(repaired.nodes).toEqual(expect.arrayContaining(keep.nodes.filter(({ host }) => host !== lost)));
  });
});

describe('the short form', () => {
  it("counts a provider's subclass as its superclass, and never the other way", async () => {
    const tensor = { id: '#TensorCard', 'rdfs:subClassOf': { id: 'sv:GPU' } };
    const fat = { id: '#Fat', 'rdfs:subClassOf': { id: '#Rack' } };
    const domains = await lab({
      hosts: [
        { id: '#a', cores: 8, hardwareType: fat, components: [{ kind: tensor }, { kind: 'SmartNIC' }] },
        { id: '#b', cores: 8, hardwareType: 'Rack', components: [{ kind: 'NIC', count: 3 }] },
      ],
    });
    const wanting = (fields) => asking({ nodes: { id: '#n', ...fields } });
    for (const kind of ['gpu', 'TensorCard', 'SmartNIC', { id: 'sv:GPU' }])
      expect(hostsOf(planFor(domains, await wanting({ components: { kind } })))).toEqual(['a']);
    expect(hostsOf(planFor(domains, await wanting({ count: 4, components: { kind: 'NIC' } }))).sort()).toEqual([
      ...'abbb',
    ]);
    expect(hostsOf(planFor(domains, await wanting({ count: 2, cores: 8, hardwareType: 'rack' }))).sort()).toEqual([
      ...'ab',
    ]);
    expect(reasonFor(domains, await wanting({ count: 2, cores: 8, hardwareType: 'Fat' })).suggestion.count).toBe(1);
  });

  it('lets a pool with no hosts offer what it states, as a sum', async () => {
    const domains = await lab({ cores: 64, hardwareType: 'r750', components: { kind: 'GPU', model: 'T4', count: 3 } });
    const wanting = (count) => asking({ nodes: { id: '#n', count, cores: 1, hardwareType: 'r750', components: GPU } });
    expect(planFor(domains, await wanting(3)).nodes[0]).toMatchObject({ components: [{ model: 'T4', count: 1 }] });
    expect(reasonFor(domains, await wanting(4))).toMatchObject({ code: 'insufficient-capacity', needed: 4, free: 3 });
  });

  it('warns of an oversize node only where no host says that it fits', async () => {
    const warnings = async (pool, cores) =>
      planFor(await lab(pool), await asking({ nodes: { id: '#n', cores } })).warnings.map(({ code }) => code);
    expect(await warnings({ cores: 99 }, 17)).toEqual(['oversize-node']);
    expect(await warnings({ cores: 99 }, 16)).toEqual([]);
    expect(await warnings({ units: 3, unit: { cores: 32 } }, 17)).toEqual([]);
    expect(await warnings({ hosts: { id: '#a', cores: 99 } }, 17)).toEqual([]);
  });

  it.each([
    ['bad-component', { nodes: { id: '#n', components: { model: 'T4' } } }],
    ['bad-component', { nodes: { id: '#n', components: { kind: 'GPU', memory: 80000 } } }],
    ['out-of-range', { nodes: { id: '#n', components: { kind: 'GPU', count: -1 } } }],
    ['conflicting-values', { nodes: { id: '#n', hardwareType: ['a', 'b'] } }],
    ['misplaced-constraint', { nodes: { id: '#n', model: 'T4' } }],
    ['misplaced-constraint', { nodes: { id: '#n', by: 'host' } }],
    ['bad-constraint', { nodes: { id: '#n' }, sets: { type: 'Apart', by: 'rack', elements: '#n' } }],
  ])('refuses a request with %s', async (code, fields) => {
    expect(readRequest(await describeText(shortForm(fields))).reasons).toMatchObject([{ code }]);
  });

  it.each([
    ['bad-component', labText({ hosts: { id: '#a', cores: 1 }, components: GPU })],
    ['misplaced-constraint', labText({ cores: 1 }, { hosts: { id: '#a', cores: 1 } })],
    [
      'duplicate-host',
      labText(
        {},
        { pools: ['VM', 'BareMetal'].map((resourceType) => ({ resourceType, hosts: { id: '#a', cores: 1 } })) },
      ),
    ],
  ])('refuses an advertisement with %s', async (code, text) => {
    expect(new KnowledgeBase().prepare([['lab', await describeText(text)]]).reasons).toMatchObject([{ code }]);
  });
});

describe('real inputs', () => {
  const twoLabs = async () => domainsOf([await caseFile('two-labs.xml')]);

  it('get the only machine of their hardware type, and never two', async () => {
    const { nodes } = planFor(await twoLabs(), requestIn(await caseFile('one-gpu9.rspec')));
    expect(nodes).toMatchObject([{ host: 'urn:publicid:IDN+other.example+node+new1' }]);
    expect(reasonFor(await twoLabs(), requestIn(await caseFile('two-gpu9.rspec')))).toMatchObject({
      needed: 2,
      free: 1,
    });
  });

  it('get the host that component_id names', async () => {
    const node =
      '<node client_id="a" component_id="urn:publicid:IDN+lab.example+node+old2"><sliver_type name="raw-pc"/></node>';
    const asked = await describeText(
      `<rspec xmlns="http://www.geni.net/resources/rspec/3" type="request">${node}</rspec>`,
    );
    expect(hostsOf(planFor(await twoLabs(), requestIn(asked)))).toEqual(['old2']);
  });

  it('get the host that component_id names by its IRI', async () => {
    const sample = domainsOf(await describeFolder(projectFile('fixtures/federation')));
    const { id } = sample
      .flatMap(({ pools }) => pools.flatMap(({ hosts = [] }) => hosts))
      .find(({ id }) => id.endsWith('gpu3'));
    const asked = await describeText(
      `<rspec xmlns="http://www.geni.net/resources/rspec/3" type="request"><node client_id="a" component_id="${id}"/></rspec>`,
    );
    expect(hostsOf(planFor(sample, requestIn(asked)))).toEqual(['gpu3']);
  });

  it('get no link inside a site that is faster than its ports', async () => {
    const sample = domainsOf(await describeFolder(projectFile('fixtures/federation')));
    expect(reasonFor(sample, requestIn(await caseFile('fast-local-link.json')))).toMatchObject({
      code: 'insufficient-bandwidth',
      needed: 900e12,
      suggestion: { bandwidth: 40e9 },
    });
  });
});

describeWithShared('an InstaGENI rack', () => {
  const rack = async () =>
    domainsOf([await describeFile(sharedFile('corpus/rspec/advertisement/7cc6de-uchicago-ig.rspec.xml'))]);

  it('has no host with 9 TB of memory', async () => {
    expect(reasonFor(await rack(), requestIn(await caseFile('huge-vm.json')))).toMatchObject({
      code: 'no-host-large-enough',
      needed: 9_000_000,
    });
  });

  it('does not say how many cores its hosts have, and so warns of a node with very many', async () => {
    const plan = embed(new Substrate(await rack()), await asking({ nodes: { id: '#n', cores: 2000 } }));
    expect(plan.warnings).toMatchObject([{ code: 'oversize-node' }]);
  });
});
