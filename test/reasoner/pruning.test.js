import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bundledQuery } from '../../reasoner/sparql/bundled-queries.ts';
import { FactStore } from '../../reasoner/sparql/fact-store.ts';
import { pruned } from '../../reasoner/sparql/pruning.ts';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { projectFile } from '../support/requirements.js';

const queryWith = (branch) => `PREFIX x: <urn:x#>\nSELECT * {\n  { }\n${branch}}`;

describe('a query about a document that lacks x:absent', () => {
  it.each([
    ['?s x:absent ?o', false],
    ['?s x:absent/x:p ?o', false],
    ['?s x:p ?o ; a x:absent BIND (true AS ?b)', false],
    ['?s x:absent ?o FILTER NOT EXISTS { ?s x:p ?q }', false],
    ['?s x:p ?o', true],
    ['?s x:absent?/x:p ?o', true],
    ['?s x:absent* ?o', true],
    ['?s x:absent|x:p ?o', true],
    ['?s !x:absent ?o', true],
    ['?s x:p x:absent', true],
    ['?s x:p ?o OPTIONAL { ?s x:absent ?q }', true],
    ['?s x:p ?o FILTER NOT EXISTS { ?s x:absent ?q }', true],
    ['?s x:absent ?o } UNION { ?s x:p ?o', true],
  ])('has the branch { %s }: %s', (pattern, isKept) => {
    const branch = `  UNION { ${pattern} }\n`;
    expect(pruned(queryWith(branch), (term) => term !== 'urn:x#absent')).toBe(queryWith(isKept ? branch : ''));
  });
});

it('leaves every bundled query readable, however much is pruned', () => {
  const files = readdirSync(projectFile('reasoner/queries'), { recursive: true }).filter((name) =>
    name.endsWith('.rq'),
  );
  const queries = [...files.map((name) => bundledQuery(name.slice(0, -3))), ...loadRules().map(({ query }) => query)];
  FactStore.over([], (store) => {
    for (const query of queries) {
      const selecting = pruned(query, () => false).replace(/CONSTRUCT \{[^}]*\}/, 'SELECT *');
      expect(store.select(selecting)).toEqual([]);
    }
  });
});
