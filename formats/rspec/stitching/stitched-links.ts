import type { Substrate } from '../../../embedder/substrate.ts';
import { reachable } from '../../../model/collections.ts';
import { localName } from '../../../model/names.ts';
import { aggregateOf, isExogeni } from '../../../model/urn.ts';
import type { Description } from '../../../ontology/description.ts';
import { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri } from '../../../ontology/terms.ts';
import { documentsIn } from '../draft-rspec.ts';
import { all, type Draft } from '../mapping/draft.ts';
import { isA } from '../request/classes.ts';
import { managerAt } from './paths.ts';
import { type PathOptions, profileOf } from './profiles.ts';

/** A link that needs a path: its IRI, and its element in the RSpec. */
export interface StitchedLink {
  readonly id: string;
  readonly clientId: string;
  readonly xml: Draft;
}

/**
 * The links to route, and a request for them alone, so that nothing else in the RSpec can make the call fail. A link is
 * left alone if it stays in one aggregate, joins a shared VLAN, is not of type `vlan`, or is ExoGENI's own to stitch.
 */
export function stitchedLinks(
  description: Description,
  rspec: Draft,
  options: PathOptions,
  substrate: Substrate,
): { links: StitchedLink[]; request: Description } {
  const graph = new GraphIndex(description.graph);
  const [reservation = ''] = documentsIn(description.graph, 'request');
  const elements = graph.resources(reservation, 'collections:element');
  const isLink = (id: string): boolean => isA(id, 'topology:Link', graph);
  const endsOf = (id: string): string[] => graph.resources(id, 'topology:hasInterface');
  const owners = new Map(elements.flatMap((id) => (isLink(id) ? [] : endsOf(id).map((end) => [end, id] as const))));
  const xmlOf = all(rspec, 'link');

  const links = elements.filter(isLink).flatMap((id) => {
    const xml = xmlOf[graph.number(id, 'sv:rspecPosition') ?? 0] as Draft;
    const clientId = xml.attributes.client_id ?? localName(id);
    const sites = endsOf(id).map((end) => (owners.has(end) ? graph.text(owners.get(end), 'request:inDomain') : ''));
    const managers = sites.flatMap((site) => (site === undefined ? [] : managerAt(substrate, site)));
    const isAsked = profileOf(options, clientId).attempt_path_finding;
    const isOrcas = managers.every((manager) => isExogeni(manager) && aggregateOf(manager) !== 'exogeni.net:orca');
    const isVlan = all(xml, 'link_type').every(({ attributes }) => /^vlan$/i.test(attributes.name?.trim() ?? ''));
    const spans = new Set(managers.map(aggregateOf)).size > 1 && !graph.resource(id, 'layer:label');
    return spans && (isAsked || (isVlan && !isOrcas)) ? { id, clientId, xml } : [];
  });

  const kept = new GraphBuilder();
  const nodes = new Set<string>();
  const whole: string[] = links.map(({ id }) => id);
  for (const end of links.flatMap(({ id }) => endsOf(id))) {
    const owner = owners.get(end);
    if (owner === undefined) continue;
    if (graph.is(owner, 'topology:Device')) whole.push(owner);
    else nodes.add(kept.describe(owner, { 'topology:hasInterface': end }));
  }
  for (const node of nodes) {
    kept.describe(node, {
      'rdf:type': iri('compute:ComputeElement'),
      'request:inDomain': graph.objects(node, 'request:inDomain'),
      'domain:hasResourceType': graph
        .objects(node, 'domain:hasResourceType')
        .filter(({ id }) => id !== iri('storage:LUN')),
      'compute:diskImage': iri('sv:SiteDefaultImage'),
    });
  }
  kept.describe(reservation, { 'rdf:type': iri('request:Reservation'), 'collections:element': [...whole, ...nodes] });
  const described = reachable(whole, (id) =>
    graph.about(id).flatMap(({ object }) => (nodes.has(owners.get(object.id) ?? '') ? [] : object.id)),
  );
  const isKept = ({ subject, predicate, object }: Description['graph'][number]): boolean =>
    described.has(predicate.id === iri('ethernet:Tagged-Ethernet') ? object.id : subject.id);
  return { links, request: { ...description, graph: description.graph.filter(isKept).concat(kept.quads) } };
}
