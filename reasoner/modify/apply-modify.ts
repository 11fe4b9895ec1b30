import { addressesOf } from '../../model/addresses.ts';
import type { Reason } from '../../model/reason.ts';
import { memberId, type Request } from '../../model/request.ts';
import type { Description, Graph } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import { checkFacetChanges } from '../applications/modify-parts.ts';
import { kindOf } from '../kind.ts';
import { type Invalid, readRequest } from '../read-request.ts';
import { memberAddress } from '../requests/addresses.ts';
import { blankIdsOf, renamed } from '../short-forms/blank-names.ts';
import { expandRequest } from '../short-forms/request.ts';
import { Rewrite } from '../short-forms/rewrite.ts';
import { type Finding, locate, verdictOf, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { unknownTerms } from '../validation/unknown-terms.ts';
import { expandedWithOrigins } from '../validation/written-terms.ts';
import { readActions } from './actions.ts';
import { addElements } from './additions.ts';
import { setValues } from './changes.ts';
import { resolveNamesakes } from './namesakes.ts';
import { isSpent, removeAndResize, removeElements } from './removals.ts';
import { Slice } from './slice.ts';

export interface Applied {
  readonly outcome: 'applied';
  /** The slice's new request, which is yet to go through `readRequest`. */
  readonly graph: Graph;
  /** Where the modify request's elements were written, if in the short JSON form. */
  readonly origins?: Description['origins'];
  /** Whether the modify request states times. The term in `graph` then has those alone. */
  readonly isRetimed: boolean;
  readonly warnings: readonly Reason[];
}

/**
 * Applies a modify request to a slice's request. Removals come first, so one document may replace an element.
 * `parts` gives, for each id that a manifest gave to a part of a circuit, the link that it belongs to.
 */
export function applyModify(
  request: Graph,
  description: Description,
  parts: ReadonlyMap<string, string> = new Map(),
): Applied | Invalid {
  const findings: Finding[] = [];
  let [graph, isRetimed, origins] = [request, false, description.origins];
  if (kindOf(description.graph) === 'modify') {
    const before = expandRequest(request);
    const slice = new Slice(before);
    const expanded = expandedWithOrigins(description.graph, origins, (written) =>
      expandRequest(resolveNamesakes(withOwnBlanks(written, before), slice, findings), slice),
    );
    origins = expanded.origins;
    [graph, isRetimed] = modified(slice, new Rewrite(expanded.graph), parts, findings);
    if (findings.every(({ severity }) => severity !== 'error')) checkAddresses(before, graph, findings);
  } else {
    const element = description.graph[0]?.subject.id ?? description.name;
    findings.push(
      violation(
        'not-a-modify',
        element,
        'This is not a modify request, which has "type": "Modify" in JSON, or a modify:ModifyReservation in RDF.',
      ),
    );
  }
  const { reasons, warnings } = verdictOf(findings.map((finding) => locate(finding, [{ ...description, origins }])));
  return reasons.length === 0
    ? { outcome: 'applied', graph, origins, isRetimed, warnings }
    : { outcome: 'invalid', reasons, warnings };
}

function modified(
  slice: Slice,
  modify: Rewrite,
  parts: ReadonlyMap<string, string>,
  findings: Finding[],
): [graph: Graph, isRetimed: boolean] {
  const actions = readActions(modify, findings);
  // The rest is checked with the new request.
  const own = [...actions.own].flatMap((id) => modify.about(id));
  for (const finding of unknownTerms(own, 'request')) findings.push(finding);
  for (const finding of checkFacetChanges(slice, modify, actions.removed)) findings.push(finding);
  const { graph, trimmed } = removeAndResize(slice, modify, actions, parts, findings);
  // A link or a set that is left with too little goes too, unless the same request gives it more.
  const isRefilled = (id: string): boolean =>
    modify.objects(id, 'topology:hasInterface').length + modify.objects(id, 'collections:element').length > 0;
  const reduced = new Slice(graph);
  const spent = [...trimmed].filter((id) => isSpent(reduced, id) && (actions.added.has(id) || !isRefilled(id)));
  const changed = setValues(new Slice(removeElements(reduced, new Set(spent)).graph), modify, actions, findings);
  return [withTrees(addElements(changed, modify, actions, findings), actions.extended), actions.terms.length > 0];
}

/** A point-to-point link that has been given a third end is a broadcast link from now on. */
function withTrees(graph: Graph, extended: ReadonlySet<string>): Graph {
  if (extended.size === 0) return graph;
  const slice = new Slice(graph);
  for (const id of extended) {
    if (slice.isA(id, 'topology:NetworkConnection') && slice.interfacesOf(id).length > 2)
      slice.set(id, { 'rdf:type': iri('topology:BroadcastConnection') });
  }
  return slice.graph;
}

function withOwnBlanks(modify: Graph, slice: Graph): Graph {
  const taken = [...blankIdsOf(slice)];
  let round = 1;
  while (taken.some((id) => id.startsWith(`_:m${round}_`))) round++;
  return renamed(modify, new Map([...blankIdsOf(modify)].map((id) => [id, `_:m${round}_${id.slice(2)}`])));
}

/** In a new request, a group makes way for other addresses. A machine that is running cannot. */
function checkAddresses(before: Graph, after: Graph, findings: Finding[]): void {
  const index = new Rewrite(after);
  if (index.uses('layer:numCE').length === 0 || index.uses('ip4:localIPAddress').length === 0) return;
  const [held, wanted] = [before, after].map((graph) => {
    const result = readRequest({ name: 'slice', graph });
    return result.outcome === 'valid' ? memberAddresses(result.request) : undefined;
  });
  for (const [key, { end, stated, numbers }] of held ?? []) {
    const now = wanted?.get(key);
    const staying = new Set(now?.numbers);
    const moved =
      now && numbers.find((n) => staying.has(n) && memberAddress(now.stated, n) !== memberAddress(stated, n));
    if (moved === undefined) continue;
    const message = `${shown(memberId(end.element, moved))} has the address ${memberAddress(stated, moved)}, which the change would take from it.`;
    findings.push(violation('duplicate-address', end.interface, message));
  }
}

/** Each address of each end, with the numbers of its group's members. */
function memberAddresses({ nodes, links }: Request) {
  const groups = new Map(nodes.map(({ id, group }) => [id, group?.members]));
  const ends = links.flatMap((link) => link.ends);
  return new Map(
    ends.flatMap((end) => {
      const numbers = groups.get(end.element) ?? [];
      return addressesOf(end).map(
        (stated) => [`${end.interface} ${stated.address}`, { end, stated, numbers }] as const,
      );
    }),
  );
}
