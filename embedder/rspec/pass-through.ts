import type { Description } from '../../ontology/description.ts';
import { GraphBuilder } from '../../ontology/graph-builder.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { isA } from '../../reasoner/rspec/request/classes.ts';
import { isWildcard } from '../../reasoner/rspec/request/paths.ts';
import { endAt, hopsOf, leadingFrom, withoutImpliedEnds } from '../../reasoner/rspec/request/stitch-ends.ts';
import { documentsIn } from '../../reasoner/rspec/write.ts';

/**
 * The part of a request that one aggregate reserves. Nodes bound elsewhere, and links that never come here, are only
 * carried. A stitched link ends at the ports by which its path leaves. `isLocal` is asked about domains and ports.
 */
export function localPart(description: Description, isLocal: (place: string) => boolean): Description {
  const whole = withoutImpliedEnds(description.graph);
  const stated = new GraphIndex(whole);
  const [reservation = ''] = documentsIn(whole, 'request');
  const added = new GraphBuilder();
  const dropped = new Set<string>();
  const drop = (id: string, property: TermName, values = stated.resources(id, property)): void => {
    for (const value of values) dropped.add(`${id} ${iri(property)} ${value}`);
  };
  const carry = (id: string, type: TermName): void => {
    drop(reservation, 'collections:element', [id]);
    drop(id, 'rdf:type');
    added.describe(reservation, { 'sv:carries': added.describe(id, { 'rdf:type': iri(type) }) });
  };

  const elements = stated.resources(reservation, 'collections:element');
  const links = new Set(elements.filter((id) => isA(id, 'topology:Link', stated)));
  const foreignEnds = new Set<string>();
  const sites = new Map<string, string>();
  for (const node of elements.filter((id) => isA(id, 'compute:ComputeElement', stated))) {
    const site = stated.text(node, 'request:inDomain');
    if (site === undefined) continue;
    for (const end of stated.resources(node, 'topology:hasInterface')) sites.set(end, site);
    if (isLocal(site)) continue;
    carry(node, 'sv:ForeignNode');
    for (const end of stated.resources(node, 'topology:hasInterface')) foreignEnds.add(end);
  }

  for (const link of links) {
    const ends = stated.resources(link, 'topology:hasInterface');
    const away = ends.filter((end) => foreignEnds.has(end));
    const hops = hopsOf(stated, link);
    const here = hops.filter(({ port }) => !isWildcard(port) && isLocal(port));
    drop(
      link,
      'sv:via',
      stated.resources(link, 'sv:via').filter((place) => hops.length > 0 && !isLocal(place)),
    );
    drop(
      link,
      'sv:portTags',
      hops.filter((hop) => !here.includes(hop)).map(({ id }) => id),
    );
    if (away.length === ends.length && ends.length > 0 && here.length < 2) {
      carry(link, 'sv:ForeignLink');
      continue;
    }
    drop(link, 'topology:hasInterface', away);
    added.describe(link, { 'sv:foreignEnd': away });

    const kept = ends.filter((end) => !foreignEnds.has(end));
    const outward = leadingFrom(sites.get(kept[0] ?? ''), hops).filter((hop) => here.includes(hop));
    const exits = [outward.at(-1), outward[0]].slice(0, Math.max(0, 2 - kept.length));
    const ports = exits.filter((hop) => hop !== undefined);
    for (const hop of ports) endAt(added, reservation, link, hop);
    if (away.length > 0 && kept.length + ports.length !== 2) {
      drop(link, 'rdf:type');
      added.describe(link, { 'rdf:type': iri('topology:BroadcastConnection') });
    }
  }
  const graph = whole.filter(
    ({ subject, predicate, object }) => !dropped.has(`${subject.id} ${predicate.id} ${object.id}`),
  );
  return { ...description, graph: graph.concat(added.quads) };
}
