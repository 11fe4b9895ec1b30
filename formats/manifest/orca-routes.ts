import { addTo } from '../../model/collections.ts';
import type { Hop, Path, TaggedPort } from '../../model/plan.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { untypedDomain } from './typed-domain.ts';

/** A domain's part of a link. */
interface Share {
  readonly domain: string;
  readonly ports: readonly string[];
  readonly tag: number | undefined;
  readonly isRoot: boolean;
  readonly isCrossConnect: boolean;
}

interface Border {
  readonly ports: readonly string[];
  readonly tag: number | undefined;
}

export const SERVES = 'compute:inRequestNetworkConnection';

/**
 * Recovers a link's paths from ORCA's unordered items, by walking in from each end over shared interfaces.
 * The sites at the ends are no items; they are among the resources `serving` the link.
 */
export function routesOfItems(graph: GraphIndex, link: string, serving: readonly string[]): Path[] {
  const parts: Share[] = [];
  const borders = new Map<string, Border[]>();
  for (const id of new Set([...graph.resources(link, 'collections:item'), ...serving].sort())) {
    // Cross-connects also list the interfaces of the nodes that they serve, under second names.
    const ports = graph.resources(id, 'topology:hasInterface').filter((port) => !graph.resource(port, 'owl:sameAs'));
    const tag = graph.number(id, 'rdfs:label');
    const domain = graph.resource(id, 'request:inDomain');
    if (domain !== undefined) {
      const isRoot = graph.resource(id, 'layer:hasCastType') !== undefined;
      const isCrossConnect = graph.is(id, 'topology:CrossConnect');
      const isMember = !isRoot && !isCrossConnect && !graph.resource(id, SERVES);
      if (isMember) continue;
      parts.push({ domain: untypedDomain(domain), ports: ports.sort(), tag, isRoot, isCrossConnect });
    } else if (ports.length === 2) {
      const border = { ports, tag };
      for (const port of ports) addTo(borders, port, border);
    }
  }
  const site = graph.resource(link, 'request:inDomain');
  if (parts.length === 0) return site === undefined ? [] : [[{ domain: untypedDomain(site), in: null, out: null }]];

  const owners = new Map<string, Share[]>();
  for (const part of parts) for (const port of part.ports) addTo(owners, port, part);
  const walked = new Set<Share | Border>();
  // Branches can share a port. Their tags tell them apart.
  const pick = <T extends Share | Border>(
    options: readonly T[] | undefined,
    tag: number | undefined,
  ): T | undefined => {
    const open = (options ?? []).filter((option) => !walked.has(option));
    return open.find((option) => option.tag === tag) ?? open[0];
  };
  const tagged = (port: string | undefined, tag: number | undefined): TaggedPort | null =>
    port === undefined || tag === undefined ? null : { port, tag };

  function walk(end: Share): Path {
    const hops: Hop[] = [];
    // A cross-connect at an end is entered at a stitch port.
    let entry = end.isCrossConnect
      ? tagged(
          end.ports.find((port) => !borders.has(port)),
          end.tag,
        )
      : null;
    for (let part: Share | undefined = end; part; ) {
      const here: Share = part;
      if (!here.isRoot) walked.add(here);
      const others = here.isRoot ? [] : here.ports.filter((port) => port !== entry?.port);
      const exit = others.find((port) => borders.has(port)) ?? (here.isCrossConnect ? others[0] : undefined);
      const border = pick(borders.get(exit ?? ''), here.tag);
      const across = border?.ports.find((port) => port !== exit);
      if (border) walked.add(border);
      part = pick(owners.get(across ?? ''), border?.tag ?? here.tag);
      hops.push({ domain: here.domain, in: entry, out: tagged(exit, border?.tag ?? here.tag ?? part?.tag) });
      // A site has no tag of its own, and a root takes each branch's.
      entry = tagged(across, border?.tag ?? (part?.isCrossConnect ? part.tag : here.tag));
      if (here.isRoot) return hops.reverse().map((hop) => ({ domain: hop.domain, in: hop.out, out: hop.in }));
    }
    return hops;
  }

  const paths: Path[] = [];
  for (const part of parts) {
    const isEnd = !part.isRoot && part.ports.filter((port) => borders.has(port)).length <= 1;
    if (isEnd && !walked.has(part)) paths.push(walk(part));
  }
  return paths;
}
