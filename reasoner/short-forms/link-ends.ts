import type { Quad, Quad_Object } from 'n3';
import { addTo, compareText } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { countTags } from '../../model/tags.ts';
import type { Statements } from '../../ontology/graph-builder.ts';
import { iri, ORCA, type TermName } from '../../ontology/terms.ts';
import { readTags } from '../sparql/literals.ts';
import { asResource } from './quantities.ts';
import { partOf, type Rewrite } from './rewrite.ts';

export const STITCHING_DOMAIN = `${ORCA}orca.rdf#Stitching/Domain`;

/** The local name as the IRI spells it, since a decoded one may hold what an IRI cannot. */
const spelledName = (id: string): string => /#(.+)/.exec(id)?.[1] ?? localName(id);

/**
 * Spells out the interfaces that `sv:connects` implies. An end that names no node stays, for a rule to report. A new
 * stitch port gets no id that is `taken`.
 */
export function expandEnds(
  edit: Rewrite,
  isNode: (id: string) => boolean,
  taken: (id: string) => boolean,
  reservation: string | undefined,
): void {
  const stitchId = (link: string): string => {
    const id = edit.fresh(`${link}-port`);
    return taken(id) ? stitchId(link) : id;
  };
  const attach = (link: string, node: string, end?: string): string => {
    const id = end?.startsWith('_:') === false ? end : edit.fresh(`${link}-${spelledName(node)}`);
    edit.add(node, { 'topology:hasInterface': id });
    if (end) moveStatements(edit, end, id, ['sv:at']);
    return edit.add(id, { 'rdf:type': iri('topology:Interface') });
  };
  const stitch = (link: string, end: string, port: Quad_Object): string => {
    const [stated, ...more] = edit.objects(end, 'sv:tags');
    const tags = stated && more.length === 0 ? readTags(stated.value) : undefined;
    const tag = tags && countTags(tags) === 1 ? tags[0] : undefined;
    const device = end.startsWith('_:') ? stitchId(link) : end;
    const isIri = port.termType === 'NamedNode';
    const id = tag && isIri ? partOf(port.id, tag) : edit.fresh(partOf(device, 'interface'));
    if (isIri) edit.add(port.id, { 'rdf:type': iri('topology:Interface'), 'ethernet:Tagged-Ethernet': id });
    moveStatements(edit, end, id, tag ? ['sv:port', 'sv:tags'] : ['sv:port']);
    edit.add(id, {
      'rdf:type': iri('topology:Interface'),
      'sv:port': isIri ? undefined : port,
      'layer:label': tag && edit.add(partOf(id, 'tag'), { 'rdf:type': iri('layer:Label'), 'layer:label_ID': tag }),
    });
    edit.add(device, {
      'rdf:type': iri('topology:Device'),
      'request:inDomain': STITCHING_DOMAIN,
      'topology:hasInterface': id,
    });
    if (reservation) edit.add(reservation, { 'collections:element': device });
    return id;
  };
  const interfacesOf = new Map<string, string[]>();
  const joined = (link: string, id: string): Statements => {
    addTo(interfacesOf, link, id);
    return { 'topology:hasInterface': id };
  };
  edit.replace('sv:connects', (link, end) => {
    if (end.termType === 'Literal') return undefined;
    if (isNode(end.id)) return joined(link, attach(link, end.id));
    if (edit.about(end.id).length === 0)
      return { 'sv:connects': edit.add(edit.fresh(`${link}-end`), { 'sv:at': end }) };
    const [node, ...otherNodes] = edit.objects(end.id, 'sv:at');
    const [port, ...otherPorts] = edit.objects(end.id, 'sv:port');
    if (otherNodes.length + otherPorts.length > 0) return undefined;
    if (node) return !port && isNode(node.id) ? joined(link, attach(link, node.id, end.id)) : undefined;
    return port && joined(link, stitch(link, end.id, asResource(port)));
  });
  // A graph has no order, so the end that is named first is marked, unless its IRI puts it first anyway.
  for (const [link, [first = '', ...others]] of interfacesOf) {
    const isWhole = edit.objects(link, 'topology:hasInterface').length + edit.objects(link, 'sv:firstEnd').length === 0;
    if (isWhole && others.some((other) => compareText(other, first) < 0)) edit.add(link, { 'sv:firstEnd': first });
  }
  // Old requests name a node where its interface belongs.
  edit.replace('topology:hasInterface', (link, { id }) =>
    isNode(id) && edit.isA(link, 'topology:Link') ? { 'topology:hasInterface': attach(link, id) } : undefined,
  );
}

function moveStatements(edit: Rewrite, from: string, to: string, spent: readonly TermName[]): void {
  const isSpent = ({ predicate }: Quad): boolean => spent.some((name) => iri(name) === predicate.id);
  for (const quad of edit.about(from)) {
    edit.drop(quad);
    if (!isSpent(quad)) edit.restate(to, quad);
  }
}
