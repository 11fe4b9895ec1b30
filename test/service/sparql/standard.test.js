import { Store } from 'oxigraph';
import { describe, expect, it } from 'vitest';
import { projectFile } from '../../support/requirements.js';
import { ask, select, suiteServer } from './support.js';

const server = suiteServer(() => ({ ads: [projectFile('fixtures/federation')] }));
const count = async (pattern) => Number((await select(server, `SELECT (COUNT(*) AS ?rows) { ${pattern} }`))[0][0]);

describe('queries that the engine alone would get wrong', () => {
  it('keep the graph of a GRAPH clause apart from the pattern inside', async () => {
    const [domains, graphs] = [await count('?d a sv:Domain'), await count('GRAPH ?g {}')];
    expect([domains, graphs].every((number) => number > 10)).toBe(true);
    expect(await count('GRAPH ?g { ?d a sv:Domain ; sv:name ?n MINUS { ?x sv:translates true } }')).toBe(domains);
    expect(await count('GRAPH ?g { VALUES ?t { 1 } } FILTER BOUND(?g)')).toBe(graphs);
    expect(await count('GRAPH ?g { FILTER BOUND(?g) }')).toBe(0);
    expect(await count('GRAPH <urn:none> { VALUES ?t { 1 } }')).toBe(0);
    const each = 'SELECT ?g ?n { GRAPH ?g { SELECT (COUNT(*) AS ?n) { [] a sv:Domain } } FILTER (?n > 0) }';
    expect(await select(server, each)).toEqual([['urn:selvedge:graph:federation', `${domains}`]]);
  });

  it.each([
    ['SELECT ?c { <urn:mine> rdfs:subClassOf* ?c }', [['urn:mine']]],
    ['SELECT ?c { ?c ^rdfs:subClassOf? <urn:mine> }', [['urn:mine']]],
    ['SELECT ?c { <urn:mine> rdfs:subClassOf+ ?c }', []],
    ['SELECT (COUNT(*) AS ?n) { sv:Domain owl:sameAs* ?c }', [['1']]],
    ['SELECT ?n { ?d sv:translates TRUE ; sv:name ?n } ORDER BY ?n LIMIT 1', [['exchange']]],
    ['SELECT ?n { [ a sv:Domain ] sv:translates true ; sv:name ?n } ORDER BY ?n LIMIT 1', [['exchange']]],
    ['SELECT (COUNT(*) AS ?n) { ?d sv:name "hub" ; sv:name|sv:name ?x }', [['2']]],
    [
      'SELECT * { [ sv:name "hub" ] ^(sv:neighbour|sv:neighbour)/sv:name ?n ; a sv:Domain FILTER (?n < "f") }',
      [['exchange'], ['exchange']],
    ],
    ['SELECT ?c { <urn:mine> rdfs:subClassOf*|owl:sameAs? ?c }', [['urn:mine'], ['urn:mine']]],
    ['SELECT ?d { { SELECT DISTINCT ?d { ?d sv:name ?n } } FILTER (?d = ?n || BOUND(?n)) }', []],
    ['SELECT (COUNT(*) AS ?n) { FILTER (false) }', [['0']]],
    ['SELECT (GROUP_CONCAT(?x) AS ?all) { VALUES ?x { 1 <x:b> "c"@en } }', [['1 x:b c']]],
    ['SELECT (COUNT(DISTINCT ?b) AS ?n) { VALUES ?x { 1 2 } BIND (BNODE("a b") AS ?b) }', [['2']]],
    ['SELECT (sameTerm(BNODE("a"), BNODE("a")) AS ?same) {}', [['true']]],
    ['SELECT (-(-2) AS ?n) { VALUES ?x { false true } } GROUP BY ?x (!?x) HAVING (!?x)', [['2']]],
    ['SELECT ?y { VALUES ?x { 1 } OPTIONAL { { VALUES ?y { 2 } FILTER (?x = 1) } } }', [[undefined]]],
  ])('answer %s', async (query, rows) => {
    expect(await select(server, query)).toEqual(rows);
  });

  it.each([
    ['0 * 1.5', 0],
    ['0 / 1.5 + 1', 1],
    ['1 / 3 * 1.5', 0.5],
    ['10 - (10 / 3) * (10 / 3) - 1', -19 / 9],
    ['ROUND(2 / 3 * 0.75 * 10) * 0.5', 2.5],
    ['100000000000 / (1 / 3) / 1000', 3e8],
    ['1 / 0.0', undefined],
    ['1 / (1 / 0)', undefined],
    ['"2" * 1.5', undefined],
  ])('calculate %s with decimals', async (expression, value) => {
    const [[text, type]] = await select(server, `SELECT ?v (DATATYPE(?v) AS ?t) { BIND (${expression} AS ?v) }`);
    if (value === undefined) expect(text).toBeUndefined();
    else expect([Number(text), type]).toEqual([expect.closeTo(value, 6), expect.stringMatching(/#decimal$/)]);
  });

  it('take a table of tens of thousands of rows', async () => {
    expect(await count(`VALUES ?x { ${[...Array(30_000).keys()].join(' ')} }`)).toBe(30_000);
  });

  it('follow a run of thousands of alternatives', async () => {
    const tests = Array.from({ length: 2000 }, (_, n) => `?x = ${3 * n}`).join(' || ');
    expect(await select(server, `SELECT ?x { VALUES ?x { 0 1 3000 5997 6000 } FILTER (${tests}) }`)).toEqual([
      ['0'],
      ['3000'],
      ['5997'],
    ]);
  });

  it('give an EXISTS of several patterns the answer of a join', async () => {
    const far = '?peer sv:tagRange [ sv:firstTag ?first ] . ?port sv:wiredTo ?peer FILTER (?first > 200)';
    const joined = await count(`SELECT DISTINCT ?port { ?d sv:hasPort ?port . ${far} }`);
    expect(joined).toBeGreaterThan(0);
    expect(await count(`?d sv:hasPort ?port FILTER EXISTS { ${far} }`)).toBe(joined);
    expect(await count(`?d sv:hasPort ?port FILTER NOT EXISTS { GRAPH graph:federation { ${far} } }`)).toBe(
      (await count('?d sv:hasPort ?port')) - joined,
    );
  });
});

describe('results in JSON', () => {
  const XSD = 'http://www.w3.org/2001/XMLSchema#';
  const terms = String.raw`1 -1.50 1e0 "1"^^<${XSD}decimal> "a"^^<${XSD}integer> true <x:é> "" "<b>" "_:c" UNDEF
    "a\u0001\t\r\n\"\\n\b'é\U0001F600"@en-GB "b"@ar--rtl <<( <x:a> <x:b> <<( <x:c> <x:d> "e )>> f" )>> )>>`;

  it.each([
    `SELECT ?none ?é ?x { VALUES ?é { 1 } VALUES ?x { ${terms} } }`,
    'SELECT * {}',
    'SELECT * { FILTER (false) }',
  ])('are what the engine itself would write: %#', async (query) => {
    const expected = JSON.parse(new Store().query(query, { results_format: 'json' }));
    expect((await ask(server, query)).json).toEqual(expected);
  });

  it('give a blank node its label', async () => {
    const { json } = await ask(server, 'SELECT (BNODE() AS ?b) {}');
    expect(json.results.bindings).toEqual([{ b: { type: 'bnode', value: expect.stringMatching(/^[\da-f]+$/) } }]);
  });
});
