import { QueryEngine } from '@comunica/query-sparql';
import { describe, expect, it } from 'vitest';
import { readDescription } from '../../../formats/read-description.ts';
import { domainId, portId, SITES } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { call } from '../../support/server.js';
import { ask, refusalOf, rowsOf, select, suiteServer } from './support.js';

const shared = '<urn:x:operator> <urn:x:phone> "555" .';
const ads = Object.fromEntries(Object.entries(SITES).map(([name, text]) => [name, text + shared]));
const server = suiteServer(() => ({ ads: [folderOf(ads)] }));
const NAMES = 'SELECT ?name { ?domain a sv:Domain ; sv:name ?name } ORDER BY ?name';
const [EAST, WEST] = ['east', 'west'].map((name) => `urn:selvedge:advertisement:${name}.ttl`);
const get = (parameters, headers) => call(server.url, 'GET', `/sparql?${new URLSearchParams(parameters)}`, { headers });
const post = (body, type, search = '') =>
  call(server.url, 'POST', `/sparql${search}`, { body, headers: type && { 'content-type': type } });

describe('the query operation', () => {
  it('takes GET, a posted form and a posted query', async () => {
    const answers = [
      await get({ query: NAMES }),
      await post(new URLSearchParams({ query: NAMES })),
      await post(NAMES, 'Application/SPARQL-Query; charset="UTF-8"'),
    ];
    for (const { type, json } of answers) {
      expect([type, rowsOf(json)]).toEqual(['application/sparql-results+json', [['east'], ['west']]]);
    }
  });

  it('refuses calls that the protocol does not allow', async () => {
    const form = 'application/x-www-form-urlencoded';
    expect(refusalOf(await get('query=ASK{}&query=ASK{}'))).toEqual([400, 'bad-request']);
    expect(refusalOf(await post('ASK {}', 'application/sparql-query', '?query=ASK{}'))).toEqual([400, 'bad-request']);
    expect(refusalOf(await get({ 'default-graph-uri': EAST }))).toEqual([400, 'bad-request']);
    expect(refusalOf(await get({ query: '' }))).toEqual([400, 'unreadable']);
    expect(refusalOf(await post('ASK {}', form))).toEqual([400, 'bad-request']);
    expect(refusalOf(await post('query=ASK{FILTER("%E9")}', form))).toEqual([400, 'bad-request']);
    expect(refusalOf(await post('ASK {}', 'text/plain'))).toEqual([415, 'unsupported-media-type']);
    expect((await post('ASK {}', 'application/sparql-query; charset=UTF-16')).status).toBe(415);
    expect((await call(server.url, 'PUT', '/sparql?query=ASK{}')).status).toBe(405);
  });

  it('refuses an update in every form, and keeps its data', async () => {
    const update = 'DROP ALL';
    for (const answer of [
      await get({ update }),
      await post(new URLSearchParams({ update })),
      await post(update, 'application/sparql-update'),
      await ask(server, '# SELECT\nPREFIX select: <urn:x:> insert data { select:a select:b select:c }'),
    ]) {
      expect(refusalOf(answer)).toEqual([400, 'read-only']);
    }
    expect(refusalOf(await ask(server, 'ASK {} ; DROP ALL'))).toEqual([400, 'unreadable']);
    expect(await select(server, NAMES)).toHaveLength(2);
  });
});

