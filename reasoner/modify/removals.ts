import { addTo } from '../../model/collections.ts';
import { listed } from '../../model/names.ts';
import { hasTag } from '../../model/tags.ts';
import type { Graph } from '../../ontology/description.ts';
import { dependentsIn, isPlaceholder, resizeInstance } from '../applications/modify-parts.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';
import { MAX_SUGGESTIONS } from '../validation/apply-rules.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { didYouMean, shown } from '../validation/names.ts';
import type { Actions } from './actions.ts';
import { membersOf, resizeGroup } from './groups.ts';
import type { Slice } from './slice.ts';

export interface Removal {
  readonly graph: Graph;
  /** The elements that lost an interface or a member, and may be left with too few. */
  readonly trimmed: ReadonlySet<string>;
}

export function notInSlice(id: string, slice: Slice, findings: Finding[], more = ''): void {
  const hint = findings.length < MAX_SUGGESTIONS ? didYouMean(id, slice.elements) : '';
  findings.push(violation('not-in-slice', id, `The slice has no ${shown(id)}.${hint || more}`));
}

/**
 * A stitch port seldom has an id of its user's choice, so it can also be named by its port, as `"edge"` or as
 * `{"port": "edge"}`. Gives one, or none.
 */
function stitchPortNamed(id: string, slice: Slice, modify: Rewrite, findings: Finding[]): string[] {
  const name = (modify.about(id).length === 1 && modify.text(id, 'sv:port')) || id;
  const stitches = [...slice.elements]
    .filter((element) => slice.isA(element, 'topology:Device'))
    .flatMap((device) => slice.interfacesOf(device).map((end) => ({ device, port: slice.portAt(end) ?? device })));
  // JSON-LD has made a bare name into an IRI under the request's base.
  const found = stitches.filter(({ port }) => name === port || name.endsWith(`/${port}`)).map(({ device }) => device);
  if (found.length === 1) return found;
  if (found.length > 1) {
    const ids = listed(found.map((device) => `<${device}>`));
    findings.push(
      violation(
        'bad-change',
        name,
        `The slice has ${found.length} ends at ${shown(name)}. Remove one by its id: ${ids}.`,
      ),
    );
  } else if (name.startsWith('_:')) {
    findings.push(
      violation('bad-change', name, 'Name what is to be removed by its id, or a stitch port by its port alone.'),
    );
  } else {
    const ports = listed([...new Set(stitches.map(({ port }) => `"${port}"`))]);
    notInSlice(name, slice, findings, ports && ` It is stitched at ${ports}.`);
  }
  return [];
}

/** Removes elements and members, and resizes groups. `parts` gives the link of each per-domain part of a circuit. */
export function removeAndResize(
  slice: Slice,
  modify: Rewrite,
  actions: Actions,
  parts: ReadonlyMap<string, string>,
  findings: Finding[],
): Removal {
  const isGroup = (id: string): boolean => slice.elements.has(id) && slice.isA(id, 'compute:ServerCloud');
  const gone = new Set<string>();
  const leaving = new Map<string, number[]>();
  const cut = new Set<string>();
  for (const id of actions.removed) {
    const [, group = '', number] = /^(.*)\/(0|[1-9]\d*)$/.exec(id) ?? [];
    const link = parts.get(id);
    if (slice.elements.has(id) || slice.nodesAt(id).length > 0) gone.add(id);
    else if (isGroup(group) && hasTag(membersOf(slice, group), Number(number))) addTo(leaving, group, Number(number));
    else if (link !== undefined && slice.elements.has(link)) cut.add(link);
    else for (const stitch of stitchPortNamed(id, slice, modify, findings)) gone.add(stitch);
  }
  for (const group of new Set([...leaving.keys(), ...actions.resized.keys()])) {
    const refuse = (problem: string): number =>
      findings.push(violation('bad-change', group, `${shown(group)} ${problem}.`));
    if (!slice.elements.has(group)) notInSlice(group, slice, findings);
    else if (slice.isA(group, 'sv:FacetInstance')) {
      const problem = resizeInstance(slice, group, actions.resized.get(group) ?? 0);
      if (problem) refuse(problem);
    } else if (isPlaceholder(slice, group)) refuse('is a placeholder, so resize or remove the facet instances instead');
    else if (!isGroup(group)) refuse('is not a group, so it has no members to add or take away');
    else if (gone.has(group) && actions.resized.has(group)) refuse('is both resized and removed');
    else {
      const left = resizeGroup(slice, group, leaving.get(group) ?? [], actions.resized.get(group) ?? 0);
      if (left < 0) refuse('has fewer members than are to be taken away');
      if (left <= 0) gone.add(group);
    }
  }
  // Parts of a tree that are removed along with one of its nodes are that node's branch, and the rest stays.
  for (const link of cut) {
    const ends = slice.interfacesOf(link);
    if (ends.length <= 2 || !ends.some((end) => slice.nodesAt(end).some((node) => gone.has(node)))) gone.add(link);
  }
  return removeElements(slice, gone);
}

/** An element takes its interfaces with it, and a stitch port goes with its last link. */
export function removeElements(slice: Slice, elements: ReadonlySet<string>): Removal {
  const gone = new Set(elements);
  const trimmed = new Set<string>();
  const dependentsOf = dependentsIn(slice, gone);
  for (const id of gone) {
    for (const part of dependentsOf(id)) gone.add(part);
    for (const end of slice.interfacesOf(id)) {
      if (!slice.isLink(id) || slice.linksAt(end).every((link) => gone.has(link))) gone.add(end);
    }
    for (const link of slice.linksAt(id)) trimmed.add(link);
    for (const holder of slice.nodesAt(id)) {
      if (!slice.isA(holder, 'compute:ComputeElement', 'storage:NetworkStorage')) gone.add(holder);
    }
  }
  for (const { subject, object } of slice.uses('collections:element')) if (gone.has(object.id)) trimmed.add(subject.id);
  return { graph: slice.without(gone), trimmed };
}

/** Whether a link or a set has too little left to stand. */
export function isSpent(slice: Slice, id: string): boolean {
  if (slice.isA(id, 'sv:Together', 'sv:Apart')) return slice.objects(id, 'collections:element').length === 0;
  if (!slice.isLink(id)) return false;
  const isBroadcast = slice.isA(id, 'topology:BroadcastConnection') || slice.objects(id, 'layer:label').length > 0;
  return slice.interfacesOf(id).length < (isBroadcast ? 1 : 2);
}
