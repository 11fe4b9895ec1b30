import { unknownNames } from '../embedder/formulation/bindings.ts';
import type { Reason } from '../model/reason.ts';
import type { Description, Source } from '../ontology/description.ts';
import type { KnowledgeBase } from '../reasoner/knowledge-base.ts';
import type { Planner } from './planner.ts';
import { located } from './work/reading.ts';

export interface Validation {
  readonly outcome: 'valid' | 'invalid';
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
}

const UNNAMED = 'unpublished advertisement';

/**
 * Checks a request, whose bindings must resolve if there is a federation, or an advertisement, as if it were
 * published under `name`.
 */
export async function validate(planner: Planner, source: Source, name?: string): Promise<Validation> {
  const { federation } = planner;
  const reading = await planner.read(source);
  if (reading.outcome === 'valid') {
    const { substrate } = federation;
    const reasons = substrate.domains.length > 0 ? unknownNames(substrate, reading.request) : [];
    return validationOf(located(reasons, reading), reading.warnings);
  }
  const asRequest = validationOf(reading.reasons, reading.warnings);
  const isNoRequest = reading.reasons.some(({ code }) => code === 'not-a-request');
  if (reading.kind ? reading.kind !== 'advertisement' : !isNoRequest) return asRequest;
  const document = await federation.read(name ?? UNNAMED, source);
  const key = name ?? publishedNameOf(federation.knowledge, document.description) ?? UNNAMED;
  const prepared = await federation.prepare(new Map([[key, { ...document, key }]]));
  const publication = prepared();
  // A file in a user's own terms is an advertisement only if it says something of an advertised thing.
  if (!reading.kind && publication.domains.length === 0) return asRequest;
  return validationOf(publication.reasons, publication.warnings());
}

/** A published advertisement that is sent again is no rival of itself. */
function publishedNameOf(knowledge: KnowledgeBase, { graph }: Description): string | undefined {
  return knowledge.names.find((name) => {
    const published = knowledge.description(name)?.graph;
    return published?.length === graph.length && published.every((quad, i) => graph[i]?.equals(quad));
  });
}

function validationOf(reasons: readonly Reason[], warnings: readonly Reason[]): Validation {
  return { outcome: reasons.length > 0 ? 'invalid' : 'valid', reasons, warnings };
}
