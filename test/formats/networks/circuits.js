import { expect } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeText } from '../../support/descriptions.js';
import { checkPlan } from '../../support/plan-checker.js';

const end = ([port, tags]) => `[ sv:port "${port}" ${tags ? `; sv:tags "${tags}"` : ''} ]`;

/** A request for a circuit between two ports, each a name or `[name, tags]`. */
export const circuitText = (a, b, bandwidth = 0) => `
  @prefix sv: <urn:selvedge:vocab#> .
  @prefix layer: <http://geni-orca.renci.org/owl/layer.owl#> .
  <#slice> sv:link <#circuit> .
  <#circuit> layer:bandwidth "${bandwidth}" ; sv:connects ${end([a].flat())}, ${end([b].flat())} .`;

/** Embeds a circuit, and checks the plan if there is one. */
export async function circuit(substrate, ...wanted) {
  const reading = readRequest(await describeText(circuitText(...wanted)));
  expect(reading.reasons).toBeUndefined();
  const plan = embed(substrate, reading.request);
  if (plan.outcome === 'embedded') expect(checkPlan(substrate.domains, reading.request, plan)).toEqual([]);
  return plan;
}

export const routeOf = (substrate, plan) =>
  plan.links[0].paths[0].map(({ domain }) => substrate.findDomain(domain).name);
