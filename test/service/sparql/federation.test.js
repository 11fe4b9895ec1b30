import { beforeEach, describe, expect, it } from 'vitest';
import { dumbbell, portId, SITES } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { call } from '../../support/server.js';
import { ask, refusalOf, select, suiteMock, suiteServer } from './support.js';

const ROWS = JSON.stringify({
  head: { vars: ['x'] },
  results: { bindings: [{ x: { type: 'literal', value: 'far' } }] },
});
const answerRows = (response, text = ROWS) =>
  response.writeHead(200, { 'content-type': 'application/sparql-results+json' }).end(text);

const unlisted = suiteMock((_, response) => answerRows(response));
const listed = suiteMock(({ url }, response) => {
  const location = { '/away': `${unlisted.url}/rows`, '/moved': '/rows', '/loop': '/loop' }[url];
  if (location) return response.writeHead(307, { location }).end();
  if (url === '/cut') return answerRows(response, ROWS.slice(0, -3));
  if (url === '/cut-xml') {
    const xml = '<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head><variable name="x"/></head><results>';
    return response.writeHead(200, { 'content-type': 'application/sparql-results+xml' }).end(xml);
  }
  if (url === '/xml') {
    const row =
      '<binding name="x"><bnode>b</bnode></binding><binding name="o"><literal xml:lang="de">fern</literal></binding>';
    const xml = `<sparql xmlns="http://www.w3.org/2005/sparql-results#"><results><result>${row}</result></results></sparql>`;
    return response.writeHead(200, { 'content-type': 'application/sparql-results+xml' }).end(xml);
  }
  if (url === '/page') return response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Log in</p>');
  if (url === '/down') return response.writeHead(500).end();
  return answerRows(response);
});
const west = suiteServer(() => ({ ads: [folderOf({ 'west.ttl': SITES['west.ttl'] })] }));
const east = suiteServer(() => ({
  ads: [folderOf({ 'east.ttl': SITES['east.ttl'] })],
  queries: {
    timeLimit: 120_000,
    services: [
      west.endpoint,
      ...['rows', 'away', 'loop', 'cut', 'cut-xml', 'xml', 'page', 'down'].map((path) => `${listed.url}/${path}`),
      `${listed.url.replace('//', '//:s%40cret@')}/moved`,
    ],
  },
}));
const far = (target, silent = '') => `SELECT ?x { SERVICE ${silent} <${target}> { ?x ?p ?o } }`;

beforeEach(() => {
  listed.calls.length = 0;
  return () => expect(unlisted.calls).toEqual([]);
});

