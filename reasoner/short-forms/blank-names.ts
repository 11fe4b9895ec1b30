import { DataFactory, type Term } from 'n3';
import { localName } from '../../model/names.ts';
import type { Graph } from '../../ontology/description.ts';
import type { TermName } from '../../ontology/terms.ts';
import { APPLICATION_LISTS } from '../applications/short-forms.ts';
import { namespaceOf } from '../validation/names.ts';
import { partOf, Rewrite } from './rewrite.ts';

const DEFAULT_NAMESPACE = 'selvedge:/request#';

const RESERVATIONS = ['request:Reservation', 'modify:ModifyReservation'] as const;
const NAMED_BY_CLASS: readonly (readonly [string, ...TermName[]])[] = [
  ['reservation', ...RESERVATIONS],
  ['volume', 'storage:NetworkStorage'],
  ['node', 'compute:ComputeElement'],
  ['link', 'topology:Link'],
  ['device', 'topology:Device'],
  ['set', 'sv:Together', 'sv:Apart'],
  ['part', 'sv:ApplicationPart'],
];
const NAMED_BY_PROPERTY: readonly (readonly [string, TermName])[] = [
  ['node', 'sv:node'],
  ['volume', 'sv:volume'],
  ['link', 'sv:link'],
  ...APPLICATION_LISTS.map(([name, property]) => [name, property] as const),
  ['interface', 'topology:hasInterface'],
];

export function blankIdsOf(graph: Graph): Set<string> {
  const ids = new Set<string>();
  for (const { subject, object } of graph) {
    if (subject.termType === 'BlankNode') ids.add(subject.id);
    if (object.termType === 'BlankNode') ids.add(object.id);
  }
  return ids;
}

/**
 * Plans refer to a request's elements by IRI, so blank ones get one: from their name, or else `node0`, `node1` and so
 * on in order of appearance, passing over the ids that are `taken`.
 */
export function nameRequestBlanks(graph: Graph, taken: (id: string) => boolean = () => false): Graph {
  if (blankIdsOf(graph).size === 0) return graph;
  const index = new Rewrite(graph);
  const listers = NAMED_BY_PROPERTY.slice(0, -1).flatMap(([, property]) => index.uses(property));
  const reservation = index.instancesOf(...RESERVATIONS)[0] ?? listers[0]?.subject.id ?? '_:';
  const namespace = reservation.startsWith('_:')
    ? DEFAULT_NAMESPACE
    : reservation.includes('#')
      ? namespaceOf(reservation)
      : `${reservation}#`;
  const names = new Map<string, string>();
  const counts = new Map<string, number>();
  const name = (id: string, kind: string): void => {
    if (!id.startsWith('_:') || names.has(id)) return;
    let local = index.text(id, 'topology:hasName') ?? index.text(id, 'rdfs:label');
    while (!local || taken(namespace + local)) {
      const count = counts.get(kind) ?? 0;
      counts.set(kind, count + 1);
      local = kind === 'reservation' && count === 0 ? kind : `${kind}${count}`;
    }
    names.set(id, index.fresh(namespace + local.replace(/[^\p{L}\p{N}._-]+/gu, '-')));
  };
  for (const { subject } of listers) name(subject.id, 'reservation');
  for (const [kind, ...classes] of NAMED_BY_CLASS) for (const id of index.instancesOf(...classes)) name(id, kind);
  for (const [kind, property] of NAMED_BY_PROPERTY)
    for (const { object } of index.uses(property)) name(object.id, kind);
  for (const { object } of index.uses('sv:endpoint')) name(object.id, 'endpoint');
  return renamed(graph, names);
}

const UNNAMED = { 'sv:switch': 'switch', 'sv:pool': 'port', 'sv:hasHost': 'host', 'topology:hasInterface': 'port' };

/** Bookings refer to switches, pools, hosts and ports by IRI, so blank ones are named after their holder and their type or name. */
export function nameAdvertisedBlanks(graph: Graph): Graph {
  if (blankIdsOf(graph).size === 0) return graph;
  const index = new Rewrite(graph);
  const names = new Map<string, string>();
  for (const property of ['sv:switch', 'sv:pool', 'sv:hasHost', 'topology:hasInterface'] as const) {
    for (const { subject, object } of index.uses(property)) {
      const holder = names.get(subject.id) ?? subject.id;
      if (object.termType !== 'BlankNode' || holder.startsWith('_:') || names.has(object.id)) continue;
      const type = index.resource(object.id, 'domain:hasResourceType');
      const kind = type ? localName(type) : UNNAMED[property];
      const name = index.text(object.id, 'topology:hasName') ?? kind;
      names.set(object.id, index.fresh(partOf(holder, encodeURIComponent(name))));
    }
  }
  return renamed(graph, names);
}

export function renamed(graph: Graph, names: ReadonlyMap<string, string>): Graph {
  const rename = <T extends Term>(node: T): T => {
    const name = names.get(node.id);
    if (name === undefined) return node;
    return (name.startsWith('_:') ? DataFactory.blankNode(name.slice(2)) : DataFactory.namedNode(name)) as T;
  };
  return graph.map((quad) =>
    names.has(quad.subject.id) || names.has(quad.object.id)
      ? DataFactory.quad(rename(quad.subject), quad.predicate, rename(quad.object))
      : quad,
  );
}
