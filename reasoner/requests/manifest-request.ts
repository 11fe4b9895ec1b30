import { reachable } from '../../model/collections.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
import { Rewrite } from '../short-forms/rewrite.ts';
import { withRequestedEnds } from './orca-manifest.ts';

/** What a manifest appends to the domain in which it placed something. */
const PLACEMENT = /\/(vm|vlan|lun|\w*baremetalce)$/i;
const RESULTS: readonly TermName[] = ['domain:hasService', 'request:hasReservationState', 'request:message'];
const LINK_RESULTS: readonly TermName[] = [
  'collections:item',
  'request:inDomain',
  'rdfs:label',
  'topology:hasURL',
  'sv:path',
  'sv:backupPath',
];

/** The request that a manifest answers, with single nodes bound to where they were placed. */
export function requestOfManifest(manifest: Graph): Graph {
  const edit = new Rewrite(withRequestedEnds(manifest));
  const reservations = edit.instancesOf('request:Reservation');
  const { elements, joints } = requested(edit, reservations);
  for (const id of elements) dropResults(edit, id, joints);
  // ORCA leaves the image out of some manifests. It alone gives a placed node a URL.
  const lacksImage = (id: string): boolean => edit.objects(id, 'compute:diskImage').length === 0;
  const isPlaced = (id: string): boolean =>
    edit.isA(id, 'compute:ComputeElement') && !!edit.text(id, 'topology:hasURL');
  if ([...elements].filter(isPlaced).some(lacksImage)) {
    for (const id of reservations.filter(lacksImage)) edit.add(id, { 'compute:diskImage': iri('sv:SiteDefaultImage') });
  }

  const { graph } = edit;
  const pruned = new Rewrite(graph);
  // ORCA copies whole ontologies in, and what the advertisements say of a domain.
  const isOwn = (id: string): boolean => !isDefinedTerm(id) && !pruned.isA(id, 'topology:NetworkDomain');
  const roots = [...reservations, ...elements, ...edit.instancesOf('sv:Together', 'sv:Apart', 'sv:ApplicationPart')];
  const kept = reachable(roots, (id) =>
    pruned.about(id).flatMap(({ predicate, object }) => [predicate.id, object.id].filter(isOwn)),
  );
  const trunk = iri('ethernet:Tagged-Ethernet');
  return graph.filter(
    ({ subject, predicate, object }) => kept.has(subject.id) || (predicate.id === trunk && joints.has(object.id)),
  );
}

/** The elements that the reservation asks for, and the interfaces by which they join. */
function requested(edit: Rewrite, reservations: readonly string[]): { elements: Set<string>; joints: Set<string> } {
  const listed = new Set(reservations.flatMap((id) => edit.resources(id, 'collections:element')));
  const isLink = (id: string): boolean => edit.isA(id, 'topology:Link');
  const ends = new Set([...listed].filter(isLink).flatMap((id) => edit.resources(id, 'topology:hasInterface')));
  const isMember = (id: string): boolean => (edit.text(id, 'compute:hasRequestGroupURL') ?? id) !== id;
  const isEndpoint = (id: string): boolean =>
    listed.has(id) ? !isLink(id) : edit.isA(id, 'compute:ComputeElement', 'storage:NetworkStorage') && !isMember(id);
  const held = edit
    .uses('topology:hasInterface')
    .filter(({ subject, object }) => ends.has(object.id) && isEndpoint(subject.id));
  return {
    elements: new Set([...listed, ...held.map(({ subject }) => subject.id)]),
    joints: new Set(held.map(({ object }) => object.id)),
  };
}

function dropResults(edit: Rewrite, id: string, joints: ReadonlySet<string>): void {
  const isLink = edit.isA(id, 'topology:Link');
  for (const property of isLink ? RESULTS.concat(LINK_RESULTS) : RESULTS) edit.dropAll(id, property);
  const [template] = edit.objects(id, 'sv:bootTemplate');
  if (template) edit.set(id, { 'sv:bootTemplate': undefined, 'request:postBootScript': template });
  // ORCA adds a second interface for each end, tied to the first by owl:sameAs.
  const isJoint = (end: string): boolean =>
    joints.has(end) && !edit.resources(end, 'owl:sameAs').some((same) => same !== end && joints.has(same));
  for (const quad of edit.about(id)) {
    const [property, object] = [quad.predicate.id, quad.object.id];
    if (property === iri('topology:hasInterface') && !isJoint(object)) edit.drop(quad);
    if (object === iri('topology:LinkConnection') && edit.objects(id, 'rdf:type').length > 1) edit.drop(quad);
    if (property !== iri('request:inDomain') || isLink || !PLACEMENT.test(object)) continue;
    edit.drop(quad);
    if (edit.objects(id, 'request:inDomain').length === 1)
      edit.add(id, { 'request:inDomain': object.replace(PLACEMENT, '') });
  }
}
