import { describe, expect, it } from 'vitest';
import { request } from '../../api/support/documents.js';
import { projectFile } from '../../support/requirements.js';
import { call } from '../../support/server.js';
import { ask, refusalOf, select, suiteServer } from './support.js';

const server = suiteServer(() => ({ ads: [projectFile('fixtures/federation')], queries: { rowLimit: 200 } }));
const between = (from, to, bandwidth) => {
  const nodes = [from, to].map((domain) => ({ id: `#${domain}`, domain, size: 'XOSmall' }));
  return request({ nodes, links: { id: '#link', connects: nodes.map(({ id }) => id), bandwidth } });
};
const outcomeOf = (asked) =>
  select(server, `SELECT ?o ?r { SERVICE sv:paths { ?p ${asked} ; sv:outcome ?o OPTIONAL { ?p sv:reason ?r } } }`);

describe('SERVICE sv:paths', () => {
  it('gives each pair of sites the path that a request gets', async () => {
    const sites = 'VALUES ?a { "harbor" "summit" "delta" } VALUES ?b { "prairie" "delta" } FILTER (?a != ?b)';
    const rows = await select(
      server,
      `SELECT ?a ?b ?domain ?tag { ${sites} SERVICE sv:paths {
        [] sv:from ?a ; sv:to ?b ; layer:bandwidth "100 Mbit/s" ; sv:hop ?hop .
        ?hop sv:position ?i ; sv:hopDomain ?domain OPTIONAL { ?hop sv:outTag ?tag } } } ORDER BY ?a ?b ?i`,
    );
    const expected = [];
    for (const [a, b] of ['delta prairie', 'harbor delta', 'harbor prairie', 'summit delta', 'summit prairie'].map(
      (pair) => pair.split(' '),
    )) {
      const { links } = await server.service.embed({ name: 'pair', content: between(a, b, 1e8) });
      expected.push(...links[0].paths[0].map(({ domain, out }) => [a, b, domain, out?.tag.toString()]));
    }
    expect(rows).toEqual(expected);
  });

  it('starts at a port or at a domain with no machines, and takes constraints', async () => {
    const ends = 'sv:from <https://harbor-rack.example/network#lab> ; sv:to "exchange"';
    expect(await outcomeOf(ends)).toEqual([['embedded', undefined]]);
    expect((await outcomeOf(`${ends} ; sv:maxHops 2`))[0][0]).toBe('infeasible');
    expect((await outcomeOf(`${ends} ; sv:tags "4000"`))[0][0]).toBe('infeasible');
    expect(await outcomeOf('sv:from "harbor" ; sv:to "nowhere"')).toEqual([['invalid', 'unknown-domain']]);
    const via =
      'SELECT ?n { SERVICE sv:paths { [] sv:from "harbor" ; sv:to "summit" ; sv:via "backbone" ; sv:hop/sv:hopDomain ?d } ?d sv:name ?n }';
    expect(await select(server, via)).toContainEqual(['backbone']);
  });

  it('goes around what is booked, and books nothing', async () => {
    const wide = 'sv:from "harbor" ; sv:to "delta" ; layer:bandwidth 6e8';
    for (const _ of [1, 2]) expect(await outcomeOf(wide)).toEqual([['embedded', undefined]]);
    await call(server.url, 'POST', '/v1/slices', { body: between('harbor', 'delta', 6e8) });
    expect(await outcomeOf(wide)).toEqual([['infeasible', 'insufficient-bandwidth']]);
  });

  it('agrees with graph:capacity on the tags that are booked in an inner switch', async () => {
    const connects = ['lakes-institute', 'lakes-telescope'].map((port) => ({ port }));
    await call(server.url, 'POST', '/v1/slices', { body: request({ links: { connects } }) });
    const asked =
      'SERVICE sv:paths { [] sv:from "lakes-institute" ; sv:to "lakes-telescope" ; sv:hop [ sv:inPort ?p ; sv:inTag ?tag ] }';
    expect(await select(server, `SELECT ?tag ?free { ${asked} ?p sv:freeTags ?free }`)).toEqual([['801', '801-899']]);
  });

  it('goes around what is under maintenance', async () => {
    const through = 'sv:from "harbor" ; sv:to "summit" ; sv:via "backbone"';
    expect((await outcomeOf(through))[0][0]).toBe('embedded');
    const [start, end] = [0, 3_600_000].map((later) => new Date(Date.now() + later).toISOString());
    await call(server.url, 'POST', '/v1/maintenance', { body: JSON.stringify({ element: 'backbone', start, end }) });
    expect((await outcomeOf(through))[0][0]).toBe('infeasible');
  });

  it('agrees with graph:capacity that nothing is free in what is out of service', async () => {
    const [start, end] = [0, 3_600_000].map((later) => new Date(Date.now() + later).toISOString());
    const free = (pattern) => select(server, `SELECT DISTINCT ?free { ${pattern} ?free } ORDER BY ?free`);
    const [cores, gpus] = ['sv:freeCores', 'sv:listsHost/sv:stock/sv:freeUnits'].map(
      (path) => `?d sv:name "mesa" ; sv:pool/${path}`,
    );
    expect([await free(cores), await free(gpus)]).toEqual([[['32']], [['1'], ['2']]]);
    for (const element of ['https://mesa.example/network#gpu1', 'https://lakes.example/network#north', 'highland'])
      await call(server.url, 'POST', '/v1/maintenance', { body: JSON.stringify({ element, start, end }) });
    expect([await free(cores), await free(gpus)]).toEqual([[['16']], [['0'], ['2']]]);
    expect(await free('?d sv:name "highland" ; sv:hasPort/(sv:freeBandwidth|sv:freeTagCount)')).toEqual([['0']]);
    expect(await free('?d sv:hasSwitch ?s . ?s sv:isDown true ; ^sv:onDevice/sv:freeBandwidth')).toEqual([['0']]);
  });

  it('matches nothing where there is no path, unless it is asked why', async () => {
    const exists = async (rate) =>
      (await ask(server, `ASK { SERVICE sv:paths { [] sv:from "mesa" ; sv:to "summit" ; layer:bandwidth ${rate} } }`))
        .json.boolean;
    expect([await exists(1e6), await exists(1e12)]).toEqual([true, false]);
  });

  it.each([
    'SERVICE sv:paths { VALUES ?a { "mesa" } [] sv:from ?a ; sv:to "delta" ; sv:hopCount ?n } }',
    'SERVICE sv:paths { [] sv:from ?a ; sv:to "delta" ; sv:hopCount ?n } VALUES ?a { "mesa" } }',
    'SERVICE sv:paths { [] sv:from ?a ; sv:to "delta" ; sv:hopCount ?n ; sv:minimize "cost" } } VALUES ?a { "mesa" }',
  ])('takes its values from %s', async (rest) => {
    expect(await select(server, `SELECT ?n { ${rest}`)).toEqual([['3']]);
  });

  it.each([
    ['[] sv:from ?a ; sv:to "delta"', 'must be bound before'],
    ['[] sv:from "harbr" ; sv:to "delta" ; sv:hop ?h', 'The nearest name is <https://harbor.example'],
    ['?p sv:from "harbor" ; sv:to "delta" . ?q layer:bandwidth 5', 'several paths'],
    ['[] sv:from "harbor" ; sv:to "delta" ; sv:maxHops 2.5', 'cannot be "2.5"'],
    ['[] sv:from "harbor"', 'needs sv:to'],
    ['[] sv:from "harbor", "summit" ; sv:to "delta"', 'given twice'],
    ['[] sv:from "harbor" ; sv:to "delta" ; layer:bandwidth "fast"', 'cannot be "fast"'],
    ['[] sv:from "harbor" ; sv:to "delta" ; sv:hops ?h', 'Did you mean sv:hop?'],
    ['?p sv:from "harbor" ; sv:to "delta" OPTIONAL { ?p sv:avoid "hub" }', 'cannot be optional'],
  ])('refuses %s', async (pattern, part) => {
    const answer = await ask(server, `SELECT * { SERVICE sv:paths { ${pattern} } }`);
    expect([...refusalOf(answer), answer.json.detail]).toEqual([422, 'query-failed', expect.stringContaining(part)]);
  });

  it('asks for no more paths than a result may have rows', async () => {
    const all = 'ASK { ?x sv:hasPort ?a . ?y sv:hasPort ?b SERVICE sv:paths { [] sv:from ?a ; sv:to ?b } }';
    expect(refusalOf(await ask(server, all))).toEqual([422, 'result-too-large']);
  });
});
