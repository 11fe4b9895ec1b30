import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { numbersIn } from '../../../model/instances.ts';
import { localName } from '../../../model/names.ts';
import { applyModify } from '../../../reasoner/modify/apply-modify.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { json } from '../../reasoner/support/documents.js';
import { federation } from '../../support/builders.js';
import { projectFile } from '../../support/requirements.js';

export const fixture = (name) => readFileSync(projectFile(`fixtures/applications/${name}`), 'utf8');

export const site = (cores = 10_000) => new Substrate(federation({ harbor: { cores } }, []));

/** Groups of these sizes on one link, each with a range of addresses of its own. */
export const groups = (sizes, more = {}) => ({
  image: 'SiteDefaultImage',
  nodes: Object.entries(sizes).map(([name, count]) => ({ id: `#${name}`, count, cores: 1, ...more[name] })),
  links: {
    id: '#lan',
    connects: Object.keys(sizes).map((name, index) => ({ node: `#${name}`, address: `10.${index}.0.1/8` })),
  },
});

/** A request as it is read and then embedded, which can be modified as a booked one is. */
export function planned(reading, substrate = site(), keep = undefined) {
  if (reading.outcome === 'invalid') return { ...reading, plan: reading };
  const plan = embed(substrate, reading.request, { keep });
  const modify = async (changes) => {
    expect(plan.reasons).toBeUndefined();
    const applied = applyModify(reading.graph, await json({ type: 'Modify', ...changes }));
    const next = applied.outcome === 'applied' ? readRequest({ name: 'slice', graph: applied.graph }) : applied;
    return planned(next, substrate, plan);
  };
  return { ...reading, plan, modify };
}

export const planOf = async (fields, substrate) => planned(readRequest(await json(fields)), substrate);

/** Each wire of a channel as `source>target`. */
export const pairsOf = ({ wires }) =>
  wires
    .flatMap(({ sources, targets }) => numbersIn(sources).flatMap((a) => numbersIn(targets).map((b) => `${a}>${b}`)))
    .sort();

export const stepOf = ({ workflow }, id) => workflow.steps.find((step) => step.id === id);

export const codesOf = ({ reasons = [] }) => reasons.map(({ code, element }) => `${code} ${localName(element)}`);
