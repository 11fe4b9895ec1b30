import type { Hop, Path, RoutedLink } from '../../model/plan.ts';
import { type GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import { term } from '../../ontology/terms.ts';
import { partIds, pathId } from './circuit-parts.ts';
import { passageStatements } from './inside-graph.ts';
import type { SliceFacts } from './slice-facts.ts';
import { typedDomain } from './typed-domain.ts';

export interface LinkContext {
  readonly graph: GraphBuilder;
  readonly slice: SliceFacts;
  /** What every provisioned thing says of its state. */
  readonly state: Statements;
}

const tagLabel = (tag: number | undefined) => literal(tag?.toString());

/** A link's results: its paths in order, and ORCA's unordered items: each member, hop and border. */
export function describeLink(
  context: LinkContext,
  link: RoutedLink,
  members: Iterable<string>,
  statements: Statements,
): void {
  const { graph, state } = context;
  const isTree = link.paths.length > 1;
  const items = [...members];
  const paths = link.paths.map((path, position) =>
    describePath(context, link, path, pathId(link, position), { position, items, isTree }),
  );
  const site = link.paths.length === 1 && link.paths[0]?.length === 1 ? link.paths[0][0]?.domain : undefined;
  graph.describe(link.id, {
    ...statements,
    ...state,
    'rdf:type': link.tag === undefined ? undefined : term('topology:LinkConnection'),
    'rdfs:label': tagLabel(link.tag),
    'request:inDomain': site && typedDomain(site, 'circuit'),
    'layer:bandwidth': link.bandwidth,
    'sv:bookedForward': link.sends?.[0],
    'sv:bookedBack': link.sends?.[1],
    'sv:routeMetric': link.metric,
    'sv:routeLatency': link.latency,
    'domain:isAllocatable': link.prebuilt && false,
    'collections:item': items,
    'sv:assignedTag': link.tag,
    'sv:path': paths,
    'sv:backupPath': link.backup && describePath(context, link, link.backup, `${link.id}/backup`),
  });
}

/** A backup has no `primary` place: it is not provisioned, so it is no item of its link and has no state. */
function describePath(
  { graph, slice, state }: LinkContext,
  link: RoutedLink,
  path: Path,
  id: string,
  primary?: { readonly position: number; readonly items: string[]; readonly isTree: boolean },
): string {
  const hops = path.map((hop, position) => {
    const { hopId, borderId } = partIds(slice, id, position, hop);
    const ownTag = link.siteTags?.[hop.domain];
    graph.describe(hopId, {
      'rdf:type': term('sv:Hop'),
      'request:inDomain': typedDomain(hop.domain, 'circuit'),
      // A translator has two tags. Borders state theirs, so a stitch port's is the one to give here.
      'rdfs:label': tagLabel(
        ((position === path.length - 1 ? hop.out : null) ?? hop.in ?? hop.out)?.tag ?? ownTag ?? link.tag,
      ),
      'sv:assignedTag': ownTag,
      'topology:hasInterface': [...new Set([hop.in?.port, hop.out?.port])],
      'sv:position': position,
      ...passageStatements(graph, hopId, hop),
    });
    if (!primary) return hopId;
    const role = roleOf(hop, primary.isTree && position === 0);
    const serves = { 'layer:bandwidth': link.bandwidth, 'compute:inRequestNetworkConnection': link.id };
    primary.items.push(graph.describe(hopId, { ...role, ...serves, ...state }));
    const next = path[position + 1];
    if (borderId && hop.out && next?.in) {
      primary.items.push(
        graph.describe(borderId, {
          'rdf:type': term('topology:LinkConnection'),
          'rdfs:label': tagLabel(hop.out.tag),
          'topology:hasInterface': [...new Set([hop.out.port, next.in.port])],
        }),
      );
    }
    return hopId;
  });
  return graph.describe(id, { 'rdf:type': term('sv:Path'), 'sv:position': primary?.position, 'sv:hop': hops });
}

/** ORCA makes no reservation at a path's end, where the nodes join the neighbour's VLAN. */
function roleOf(hop: Hop, startsBranch: boolean): Statements {
  if (startsBranch && !hop.in && hop.out) {
    return { 'rdf:type': term('topology:Device'), 'layer:hasCastType': term('layer:Multicast') };
  }
  if (!hop.in !== !hop.out) return {};
  return { 'rdf:type': term('topology:CrossConnect'), 'domain:hasResourceType': term('domain:VLAN') };
}
