import type { Reason } from '../model/reason.ts';
import type { Request } from '../model/request.ts';
import type { Description, Graph } from '../ontology/description.ts';
import { UnreadableError } from '../ontology/unreadable.ts';
import { admitFacets } from './applications/admit-facets.ts';
import { withApplication } from './applications/extract-application.ts';
import { type DocumentKind, kindOf } from './kind.ts';
import { assignAddresses } from './requests/addresses.ts';
import { dependencyCycles } from './requests/dependency-cycles.ts';
import { TooManyNodes } from './requests/extract-nodes.ts';
import { extractRequest } from './requests/extract-request.ts';
import { requestOfManifest } from './requests/manifest-request.ts';
import { expandRequest } from './short-forms/request.ts';
import { FactStore } from './sparql/fact-store.ts';
import { factsOf } from './sparql/facts.ts';
import { applyRules } from './validation/apply-rules.ts';
import { type Finding, locate, verdictOf, violation } from './validation/findings.ts';
import { loadRules, type Rules } from './validation/rules.ts';
import { unknownTerms } from './validation/unknown-terms.ts';
import { expandedWithOrigins } from './validation/written-terms.ts';

export interface ValidRequest {
  readonly outcome: 'valid';
  readonly request: Request;
  /** The request in plain NDL-OWL, from which manifests are written. */
  readonly graph: Graph;
  /** Where the elements of that graph were written, if in the short JSON form. */
  readonly origins?: Description['origins'];
  readonly warnings: readonly Reason[];
}

export interface Invalid {
  readonly outcome: 'invalid';
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
}

/** Enough for some 20,000 single nodes with their links. */
const MAX_TRIPLES = 500_000;

const WHAT_IT_IS: Partial<Record<DocumentKind, string>> = {
  advertisement: 'This is an advertisement, not a request.',
  modify: 'This is a modify request, which applies to an existing slice.',
  manifest: 'This manifest does not contain its request:Reservation.',
};

/** Validates a request, or the request in a manifest, and gives it as plain data. Needs no advertisements. */
export function readRequest(description: Description, rules: Rules = loadRules()): ValidRequest | Invalid {
  const kind = kindOf(description.graph);
  const stated =
    kind === 'manifest' ? requestOfManifest(description.graph) : kind === 'request' ? description.graph : [];
  requireFewTriples({ name: description.name, graph: stated });
  const admission: Finding[] = [];
  const { graph: expanded, origins } = expandedWithOrigins(stated, description.origins, expandRequest);
  const graph = admitFacets(expanded, admission);
  const { request, findings }: Examined =
    graph.length > 0
      ? examine({ name: description.name, graph }, rules)
      : { findings: [notARequest(description, kind)] };
  // The results in ORCA's manifests use properties that mean nothing in a request.
  const relevant = findings.concat(admission).filter(({ code }) => kind !== 'manifest' || code !== 'ignored-property');
  const { reasons, warnings } = verdictOf(relevant.map((found) => locate(found, [{ ...description, origins }])));
  return request && reasons.length === 0
    ? { outcome: 'valid', request, graph, origins, warnings }
    : { outcome: 'invalid', reasons, warnings };
}

function notARequest({ name, graph }: Description, kind: DocumentKind | undefined): Finding {
  const message = (kind && WHAT_IT_IS[kind]) ?? 'This is not a request: it has no request:Reservation.';
  return violation('not-a-request', graph[0]?.subject.id ?? name, message);
}

interface Examined {
  readonly request?: Request;
  readonly findings: readonly Finding[];
}

function requireFewTriples({ name, graph }: Description): void {
  if (graph.length <= MAX_TRIPLES) return;
  const problem = `its long form has more than ${MAX_TRIPLES} triples; use groups`;
  throw new UnreadableError(name, problem, undefined, 'too-large');
}

function examine({ name, graph }: Description, rules: Rules): Examined {
  requireFewTriples({ name, graph });
  const facts = factsOf({ name, graph });
  return FactStore.over([facts], (store) => {
    store.derive('request/derive-elements');
    store.derive('request/derive-ends');
    const findings = unknownTerms(graph, 'request').concat(applyRules(store, rules, 'request', facts.subjects));
    try {
      const extracted = withApplication(extractRequest(store, findings), store, findings);
      const { request, findings: addressing } = assignAddresses(extracted);
      const more = [dependencyCycles(request.nodes), addressing, termConflict(request)];
      return { request, findings: findings.concat(more.flat()) };
    } catch (error) {
      if (!(error instanceof TooManyNodes)) throw error;
      return { findings: findings.concat(violation('too-many-nodes', error.element, error.message)) };
    }
  });
}

function termConflict({ id, term: { start, end, duration } }: Request): Finding[] {
  if (start === undefined || end === undefined || duration === undefined || end - start === duration) return [];
  const message = `The term lasts ${duration / 1000} s, but its end is ${(end - start) / 1000} s after its beginning.`;
  return [violation('bad-term', id, message)];
}
