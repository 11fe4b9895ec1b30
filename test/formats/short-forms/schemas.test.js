import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { SHORT_FORMS, shortFormJsonSchema } from '../../../formats/short-forms/schemas.ts';
import { PAGES } from '../../docs/support/pages.js';
import { describeText } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';

const read = (path) => readFileSync(projectFile(path), 'utf8');
const SCHEMAS = Object.fromEntries(Object.keys(SHORT_FORMS).map((form) => [form, shortFormJsonSchema(form)]));
const ajv = new Ajv({ strict: false });
const checks = Object.fromEntries(Object.entries(SCHEMAS).map(([form, schema]) => [form, ajv.compile(schema)]));

function keysOf(schema) {
  if (typeof schema !== 'object') return [];
  return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysOf)];
}

describe('the JSON Schemas of the short forms', () => {
  it('have every key of the context', () => {
    const described = new Set(keysOf(SCHEMAS));
    const isPrefix = (meaning) => /#$/.test(meaning);
    const keys = Object.entries(JSON.parse(read('ontology/context.jsonld'))['@context']).flatMap(([key, meaning]) =>
      /^[a-z]/.test(key) && !isPrefix(meaning) ? key : [],
    );
    expect(keys.filter((key) => !described.has(key))).toEqual([]);
  });

  it('accept every sample and every example of the manual', () => {
    const samples = readdirSync(projectFile('fixtures'), { recursive: true })
      .filter((name) => /\.json(ld)?$/.test(name))
      .map((name) => ({ place: name, code: read(`fixtures/${name}`) }));
    const examples = PAGES.flatMap(({ blocks }) => blocks).filter(({ language }) => language.startsWith('json'));
    const documents = [...samples, ...examples].filter(
      ({ code }) => /"urn:selvedge:context"/.test(code) && !code.includes('"@graph"'),
    );
    expect(documents.length).toBeGreaterThan(15);
    const faults = documents.flatMap(({ place, code }) => {
      const value = parse(code);
      const check = checks[{ Modify: 'modify', Domain: 'advertisement' }[value.type] ?? 'request'];
      return check(value)
        ? []
        : `${place}: ${JSON.stringify(check.errors.map(({ instancePath, params }) => [instancePath, params]))}`;
    });
    expect(faults).toEqual([]);
  });

  it('mark a mistyped key, and let a prefixed one pass', () => {
    const request = (link) => ({ '@context': 'urn:selvedge:context', links: [{ connects: ['#a', '#b'], ...link }] });
    expect([{ bandwith: 5 }, { 'rdfs:label': 'Uplink' }].map((link) => checks.request(request(link)))).toEqual([
      false,
      true,
    ]);
  });

  it('can be named by a document, which means the same as without', async () => {
    const plain = read('fixtures/requests/dumbbell.jsonld');
    const named = plain.replace('{', '{ "$schema": "./request.schema.json",');
    expect((await describeText(named)).graph).toEqual((await describeText(plain)).graph);
  });
});
