import type { Quad } from 'n3';
import { reachable } from '../../model/collections.ts';
import { readNumber } from '../../model/scalars.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri, irisOf } from '../../ontology/terms.ts';
import { vocabularyIndex } from '../../ontology/vocabulary.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { type Actions, ELEMENTS } from './actions.ts';
import { changesInPlace } from './changes.ts';
import { notInSlice } from './removals.ts';
import type { Slice } from './slice.ts';

/** Flukes repeats these, not always rightly, to say which existing thing it means. */
const IDENTIFYING = irisOf('rdf:type', 'topology:hasGUID');
const ROUTING = irisOf('layer:label', 'ip4:localIPAddress');
const HARDWARE = irisOf('sv:hardwareType', 'sv:hasComponent', 'sv:component');
const BOUNDS = irisOf('sv:targets', 'sv:sources');
const NOT_FOR_MODIFY = [
  'sv:duration',
  'sv:avoid',
  'sv:bestEffort',
  'sv:preemptible',
  'sv:movable',
  'sv:autoRenew',
  'openflow:openflowCapable',
] as const;

/** The slice with what the modify request adds to it. What exists may gain things, but may not be changed. */
export function addElements(slice: Slice, modify: Rewrite, actions: Actions, findings: Finding[]): Graph {
  for (const id of actions.extended)
    if (!slice.elements.has(id) && !actions.added.has(id)) notInSlice(id, slice, findings);
  for (const id of actions.added) {
    if (slice.elements.has(id)) findings.push(violation('already-in-slice', id, `The slice has ${shown(id)} already.`));
    else if (!modify.isA(id, ...ELEMENTS)) {
      findings.push(
        violation('unknown-element', id, `${shown(id)} is to be added, but is not described as a node or a link.`),
      );
    } else slice.add(slice.reservation, { 'collections:element': id });
  }
  const times = reachable(actions.terms, (id) => modify.about(id).map(({ object }) => object.id));
  const setters = new Set(actions.settings.map(({ change }) => change));
  for (const id of modify.subjects().filter((id) => !setters.has(id))) {
    if (actions.own.has(id) || times.has(id)) applyDefaults(slice, modify, id, actions, findings);
    else if (actions.added.has(id) || !actions.removed.has(id)) copyDescription(slice, modify, id, actions, findings);
  }
  return slice.graph;
}

/** A modify request's own image and domain are defaults for the nodes that it adds. */
function applyDefaults(slice: Slice, modify: Rewrite, own: string, { added }: Actions, findings: Finding[]): void {
  for (const property of NOT_FOR_MODIFY) {
    if (modify.objects(own, property).length === 0) continue;
    findings.push(violation('cannot-change', own, `A modify request cannot change ${property} of its slice.`));
  }
  for (const property of ['compute:diskImage', 'request:inDomain'] as const) {
    const values = modify.objects(own, property);
    for (const id of values.length > 0 ? added : []) {
      const takesIt =
        modify.isA(id, 'compute:ComputeElement') ||
        (property === 'request:inDomain' && modify.isA(id, 'storage:NetworkStorage'));
      if (takesIt && modify.objects(id, property).length === 0) slice.add(id, { [property]: values });
    }
  }
}

function copyDescription(slice: Slice, modify: Rewrite, id: string, { added }: Actions, findings: Finding[]): void {
  const exists = (slice.elements.has(id) || slice.nodesAt(id).length > 0) && !added.has(id);
  const known = new Set(slice.about(id).map(keyOf));
  for (const quad of modify.about(id)) {
    const property = quad.predicate.id;
    if (property === iri('modify:isModify') || known.has(keyOf(quad)) || (exists && IDENTIFYING.has(property)))
      continue;
    if (
      exists &&
      ([ROUTING, HARDWARE, BOUNDS].some((fixed) => fixed.has(property)) ||
        changesInPlace(property) ||
        vocabularyIndex().is(property, 'owl:FunctionalProperty'))
    ) {
      const remedy =
        slice.isLink(id) && changesInPlace(property)
          ? 'Put it in "changes", with the link as its "subject".'
          : 'Remove it, and add a new one.';
      const message = `${shown(property)} of ${shown(id)} cannot be changed by extending it. ${remedy}`;
      findings.push(violation('cannot-change', id, message));
    } else slice.restate(id, quad);
  }
}

/** One number may be written in several ways. */
function keyOf({ predicate, object: { value } }: Quad): string {
  return `${predicate.id} ${readNumber(value) ?? value}`;
}
