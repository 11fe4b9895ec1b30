import { beforeAll, describe, expect, it } from 'vitest';
import { dumbbell } from '../../api/support/documents.js';
import { call } from '../../support/server.js';
import { ask, refusalOf, select, suiteServer } from './support.js';

const server = suiteServer();
const tokens = {};
const slices = {};
const as = (name, options) => ({ token: tokens[name], ...options });

beforeAll(async () => {
  const roles = { ada: 'user', bob: 'user', eve: 'user', root: 'operator' };
  for (const [name, role] of Object.entries(roles))
    tokens[name] = (await server.service.access.issue(name, role)).token;
  tokens.provider = (await server.service.access.issue('ada', 'provider')).token;
  for (const name of ['ada', 'bob']) {
    const body = dumbbell({ bootScript: `password-of-${name}` });
    slices[name] = (await call(server.url, 'POST', '/v1/slices', { body, token: tokens[name] })).json.id;
  }
});

const shapes = (id) => {
  const [request, manifest] = ['request', 'manifest'].map((part) => `<urn:selvedge:slice:${id}/${part}>`);
  const script = 'request:postBootScript';
  return [
    'SELECT * { ?s ?p ?o }',
    'SELECT * { GRAPH ?g { ?s ?p ?o } }',
    'SELECT ?g { GRAPH ?g {} }',
    `SELECT * { GRAPH ${manifest} { ?s ?p ?o } }`,
    `SELECT * FROM ${request} FROM ${manifest} { ?s ?p ?o }`,
    `SELECT * FROM NAMED ${request} { GRAPH ?g { OPTIONAL { ?s ?p ?o } } }`,
    `SELECT (GROUP_CONCAT(?o) AS ?all) { ?s ${script} ?o }`,
    `SELECT ?o { <#slice> (collections:element|${script})+ ?o }`,
    `SELECT ?o { ?o <urn:x:none>* ?o }`,
    'DESCRIBE <#left>',
    `DESCRIBE <#left> FROM ${manifest}`,
    'CONSTRUCT WHERE { ?s ?p ?o }',
  ];
};

describe('who sees a slice', () => {
  it('shows it to its owner and to operators, and to nobody else, in every shape of query', async () => {
    const isShown = ({ text }) => text.includes('password-of-ada') || text.includes(slices.ada);
    for (const query of shapes(slices.ada)) {
      const seen = [];
      // One after another, so that one worker serves them all.
      for (const name of ['ada', 'bob', 'root', 'eve', 'provider']) {
        const answer = await ask(server, query, as(name));
        expect(answer.status, query).toBe(200);
        if (isShown(answer)) seen.push(name);
      }
      expect(seen, query).toEqual(['ada', 'root']);
    }
  });

  it("answers for another's graph as for one that never was", async () => {
    const probes = (id) => {
      const graph = `urn:selvedge:slice:${id}/request`;
      return Promise.all([
        ask(server, `ASK { GRAPH <${graph}> {} }`, as('eve')),
        ask(server, 'SELECT (COUNT(*) AS ?n) { ?s ?p ?o }', as('eve', { search: `?default-graph-uri=${graph}` })),
        ask(server, 'ASK { GRAPH ?g {} }', as('eve', { search: `?named-graph-uri=${graph}` })),
        ask(server, `SELECT (<urn:x:f>(?o) AS ?x) FROM <${graph}> { ?s ?p ?o }`, as('eve')),
      ]).then((answers) => answers.map(({ status, text }) => [status, text]));
    };
    await ask(server, 'ASK {}', as('ada'));
    expect(await probes(slices.ada)).toEqual(await probes('no-such-slice'));
  });

  it('keeps callers apart when they ask at once', async () => {
    const names = Array.from({ length: 24 }, (_, i) => ['ada', 'bob', 'eve'][i % 3]);
    const query = 'SELECT DISTINCT ?script { ?node request:postBootScript ?script }';
    const answers = await Promise.all(names.map((name) => select(server, query, as(name))));
    expect(answers).toEqual(names.map((name) => (name === 'eve' ? [] : [[`password-of-${name}`]])));
  });

  it('counts a triple that two slices state once, and shows everyone what is free', async () => {
    const graphs = Object.values(slices).map((id) => `FROM <urn:selvedge:slice:${id}/request>`);
    for (const from of ['', graphs.join(' ')]) {
      const rows = await select(server, `SELECT ?size ${from} { <#right> compute:specificCE ?size }`, as('root'));
      expect(rows).toHaveLength(1);
    }
    const free = await select(server, 'SELECT DISTINCT ?free { ?port sv:freeBandwidth ?free }', as('eve'));
    expect(free).toEqual([['800000000']]);
  });

  it('needs a token', async () => {
    expect(refusalOf(await ask(server, 'ASK {}'))).toEqual([401, 'unauthenticated']);
  });
});