describe('SERVICE', () => {
  const across = (target) => `?near sv:hasPort [ topology:linkTo ?port ] ; sv:name ?here .
    SERVICE ${target} { ?far sv:hasPort ?port ; sv:name ?there }`;

  it('joins two servers, in every form of query', async () => {
    const where = `{ ${across(`<${west.endpoint}>`)} }`;
    expect(await select(east, `SELECT ?here ?there ?port ${where}`)).toEqual([['east', 'west', portId('west')]]);
    expect((await ask(east, `SELECT ?here ?there ${where}`, { accept: 'text/csv' })).text).toBe(
      'here,there\r\neast,west\r\n',
    );
    expect((await ask(east, `ASK ${where}`)).json.boolean).toBe(true);
    expect((await ask(east, `CONSTRUCT { ?near sv:name ?there } ${where}`)).text).toContain('#east> sv:name "west"');
    expect((await ask(east, `DESCRIBE ?near ${where}`)).text).toContain('sv:name "east"');
  });

  it('takes an endpoint from a variable', async () => {
    const query = `SELECT ?there { VALUES ?endpoint { <${west.endpoint}> } ${across('?endpoint')} }`;
    expect(await select(east, query)).toEqual([['west']]);
  });

  it("keeps to the query's dataset", async () => {
    const query = (from) => `SELECT ?g ${from} { SERVICE <${listed.url}/rows> { ?x <x:p> <x:o> }
      { GRAPH ?g { ?d sv:freeTagCount 1000 } } UNION { ?d sv:translates ?g } } ORDER BY ?g`;
    expect(await select(east, query(''))).toEqual([['urn:selvedge:graph:capacity'], ['false']]);
    expect(await select(east, query('FROM graph:federation FROM graph:capacity'))).toEqual([['false']]);
    expect(await select(east, query('FROM NAMED graph:capacity'))).toEqual([['urn:selvedge:graph:capacity']]);
  });

  it('asks the other server afresh each time', async () => {
    const query = `SELECT ?state { SERVICE <${west.endpoint}> { ?slice a sv:Slice ; sv:sliceState ?state } }`;
    expect(await select(east, query)).toEqual([]);
    await call(west.url, 'POST', '/v1/slices', { body: dumbbell().replace('"east"', '"west"') });
    expect(await select(east, query)).toEqual([['active']]);
  });

  it('calls nothing that is not listed, however the query gets there', async () => {
    const target = `${unlisted.url}/rows`;
    for (const query of [
      far(target),
      far(target, 'SILENT'),
      far(`${listed.url}/away`),
      far(`${listed.url}/away`, 'SILENT'),
      far(`${listed.url}/rows/more`),
      far(`${listed.url}/rows?update=DROP%20ALL`),
      `SELECT * { BIND (IRI("${target}") AS ?e) SERVICE ?e { ?x ?p ?o } }`,
      `SELECT * { VALUES ?e { <${target}> } SERVICE SILENT ?e { ?x ?p ?o } }`,
      `ASK { FILTER EXISTS { SERVICE <${target}> { ?x ?p ?o } } }`,
    ]) {
      expect(refusalOf(await ask(east, query)), query).toEqual([403, 'service-not-allowed']);
    }
    expect(new Set(listed.calls.map(({ url }) => url))).toEqual(new Set(['/away']));
    expect(refusalOf(await ask(west, far(target)))).toEqual([403, 'service-not-allowed']);
    expect(await select(west, `SELECT * FROM <${target}> { ?s ?p ?o }`)).toEqual([]);
  });

  it('reads no file', async () => {
    const file = new URL(`file://${folderOf(SITES)}/west.ttl`);
    expect((await ask(east, far(file.href))).status).toBeGreaterThanOrEqual(400);
  });

  it("sends the operator's credentials to their own endpoint alone, and never the caller's", async () => {
    expect(await select(east, far(`${listed.url}/moved`), { token: 'of-the-caller' })).toEqual([['far']]);
    const sent = new Set(listed.calls.map(({ url, headers }) => `${url} ${headers.authorization}`));
    expect(sent).toEqual(new Set([`/moved Basic ${btoa(':s@cret')}`, '/rows undefined']));
    expect(JSON.stringify(listed.calls)).not.toContain('of-the-caller');
  });

  it.each(['down', 'cut', 'cut-xml', 'page', 'loop'])(
    'fails on an endpoint that gives no whole answer: %s',
    async (path) => {
      expect(refusalOf(await ask(east, far(`${listed.url}/${path}`)))).toEqual([502, 'service-failed']);
    },
  );

  it('sends the values that it has, and keeps blank nodes and languages of an answer in XML', async () => {
    const rows = await select(
      east,
      `SELECT ?name (isBlank(?x) AS ?blank) (LANG(?o) AS ?language) {
      ?d sv:translates false ; sv:name ?name . SERVICE <${listed.url}/xml> { ?x <x:p> ?name , ?o } }`,
    );
    expect(rows).toEqual([['east', 'true', 'de']]);
    expect(listed.calls.map(({ body }) => new URLSearchParams(body).get('query'))).toEqual([
      expect.stringMatching(/VALUES \?name {\s*"east"\s*}/),
    ]);
  });

  it('lets SILENT pass over a listed endpoint that is down', async () => {
    expect(await select(east, far(`${listed.url}/down`, 'SILENT'))).toEqual([[undefined]]);
  });
});

describe('SERVICE back to the same server', () => {
  const services = [];
  const server = suiteServer(() => ({ queries: { timeLimit: 120_000, services } }));

  it("sees no more than the caller's own slices", async () => {
    // The port is known only now.
    services.push(server.endpoint);
    const issue = async (name) => ({ token: (await server.service.access.issue(name, 'user')).token });
    const scripts = '?node request:postBootScript ?script';
    expect(await select(server, `SELECT * { SERVICE <${server.endpoint}> { ?d sv:hasPort ?p } }`)).toHaveLength(2);
    const [ada, eve] = [await issue('ada'), await issue('eve')];
    await call(server.url, 'POST', '/v1/slices', { body: dumbbell({ bootScript: 'password' }), ...ada });

    const query = `SELECT DISTINCT ?script { OPTIONAL { ${scripts} } SERVICE SILENT <${server.endpoint}> { ${scripts} } }`;
    expect(await select(server, query, ada)).toEqual([['password']]);
    expect(await select(server, query, eve)).toEqual([[undefined]]);
    const { json } = await ask(server, query.replace('SILENT', ''), ada);
    expect(json.detail).toContain('it answered 401');
  });
});