describe('result formats', () => {
  const cell = String.raw`SELECT ?x { BIND ("=1,\"é\"" AS ?x) }`;

  it.each([
    ['text/csv', 'text/csv', 'x\r\n"=1,""é"""\r\n'],
    ['text/tab-separated-values', 'text/tab-separated-values', '?x\n"=1,\\"é\\""\n'],
    ['application/sparql-results+xml', 'application/sparql-results+xml', '<literal>=1,&quot;é&quot;</literal>'],
    ['application/json', 'application/sparql-results+json', '"type":"literal"'],
    ['text/turtle, text/csv;q=0.5, */*;q=0.1', 'text/csv', 'x\r\n'],
    ['text/html,application/xml;q=0.9,*/*;q=0.8', 'application/sparql-results+json', '"vars":["x"]'],
  ])('answers Accept: %s', async (accept, type, part) => {
    const answer = await ask(server, cell, { accept });
    expect([answer.type, answer.headers.get('vary')]).toEqual([type, 'Accept']);
    expect(answer.text).toContain(part);
  });

  it.each(['text/turtle', 'application/n-triples', 'application/rdf+xml', 'application/ld+json'])(
    'writes a graph as %s',
    async (accept) => {
      const { type, text } = await ask(server, 'CONSTRUCT WHERE { ?a topology:linkTo ?b }', { accept });
      const { graph } = await readDescription({ name: 'result', content: text });
      expect([type, graph.map(({ subject }) => subject.value).sort()]).toEqual([accept, ['east', 'west'].map(portId)]);
      expect(text).not.toContain('urn:selvedge:context');
    },
  );

  it('answers ASK and DESCRIBE', async () => {
    expect((await ask(server, 'ask { ?a sv:wiredTo ?b }')).json.boolean).toBe(true);
    expect((await ask(server, 'ASK { ?a sv:translates true }')).json.boolean).toBe(false);
    const { type, text } = await ask(server, `DESCRIBE <${domainId('east')}>`);
    expect([type, text]).toEqual(['text/turtle', expect.stringContaining('sv:name "east"')]);
  });

  it('answers 406 where no accepted format can carry the result', async () => {
    expect((await ask(server, NAMES, { accept: 'text/turtle' })).status).toBe(406);
    expect((await ask(server, 'DESCRIBE sv:name', { accept: 'text/csv' })).status).toBe(406);
    const bell = String.raw`SELECT ("\u0007" AS ?x) {}`;
    expect((await ask(server, bell, { accept: 'application/sparql-results+xml' })).status).toBe(406);
    expect(await select(server, bell)).toEqual([['\u0007']]);
  });
});

describe('the dataset', () => {
  const LINKED = '?a WHERE { ?a topology:linkTo ?b } ORDER BY ?a';
  const from = (clauses, rest = LINKED) => `SELECT ${rest.replace('WHERE', `${clauses} WHERE`)}`;

  it('has each triple once in the default graph, however many graphs hold it', async () => {
    const [[repeated]] = await select(server, 'SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }');
    const distinct = await select(
      server,
      'SELECT (COUNT(*) AS ?n) { SELECT DISTINCT ?s ?p ?o { GRAPH ?g { ?s ?p ?o } } }',
    );
    expect(Number(repeated)).toBeGreaterThan(Number(distinct[0][0]));
    expect(await select(server, 'SELECT (COUNT(*) AS ?n) { ?s ?p ?o }')).toEqual(distinct);
  });

  it('holds inferred triples', async () => {
    const query = `SELECT ?a { GRAPH <${EAST}> { ?a topology:connectedTo <${portId('west')}> ; topology:interfaceOf ?b } }`;
    expect(await select(server, query)).toEqual([[portId('east')]]);
  });

  it('follows FROM, and merges its graphs', async () => {
    expect(await select(server, from(`FROM <${WEST}>`))).toEqual([[portId('west')]]);
    const prefixed = `PREFIX ad: <urn:selvedge:advertisement:> ${from('from ad:east.ttl FROM ad:west.ttl FROM ad:none')}`;
    expect(await select(server, prefixed)).toEqual([[portId('east')], [portId('west')]]);
    const inBoth = from(`FROM <${EAST}> FROM <${WEST}> FROM <${EAST}>`, '?phone WHERE { ?a <urn:x:phone> ?phone }');
    expect(await select(server, inBoth)).toEqual([['555']]);
    expect(await select(server, from(`FROM NAMED <${EAST}>`))).toEqual([]);
    const graphs = '?g WHERE { GRAPH ?g {} }';
    expect(await select(server, from(`FROM NAMED <${EAST}> FROM NAMED <urn:x:none>`, graphs))).toEqual([[EAST]]);
    expect(await select(server, from(`FROM <${EAST}>`, graphs))).toEqual([]);
  });

  it('lets the parameters override FROM', async () => {
    const query = from(`FROM <${WEST}>`);
    expect(rowsOf((await get({ query, 'default-graph-uri': EAST })).json)).toEqual([[portId('east')]]);
    expect(rowsOf((await get({ query, 'default-graph-uri': '' })).json)).toEqual([[portId('west')]]);
    expect(await select(server, query, { search: '?default-graph-uri=no+such+thing' })).toEqual([]);
    const form = new URLSearchParams([
      ['query', 'SELECT ?g { GRAPH ?g { ?a topology:linkTo ?b } } ORDER BY ?g'],
      ['named-graph-uri', WEST],
      ['named-graph-uri', EAST],
    ]);
    expect(rowsOf((await post(form)).json)).toEqual([[EAST], [WEST]]);
  });
});

