import { aggregateOf, interfaceUrn, managerUrn } from '../../../model/urn.ts';
import type { Graph } from '../../../ontology/description.ts';
import { type GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { STITCHING_DOMAIN } from '../../../reasoner/short-forms/link-ends.ts';
import type { Rule } from '../mapping/rule.ts';
import { isWildcard } from './paths.ts';

export interface RequestedHop {
  readonly id: string;
  readonly port: string;
  readonly tags: string | undefined;
}

export function hopsOf(graph: GraphIndex, link: string): RequestedHop[] {
  const position = (hop: string): number => graph.number(hop, 'sv:rspecPosition') ?? 0;
  const hops = graph.resources(link, 'sv:rspecHop').sort((a, b) => position(a) - position(b));
  return hops.flatMap((id) => {
    const port = graph.resource(id, 'sv:port');
    return port ? { id, port, tags: graph.text(id, 'sv:tags') } : [];
  });
}

/** A path may be listed from either end. This gives it from the end that is at `site`. */
export function leadingFrom(site: string | undefined, hops: readonly RequestedHop[]): readonly RequestedHop[] {
  const isHome = (hop: RequestedHop | undefined): boolean =>
    aggregateOf(interfaceUrn(hop?.port ?? '')) === aggregateOf(managerUrn(site ?? ''));
  return isHome(hops.at(-1)) && !isHome(hops[0]) ? hops.toReversed() : hops;
}

/** Ends a link at one of its hops, with a stitch port that the RSpec does not name. */
export function endAt(graph: GraphBuilder, reservation: string, link: string, { id, port, tags }: RequestedHop): void {
  const isOneTag = /^\d+$/.test(tags ?? '');
  const label = (): string =>
    graph.describe(`${id}/end/label`, { 'rdf:type': iri('layer:Label'), 'layer:label_ID': literal(tags) });
  const end = graph.describe(`${id}/end`, {
    'rdf:type': iri('topology:Interface'),
    'sv:impliedBy': id,
    'layer:label': isOneTag ? label() : undefined,
    'sv:tags': isOneTag ? undefined : literal(tags),
  });
  graph.describe(port, { 'ethernet:Tagged-Ethernet': end });
  graph.describe(link, { 'topology:hasInterface': end });
  graph.describe(reservation, {
    'collections:element': graph.describe(`${id}/port`, {
      'rdf:type': iri('topology:Device'),
      'sv:impliedBy': id,
      'request:inDomain': STITCHING_DOMAIN,
      'topology:hasInterface': end,
    }),
  });
}

/** Everything that `endAt` stated is named after its hop. */
export function withoutImpliedEnds(graph: Graph): Graph {
  const implied = subjectsWith(graph, 'sv:impliedBy');
  return without(graph, [...implied, ...implied.map((id) => `${id}/label`)]);
}

export const subjectsWith = (graph: Graph, property: TermName): string[] =>
  graph.filter(({ predicate }) => predicate.id === iri(property)).map(({ subject }) => subject.id);

/** The graph with no mention of these resources. */
export function without(graph: Graph, ids: readonly string[]): Graph {
  const gone = new Set(ids);
  return gone.size === 0 ? graph : graph.filter(({ subject, object }) => !gone.has(subject.id) && !gone.has(object.id));
}

/** A link with one end and a path is a circuit to the far end of that path. */
export const FIXED_ENDS: Rule = {
  read: (_, reservation, reading) =>
    reading.later(() => {
      if (!reading.quads.some(({ predicate }) => predicate.id === iri('sv:rspecHop'))) return;
      const graph = new GraphIndex(reading.quads);
      const elements = graph.resources(reservation, 'collections:element');
      const sites = new Map(
        elements.flatMap((node) =>
          graph
            .resources(node, 'request:inDomain')
            .flatMap((site) => graph.resources(node, 'topology:hasInterface').map((end) => [end, site] as const)),
        ),
      );
      for (const link of elements) {
        const [end, ...others] = graph.resources(link, 'topology:hasInterface');
        const hops = hopsOf(graph, link);
        if (!end || others.length > 0) continue;
        const far = leadingFrom(sites.get(end), hops).at(-1);
        if (far && !isWildcard(far.port)) endAt(reading, reservation, link, far);
      }
    }),
  write() {},
};
