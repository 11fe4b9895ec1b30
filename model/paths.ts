import type { Hop, Path, Plan, RoutedLink, TaggedPort } from './plan.ts';

/** The paths on which a link holds resources: its own, and then its backup. */
export function bookedPaths({ paths, backup }: RoutedLink): readonly Path[] {
  return backup ? [...paths, backup] : paths;
}

/** The ports that a hop uses, the way in first. */
export function portsOfHop(hop: Hop): TaggedPort[] {
  return [hop.in, hop.out].filter((port) => port !== null);
}

/** The ids of the domains and ports on a path. */
export function elementsOfPath(path: Path): string[] {
  return path.flatMap((hop) => [hop.domain, ...portsOfHop(hop).map(({ port }) => port)]);
}

/** The ids of the domains and ports that a plan uses. */
export function elementsOf({ nodes, links }: Plan): string[] {
  return nodes.map(({ domain }) => domain).concat(links.flatMap(bookedPaths).flatMap(elementsOfPath));
}
