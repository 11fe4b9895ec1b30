import { addTo } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { countTags, formatTags, rangesOf, tagRange, tagsOfRanges, uniteTags } from '../../model/tags.ts';
import type { Graph } from '../../ontology/description.ts';
import { literal } from '../../ontology/graph-builder.ts';
import { iri } from '../../ontology/terms.ts';
import { membersOf, numbersAt, oldest, resizeGroup } from '../modify/groups.ts';
import { partOf, Rewrite } from '../short-forms/rewrite.ts';
import { caution, type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

const FACET = iri('sv:Facet');

/**
 * Writes into a request what its facet instances imply: the members that each brings to a placeholder, and more members
 * for a shared group that has no room for a new instance. A second time, it changes nothing.
 */
export function admitFacets(graph: Graph, findings: Finding[]): Graph {
  if (!graph.some(({ object }) => object.id === FACET)) return graph;
  const edit = new Rewrite(graph);
  const instances = edit.instancesOf('sv:FacetInstance');
  const users = new Map<string, string[]>();
  for (const { object } of edit.uses('sv:brings')) users.set(object.id, []);
  for (const instance of instances) {
    const facet = edit.resource(instance, 'sv:instanceOf');
    for (const part of new Set([...edit.resources(facet, 'sv:brings'), ...edit.resources(facet, 'sv:facetPort')]))
      addTo(users, part, instance);
    if (isNew(edit, instance)) edit.add(instance, { 'sv:admitted': true });
  }
  for (const [part, tenants] of users) {
    if (edit.isA(part, 'compute:ComputeElement')) fillPlaceholder(edit, part, tenants.sort(), findings);
  }
  for (const group of edit.holdersOf('sv:endpoint')) {
    if (edit.isA(group, 'compute:ServerCloud')) makeRoom(edit, group, users, findings);
  }
  return edit.graph;
}

const isNew = (edit: Rewrite, instance: string): boolean => edit.text(instance, 'sv:admitted') === undefined;

/** As in any group, no member's number is given out twice. */
function fillPlaceholder(edit: Rewrite, group: string, instances: readonly string[], findings: Finding[]): void {
  const stated = edit.number(group, 'sv:nextMember');
  if (stated === undefined && edit.text(group, 'layer:numCE') !== undefined) {
    const message = `${shown(group)} is a placeholder, so it has no count of its own. State sv:perInstance instead.`;
    findings.push(violation('bad-facet', group, message));
  }
  const shares = instances.map((instance) =>
    edit.resources(instance, 'sv:share').find((share) => edit.resource(share, 'sv:shareOf') === group),
  );
  let next = shares.reduce(
    (most, share) => Math.max(most, (numbersAt(edit, share, 'sv:holds').at(-1) ?? -1) + 1),
    stated ?? 0,
  );
  const holdings = instances.map((instance, index) => {
    let share = shares[index];
    const [asked = 1] = [share, instance, group].flatMap((id) => edit.number(id, 'sv:perInstance') ?? []);
    const count = Number.isSafeInteger(asked) && asked > 0 ? asked : 1;
    const kept = oldest(numbersAt(edit, share, 'sv:holds'), count);
    const first = next;
    next += count - countTags(kept);
    const held = uniteTags(kept, tagRange(first, next - 1));
    if (share === undefined) {
      share = edit.add(edit.fresh(partOf(instance, encodeURIComponent(localName(group)))), { 'sv:shareOf': group });
      edit.add(instance, { 'sv:share': share });
    }
    edit.set(share, { 'sv:holds': literal(formatTags(held)) });
    return held;
  });
  const members = tagsOfRanges(holdings.flatMap(rangesOf));
  if (countTags(members) < holdings.reduce((sum, held) => sum + countTags(held), 0))
    findings.push(violation('bad-facet', group, `Two facet instances hold the same member of ${shown(group)}.`));
  if (!edit.isA(group, 'compute:ServerCloud')) edit.add(group, { 'rdf:type': iri('compute:ServerCloud') });
  edit.set(group, {
    'layer:numCE': countTags(members) || undefined,
    'sv:members': literal(formatTags(members) || undefined),
    'sv:nextMember': next,
  });
}

/** Only a new instance makes a group grow, so that taking away members that are needed is refused and not undone. */
function makeRoom(edit: Rewrite, group: string, users: ReadonlyMap<string, string[]>, findings: Finding[]): void {
  const needed = edit.resources(group, 'sv:endpoint').reduce((most, port) => {
    const tenants = users.get(port) ?? [];
    const capacity = edit.number(port, 'sv:facetCapacity') ?? 0;
    const isAsked = capacity >= 1 && tenants.some((instance) => isNew(edit, instance));
    return isAsked ? Math.max(most, Math.ceil(tenants.length / capacity)) : most;
  }, 0);
  const size = countTags(membersOf(edit, group));
  if (needed <= size) return;
  resizeGroup(edit, group, [], needed - size);
  const message = `${shown(group)} grows from ${size} to ${needed} members, to make room for facet instances.`;
  findings.push(caution('group-grown', group, message));
}
