import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { embeddingSchema, planJsonSchema } from '../../../formats/manifest/schemas.ts';
import { projectFile } from '../../support/requirements.js';
import { placed, planOf, plans } from './plans.js';

describe('the published JSON Schema', () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(planJsonSchema());

  it('is current (docs/architecture.md says how to write it again)', () => {
    expect(JSON.parse(readFileSync(projectFile('docs/plan.schema.json'), 'utf8'))).toEqual(planJsonSchema());
  });

  it('accepts plans, with the fields that booking adds, and refusals', () => {
    const accepts = fc.property(plans, (plan) => {
      expect(isValid({ ...plan, id: 'slice', state: 'active' })).toBe(true);
      expect(embeddingSchema.parse(plan)).toEqual(plan);
    });
    fc.assert(accepts, { seed: 5 });
    expect(isValid({ outcome: 'undecided', reasons: [{ code: 'c', message: 'm', element: 'e' }], warnings: [] })).toBe(
      true,
    );
  });

  it.each([
    planOf({ nodes: [placed('a', { kind: 'container' })] }),
    planOf({ links: [{ id: 'l', bandwidth: 0, paths: [], tag: 4095 }] }),
    planOf({ workflow: {} }),
    { outcome: 'infeasible', warnings: [] },
  ])('refuses %j', (value) => {
    expect(isValid(value)).toBe(false);
  });
});
