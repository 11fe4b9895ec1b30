import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { cookbook, queryWith } from '../../../api/index.ts';
import { localName } from '../../../model/names.ts';
import { domainId, request, site, turtle } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { call } from '../../support/server.js';
import { select, suiteServer } from './support.js';

const recipes = new Map(cookbook().map((recipe) => [recipe.name, recipe]));

/** Each row as one line, with IRIs by their short names. */
async function cook(server, name, values = {}) {
  const rows = await select(server, queryWith(recipes.get(name), new Map(Object.entries(values))));
  return rows.map((row) => row.map((value = '-') => (value.includes('#') ? localName(value) : value)).join(' '));
}

describe('the cookbook on the sample federation', () => {
  const strays = {
    a: site('ash', 'birch', { tags: '5-9' }),
    b: site('birch', 'ash', { tags: '10-20' }),
    d: turtle(`<x:terms#dune> a sv:Domain ; sv:pool [ domain:hasResourceType compute:VM ; compute:numCPUCores 100 ;
      sv:hasComponent [ sv:componentKind sv:FPGA ; sv:count 3 ] ] .`),
    c: `${site('cedar', 'ash')} <${domainId('cedar')}> a <x:terms#Leafy> .`,
  };
  const server = suiteServer(() => ({ ads: [projectFile('fixtures/federation'), folderOf(strays)] }));
  const ids = {};
  beforeAll(async () => {
    const nodes = ['harbor', 'delta'].map((domain) => ({ id: `#${domain}-node`, domain, size: 'XOSmall' }));
    const links = { id: '#fat', bandwidth: 9e8, connects: nodes.map(({ id }) => id) };
    const bodies = {
      dumbbell: readFileSync(projectFile('fixtures/requests/dumbbell.jsonld')),
      fat: request({ nodes, links, duration: '1h' }),
    };
    for (const [name, body] of Object.entries(bodies))
      ids[name] = (await call(server.url, 'POST', '/v1/slices', { body })).json.id;
    const work = { element: 'https://coastal.example/network#to-exchange', message: 'splice' };
    const body = JSON.stringify({ ...work, start: '2099-01-01T00:00:00Z', end: '2099-01-02T00:00:00Z' });
    await call(server.url, 'POST', '/v1/maintenance', { body });
  });
  const answer = async (name, { slice, ...values } = {}) => {
    const lines = await cook(server, name, { ...values, ...(slice && { slice: ids[slice] }) });
    return lines.map((line) => line.replace(ids.dumbbell, 'dumbbell').replace(ids.fat, 'fat'));
  };

  const CASES = [
    ['translators', {}, ['exchange exchange 7', 'lakes lakes 9']],
    [
      'domains',
      {},
      expect.arrayContaining(['backbone false false true false backbone', 'hub false true true true hub']),
    ],
    [
      'nearly-full-ports',
      {},
      ['delta to-exchange bandwidth 90 100000000 1000000000', 'exchange to-delta bandwidth 90 100000000 1000000000'],
    ],
    ['nearly-full-ports', { percent: '4' }, expect.arrayContaining(['harbor-rack lab tags 4 48 50'])],
    ['reachable', {}, ['ash birch birch']],
    ['reachable', { from: 'harbor' }, expect.objectContaining({ length: 14, 0: 'harbor backbone backbone' })],
    ['reachable', { from: 'cedar' }, []],
    ['wires', {}, expect.objectContaining({ length: 22, 5: 'delta exchange 100000000 to-exchange to-delta' })],
    ['one-sided-links', {}, ['cedar uplink uplink']],
    [
      'edge-ports',
      {},
      [
        'cedar uplink 100-102 1000000000',
        'exchange cloud 3000-3099 10000000000',
        'harbor-rack lab 102-149 10000000000',
        'lakes institute 800-899 10000000000',
        'lakes telescope 800-899 10000000000',
        'summit-rack observatory 301-319 1000000000',
      ],
    ],
    ['ports-for-tag', { tag: '3099' }, ['exchange cloud 3000-3099 false']],
    ['tag-mismatches', {}, ['uplink 5-9 uplink 10-20']],
    [
      'single-homed',
      {},
      [
        'ash birch',
        'birch ash',
        'delta exchange',
        'harbor harbor-rack',
        'lakes exchange',
        'mesa exchange',
        'prairie prairie-rack',
        'summit summit-rack',
      ],
    ],
    [
      'free-capacity',
      { site: 'harbor' },
      ['harbor bare-metal 4 - - -', 'harbor vm - 126 382000 3820', 'harbor volume 64 - - 8000'],
    ],
    ['free-components', {}, ['mesa gpu1 A100 2 2', 'mesa gpu2 T4 2 2', 'mesa gpu3 T4 2 2']],
    ['free-components', { kind: 'nic' }, ['mesa gpu1 ConnectX-6 1 1']],
    ['free-components', { kind: 'FPGA' }, ['dune - - 3 3']],
    [
      'sites-with-room',
      { cores: '96' },
      ['ash 5000 15000000', 'birch 5000 15000000', 'cedar 5000 15000000', 'harbor 126 382000', 'dune 100 -'],
    ],
    ['slices', {}, [expect.stringMatching(/^fat local active /), expect.stringMatching(/^dumbbell local active /)]],
    [
      'slices-on-port',
      { domain: 'exchange', port: 'to-coastal' },
      ['exchange to-coastal 100 dumbbell local wire', 'exchange to-coastal 101 fat local fat'],
    ],
    ['slice-nodes', { slice: 'dumbbell' }, ['dumbbell left harbor vm 1', 'dumbbell right summit vm 1']],
    [
      'slice-routes',
      { slice: 'fat' },
      ['0 harbor - 101', '1 harbor-rack 101 101', '2 coastal 101 101', '3 exchange 101 700', '4 delta 700 -'].map(
        (hop) => `fat fat 0 ${hop}`,
      ),
    ],
    [
      'workflow-order',
      { slice: 'dumbbell' },
      [
        'left harbor wire harbor-rack',
        'right summit wire summit-rack',
        'wire coastal wire harbor-rack',
        'wire exchange wire harbor-rack',
        'wire exchange wire summit-rack',
      ].map((wait) => `dumbbell ${wait}`),
    ],
    [
      'path',
      { from: 'prairie', to: 'prairie-rack' },
      [expect.stringMatching(/^0 prairie - \d+ to-prairie-rack$/), expect.stringMatching(/^1 prairie-rack \d+ - -$/)],
    ],
    [
      'unstitchable-sites',
      { bandwidth: '200000000' },
      expect.arrayContaining(['ash birch infeasible no-common-tag', 'delta harbor infeasible insufficient-bandwidth']),
    ],
    ['classes', {}, ['Leafy cedar']],
    [
      'maintenance',
      {},
      [expect.stringMatching(/^to-exchange coastal 2099-01-01T00:00:00Z 2099-01-02T00:00:00Z splice$/)],
    ],
    ['terms', { word: 'WIREDTO' }, ['wiredTo A port on another switch, where each of the two names the other.']],
  ];

  it.each(CASES)('answers %s with %j', async (name, values, expected) => {
    expect(await answer(name, values)).toEqual(expected);
  });

  it('serves every entry, each of which is tested and in the manual', async () => {
    const { queries, prefixes } = (await call(server.url, 'GET', '/v1/cookbook')).json;
    expect(new Set(queries.map(({ name }) => name))).toEqual(new Set(CASES.map(([name]) => name)));
    expect(prefixes.sv).toBe('urn:selvedge:vocab#');
    const manual = readFileSync(projectFile('docs/sparql.md'), 'utf8');
    for (const { name, title } of queries) expect(manual).toContain(`| \`${name}\` | ${title} |`);
  });

  it('uses only terms that the ontology defines', async () => {
    const query = `SELECT DISTINCT ?property {
      VALUES ?graph { graph:federation graph:capacity graph:slices }
      GRAPH ?graph { ?s ?property ?o }
      FILTER NOT EXISTS { GRAPH graph:ontology { ?property rdfs:comment ?comment } }
      FILTER (?property != rdf:type) }`;
    expect(await select(server, query)).toEqual([]);
  });
});

