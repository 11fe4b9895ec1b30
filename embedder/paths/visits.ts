import type { Domain } from '../../model/domain.ts';
import type { Hop, Path, TaggedPort } from '../../model/plan.ts';
import type { Substrate } from '../substrate.ts';
import { stretchesOf } from './stretches.ts';
import { type Vertex, verticesOf } from './trees.ts';

/** What a domain does for a link in one piece: a hop, or all the hops that meet where a tree branches. */
export interface Visit {
  readonly domain: string;
  readonly hops: Hop[];
  /** Where a path only ends at nodes, they take the tag themselves. */
  needsStep: boolean;
}

/** One visit's share of a stretch. */
export interface Share {
  readonly visit: Visit;
  /** Undefined if the domain's advertisement has been withdrawn. */
  readonly domain: Domain | undefined;
  readonly ports: TaggedPort[];
  /** The switches on which nodes could join the stretch here, each with the next visit along its path. */
  readonly ends: { readonly device: string; readonly neighbour: Visit | undefined }[];
}

/**
 * A link's visits and stretches. Stretches that meet with one tag on a switch which does not translate are one.
 * Each path must come after the one that leads to it.
 */
export function visitsOf(substrate: Substrate, paths: readonly Path[]): { visits: Visit[]; stretches: Share[][] } {
  const visits: Visit[] = [];
  const stretches: Share[][] = [];
  const met = new Map<Vertex, Visit>();
  /** By switch and tag. */
  const open = new Map<string, Share[]>();
  for (const path of paths) {
    const [start, end] = verticesOf(substrate, path);
    const before = met.get(start);
    const own = path.map((hop, position): Visit => {
      const visit = (position === 0 && before) || { domain: hop.domain, hops: [], needsStep: false };
      if (visit.hops.push(hop) === 1) visits.push(visit);
      visit.needsStep ||= visit.hops.length > 1 || path.length === 1 || Boolean(hop.inside || (hop.in && hop.out));
      return visit;
    });
    const parts = stretchesOf(substrate, path);
    for (const [number, crossings] of parts.entries()) {
      const [first] = crossings.flatMap(({ ports }) => ports);
      const earlier =
        number === 0 && first && !substrate.translatesAt(first.port) ? open.get(`${start} ${first.tag}`) : undefined;
      const stretch = earlier ?? [];
      if (!earlier) stretches.push(stretch);
      const shareAt = (position: number): Share => {
        const visit = own[position] as Visit;
        const share = stretch.find((other) => other.visit === visit) ?? {
          visit,
          domain: substrate.domainOf(visit.domain),
          ports: [],
          ends: [],
        };
        if (!stretch.includes(share)) stretch.push(share);
        return share;
      };
      for (const { position, ports } of crossings) shareAt(position).ports.push(...ports);
      const meet = (vertex: Vertex, position: number, neighbour: Visit | undefined): void => {
        if (typeof vertex !== 'string') return;
        open.set(`${vertex} ${first?.tag}`, stretch);
        if (met.has(vertex)) return;
        shareAt(position).ends.push({ device: vertex, neighbour });
        met.set(vertex, own[position] as Visit);
      };
      if (number === 0) meet(start, 0, own[1]);
      if (number === parts.length - 1) meet(end, path.length - 1, own.at(-2));
    }
  }
  return { visits, stretches };
}
