import type { Graph } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
import { reachable } from '../collections.ts';
import { isAxiom } from '../inference/schema.ts';
import { Rewrite } from '../short-forms/rewrite.ts';

/** How a manifest says where a node was placed, as opposed to where it was bound. */
const PLACEMENT = /\/(vm|vlan|lun|\w*baremetalce)$/i;
const LINK_RESULTS = ['collections:item', 'request:inDomain', 'rdfs:label', 'topology:hasURL'] as const;

/** The request that a manifest answers: the reservation and what it leads to, without the results. */
export function requestOfManifest(manifest: Graph): Graph {
  const edit = new Rewrite(manifest);
  const reservations = edit.instancesOf('request:Reservation');
  const listed = new Set(reservations.flatMap((id) => edit.resources(id, 'collections:element')));
  const links = [...listed].filter((id) => edit.isA(id, 'topology:Link'));
  const ends = new Set(links.flatMap((id) => edit.resources(id, 'topology:hasInterface')));
  const isEndpoint = (id: string): boolean =>
    !edit.isA(id, 'topology:Link') &&
    (listed.has(id) ||
      (edit.isA(id, 'compute:ComputeElement', 'storage:NetworkStorage') &&
        (edit.text(id, 'compute:hasRequestGroupURL') ?? id) === id));
  const held = edit
    .uses('topology:hasInterface')
    .filter(({ subject, object }) => ends.has(object.id) && isEndpoint(subject.id));
  const joints = new Set(held.map(({ object }) => object.id));
  const elements = new Set([...listed, ...held.map(({ subject }) => subject.id)]);

  for (const id of elements) {
    edit.dropAll(id, 'domain:hasService');
    for (const quad of edit.about(id)) {
      const { predicate, object } = quad;
      // ORCA adds a second interface for each end, tied to the first by owl:sameAs.
      const isExtra =
        !joints.has(object.id) ||
        edit.resources(object.id, 'owl:sameAs').some((same) => same !== object.id && joints.has(same));
      if (predicate.id === iri('topology:hasInterface') && isExtra) edit.drop(quad);
      if (predicate.id === iri('request:inDomain') && PLACEMENT.test(object.id)) edit.drop(quad);
      if (object.id === iri('topology:LinkConnection') && edit.objects(id, 'rdf:type').length > 1) edit.drop(quad);
    }
  }
  for (const link of links) for (const property of LINK_RESULTS) edit.dropAll(link, property);

  // ORCA leaves the image out of some manifests.
  const hasImage = (id: string): boolean => edit.objects(id, 'compute:diskImage').length > 0;
  if (
    [...elements].some(
      (id) => edit.isA(id, 'compute:ComputeElement') && edit.objects(id, 'topology:hasURL').length > 0 && !hasImage(id),
    )
  ) {
    for (const id of reservations) if (!hasImage(id)) edit.add(id, { 'compute:diskImage': iri('sv:SiteDefaultImage') });
  }

  const pruned = new Rewrite(edit.graph);
  const trunks = edit.uses('ethernet:Tagged-Ethernet').filter(({ object }) => joints.has(object.id));
  const roots = [...reservations, ...elements, ...edit.instancesOf('sv:Together', 'sv:Apart')];
  // A domain or a port that the request names is described by its advertisement.
  const kept = reachable(roots, (id) =>
    isDefinedTerm(id) || pruned.isA(id, 'topology:NetworkDomain')
      ? []
      : pruned.about(id).flatMap(({ predicate, object }) => [predicate.id, object.id]),
  );
  const isKept = (id: string): boolean => kept.has(id) && !isDefinedTerm(id);
  const isAboutDomain = (id: string): boolean => pruned.isA(id, 'topology:NetworkDomain');
  return edit.graph
    .filter((quad) => isKept(quad.subject.id) && (isAxiom(quad) || !isAboutDomain(quad.subject.id)))
    .concat(trunks.filter(({ subject }) => !isKept(subject.id)));
}