describe('the text of a query', () => {
  it("prefers the query's own prefixes", async () => {
    const query = 'PREFIX sv: <urn:mine:> SELECT (sv:a:b AS ?mine) (owl:Class AS ?given) (<#left> AS ?relative) {}';
    const expected = ['urn:mine:a:b', 'http://www.w3.org/2002/07/owl#Class', 'selvedge:/request#left'];
    expect(await select(server, query)).toEqual([expected]);
  });

  it.each([
    ['SELECT * { ?a sv:name }', 1, 'near "}"'],
    ['# first\r\nSELECT *\r\nFROM\r\ngraph:capacity {\r\n  ?a ?b }', 5, 'near "}"'],
    ['SELECT * {\n  ?a sv:name ?b .\n  ?a svv:name ?c\n}', 3, 'the prefix svv: is not declared'],
    ['SELECT * FROM nowhere:x {}', 1, 'the prefix nowhere: is not declared'],
    ['SELECT (1 - 2 - 3 AS ?x) {\n?a }', 2, 'near "}"'],
    ['SELECT * {\n  ?a ?b ?c', 2, 'near "?c"'],
    ['SELECT ?a { ?a ?b ?c } GROUP BY ?b', 1, 'neither in GROUP BY nor inside an aggregate'],
    ['SELECT ?a (COUNT(*) AS ?n) { ?a ?b ?c }', 1, 'neither in GROUP BY nor inside an aggregate'],
    ['\n\nSELCT * {}', 3, 'near "SELCT"'],
    ['SELECT * {\n  FILTER (?a > )\n  ?a ?b ?c\n}', 2, 'near ")"'],
  ])('names the line of the fault in %j', async (query, line, part) => {
    const { status, json } = await ask(server, query);
    expect([status, json.reasons[0].line, json.detail]).toEqual([400, line, expect.stringContaining(part)]);
  });

  it('does arithmetic from left to right', async () => {
    const query = 'SELECT (10 - 3 - 2 AS ?a) (100 * 5 / 20 * 2 AS ?b) (10 -3 + 2 * 4 AS ?c) (8/2/2 AS ?d) {}';
    expect(await select(server, query)).toEqual([['5', '50', '15', '2']]);
  });

  it('takes keywords in strings, IRIs, names and comments for what they are', async () => {
    const query = `SELECT ?service (sv:from AS ?limit) # SERVICE LIMIT 0 {{{
      { VALUES ?service { "SERVICE }" '''it's "FROM" <x>''' <urn:x#SERVICE> } } # LIMIT`;
    expect((await select(server, query)).map(([value]) => value)).toEqual([
      'SERVICE }',
      `it's "FROM" <x>`,
      'urn:x#SERVICE',
    ]);
  });
});

describe('clients', () => {
  it('describes the service', async () => {
    const { type, text } = await call(server.url, 'GET', '/sparql');
    const { graph } = await readDescription({ name: 'description', content: text });
    const valuesOf = (name) =>
      graph.filter(({ predicate }) => predicate.value.endsWith(name)).map(({ object }) => object.value);
    expect([type, valuesOf('#endpoint'), valuesOf('#resultFormat').length]).toEqual([
      'text/turtle',
      [server.endpoint],
      8,
    ]);
    expect(valuesOf('#feature')).toEqual(['http://www.w3.org/ns/sparql-service-description#UnionDefaultGraph']);
  });

  it("answers Comunica's client, which finds out what the URL is", async () => {
    const [engine, context] = [new QueryEngine(), { sources: [server.endpoint] }];
    const prefixed = (query) => `PREFIX sv: <urn:selvedge:vocab#> ${query}`;
    const rows = await (await engine.queryBindings(prefixed(NAMES), context)).toArray();
    expect(rows.map((row) => row.get('name').value)).toEqual(['east', 'west']);
    const quads = await engine.queryQuads(prefixed('CONSTRUCT WHERE { ?a sv:wiredTo ?b }'), context);
    expect(await quads.toArray()).toHaveLength(2);
    expect(await engine.queryBoolean(prefixed('ASK { ?a sv:wiredTo ?b }'), context)).toBe(true);
  });
});
