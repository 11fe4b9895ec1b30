import { readDescription } from '../../formats/read-description.ts';
import type { Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { type ProviderClasses, withProviderClasses } from '../../reasoner/inference/own-terms.ts';
import { kindOf } from '../../reasoner/kind.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { inWrittenTerms } from '../../reasoner/validation/written-terms.ts';
import { graphOf, type Triples } from './triples.ts';

export interface ValidRequest {
  readonly outcome: 'valid';
  readonly request: Request;
  readonly triples: Triples;
  readonly warnings: readonly Reason[];
  /** The line on which each element is described, where the format tells. */
  readonly lines: Description['lines'];
  readonly origins?: Description['origins'];
  /** Of a modified request: its term has only the times that the modify request states. */
  readonly isRetimed?: boolean;
}

export interface InvalidRequest extends Refusal {
  readonly outcome: 'invalid';
  /** What the document is instead, if it is no request at all. */
  readonly kind?: ReturnType<typeof kindOf>;
}

export type Reading = ValidRequest | InvalidRequest;

/** A document, and the classes of providers that it may ask for. */
interface Asking {
  readonly source: Source;
  readonly classes?: ProviderClasses;
}

export async function readAsking({ source, classes = {} }: Asking): Promise<Description> {
  const description = await readDescription(source);
  return { ...description, graph: withProviderClasses(description.graph, classes) };
}

export async function read(asking: Asking, rules: Rules): Promise<Reading> {
  const description = await readAsking(asking);
  const reading = readingOf(description, rules);
  return reading.outcome === 'valid' ? reading : { ...reading, kind: kindOf(description.graph) };
}

/** The request that a slice's stored one becomes under a modify document. */
export async function readModified(
  { triples, plan, id, ...asking }: Asking & { triples: Triples; plan: Plan; id: string },
  rules: Rules,
): Promise<Reading> {
  const { applyModify } = await import('../../reasoner/modify/apply-modify.ts');
  const { circuitParts } = await import('../../formats/manifest/circuit-parts.ts');
  const change = await readAsking(asking);
  const applied = applyModify(graphOf(triples), change, circuitParts(plan, { id }));
  const warnings = located(applied.warnings, change);
  if (applied.outcome === 'invalid') return { ...applied, reasons: located(applied.reasons, change), warnings };
  const reading = readingOf({ ...change, graph: applied.graph, origins: applied.origins }, rules);
  return { ...reading, ...(applied.isRetimed && { isRetimed: true }), warnings: [...warnings, ...reading.warnings] };
}

export function readingOf(description: Description, rules: Rules): Reading {
  const { lines } = description;
  const result = readRequest(description, rules);
  const warnings = located(result.warnings, { lines });
  if (result.outcome === 'invalid')
    return { outcome: 'invalid', reasons: located(result.reasons, { lines }), warnings };
  return { outcome: 'valid', request: result.request, triples: result.graph, warnings, lines, origins: result.origins };
}

/** Gives each reason its element's line. A request is one file, whose name would only make the doors' answers differ. */
export function located(
  reasons: readonly Reason[],
  { lines, origins }: Pick<Description, 'lines' | 'origins'> = {},
): Reason[] {
  return reasons.map(({ file: _, ...stated }) => {
    const reason = origins && stated.line === undefined ? inWrittenTerms(stated, origins) : stated;
    const line = reason.line ?? lines?.get(reason.element);
    return line === undefined ? reason : { ...reason, line };
  });
}

/** A refusal with what reading the request found: its warnings, and the lines of its elements. */
export function explained<Outcome>(
  { outcome, reasons, warnings }: Omit<Refusal, 'outcome'> & { outcome: Outcome },
  reading?: ValidRequest,
): Omit<Refusal, 'outcome'> & { outcome: Outcome } {
  const all = [...(reading?.warnings ?? []), ...warnings];
  return { outcome, reasons: located(reasons, reading), warnings: located(all, reading) };
}