describe('the cookbook on a domain of several switches', () => {
  const server = suiteServer(() => ({ ads: [projectFile('fixtures/federation/lakes.ttl')] }));

  it('finds the slices on inner wires, and their backups', async () => {
    const connects = ['lakes-institute', 'lakes-telescope'].map((port) => ({ port }));
    await call(server.url, 'POST', '/v1/slices', { body: request({ links: { connects, backup: 'WireDisjoint' } }) });
    const ports = (await cook(server, 'slices-on-port')).map((row) => row.split(' ')[1]);
    expect(ports.join(' ')).toBe('east-north east-west institute north-east north-west telescope west-east west-north');
  });
});

describeWithShared('the cookbook on the real federation', () => {
  const server = suiteServer(() => ({ ads: [sharedFile('corpus/exogeni/ads')] }));

  it("agrees with the embedder's view", async () => {
    const { domains, wires } = server.service.federation.substrate;
    const firstWords = async (name) => (await cook(server, name)).map((line) => line.split(' ')[0]).sort();
    const namesOf = (list) => list.map(({ name }) => name).sort();
    expect(await firstWords('domains')).toEqual(namesOf(domains));
    expect(await firstWords('translators')).toEqual(namesOf(domains.filter(({ translates }) => translates)));
    expect(await cook(server, 'wires')).toHaveLength(wires.length);
    expect(await cook(server, 'reachable')).toHaveLength(domains.length - 1);
    expect(await cook(server, 'nearly-full-ports')).toEqual([]);
    expect(await cook(server, 'tag-mismatches')).toEqual([expect.stringMatching(/ 732-736 .* 3800-3999$/)]);
  });
});
