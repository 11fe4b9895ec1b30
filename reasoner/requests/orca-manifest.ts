import type { Graph } from '../../ontology/description.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { STITCHING_DOMAIN } from '../short-forms/link-ends.ts';
import { Rewrite } from '../short-forms/rewrite.ts';

const SERVES = 'compute:inRequestNetworkConnection';

/**
 * ORCA rewrites parts of a request as it embeds it. This undoes that, so that each link of its manifest is the link that
 * was asked for, with the ends that were asked for. Our own manifests, which have a workflow, need none of it.
 */
export function withRequestedEnds(manifest: Graph): Graph {
  if (manifest.some(({ predicate }) => predicate.id === iri('sv:workflow'))) return manifest;
  const edit = new Rewrite(manifest);
  for (const reservation of edit.instancesOf('request:Reservation')) {
    const elements = edit.resources(reservation, 'collections:element');
    const links = elements.filter((id) => edit.isA(id, 'topology:Link'));
    if (edit.isA(reservation, 'topology:Link')) restoreMultipoint(edit, reservation, links);
    const ports = elements.filter((id) => isRenamedPort(edit, id));
    for (const link of links) restoreEnds(edit, link, ports);
    for (const port of ports) restorePort(edit, reservation, port);
  }
  return edit.graph;
}

function swap(edit: Rewrite, id: string, property: TermName, from: string, to: readonly string[]): void {
  for (const quad of edit.about(id))
    if (quad.predicate.id === iri(property) && quad.object.id === from) edit.drop(quad);
  edit.add(id, { [property]: to });
}

/** A multipoint link's results are hung on the reservation, which is typed as a link with no ends. */
function restoreMultipoint(edit: Rewrite, reservation: string, links: readonly string[]): void {
  const hasResults = (link: string): boolean =>
    edit.is(link, 'topology:LinkConnection') || edit.objects(link, 'collections:item').length > 0;
  const meant = links.filter((link) => !hasResults(link));
  for (const link of meant) edit.add(link, { 'collections:item': edit.objects(reservation, 'collections:item') });
  edit.dropAll(reservation, 'collections:item');
  swap(edit, reservation, 'rdf:type', iri('topology:NetworkConnection'), []);
  for (const property of [SERVES, 'collections:element'] as const) {
    for (const { subject, object } of edit.uses(property))
      if (object.id === reservation) swap(edit, subject.id, property, reservation, meant);
  }
}

const isRenamedPort = (edit: Rewrite, id: string): boolean =>
  id.endsWith('/Stitching/Domain') && edit.isA(id, 'topology:Device');

/**
 * An end may have given way to one stand-in for each member of a group, each tied to it by `owl:sameAs`. A stitch port's
 * end gives way to the advertised port, which a border among the link's items joins to it.
 */
function restoreEnds(edit: Rewrite, link: string, ports: readonly string[]): void {
  const ends = new Set(edit.resources(link, 'topology:hasInterface'));
  const stitched = new Set(ports.flatMap((port) => edit.resources(port, 'topology:hasInterface')));
  const borders = edit
    .resources(link, 'collections:item')
    .filter((item) => edit.is(item, 'topology:LinkConnection'))
    .map((item) => edit.resources(item, 'topology:hasInterface'));
  const restored = new Set(ends);
  for (const end of ends) {
    const beyond = borders.find((pair) => pair.includes(end))?.find((other) => other !== end && stitched.has(other));
    const asked =
      beyond ?? edit.resources(end, 'owl:sameAs').find((same) => same !== end && edit.is(same, 'topology:Interface'));
    if (asked === undefined || stitched.has(end)) continue;
    swap(edit, link, 'topology:hasInterface', end, restored.has(asked) ? [] : [asked]);
    restored.add(asked);
    if (beyond) edit.add(end, { 'ethernet:Tagged-Ethernet': beyond });
  }
}

/** A stitch port is listed under the name of a domain that ORCA makes up for it, and in which the port itself is put. */
function restorePort(edit: Rewrite, reservation: string, renamed: string): void {
  const inside = edit
    .uses('request:inDomain')
    .find(({ subject, object }) => object.id === renamed && subject.id !== renamed);
  if (!inside) return;
  const port = inside.subject.id;
  const isListed = edit.resources(reservation, 'collections:element').includes(port);
  swap(edit, reservation, 'collections:element', renamed, isListed ? [] : [port]);
  swap(edit, port, 'request:inDomain', renamed, [STITCHING_DOMAIN]);
  if (edit.objects(port, 'topology:hasInterface').length === 0)
    edit.add(port, { 'topology:hasInterface': edit.objects(renamed, 'topology:hasInterface') });
  for (const quad of edit.about(renamed)) edit.drop(quad);
  for (const property of ['topology:interfaceOf', 'collections:item'] as const)
    for (const quad of edit.uses(property)) if (quad.object.id === renamed) edit.drop(quad);
}
