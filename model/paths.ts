import type { Hop, Path, RoutedLink, TaggedPort } from './plan.ts';

/** The paths on which a link holds resources: its own, and then its backup. */
export function bookedPaths({ paths, backup }: RoutedLink): readonly Path[] {
  return backup ? [...paths, backup] : paths;
}

/** The ports that a hop uses, the way in first. */
export function portsOfHop(hop: Hop): TaggedPort[] {
  return [hop.in, hop.out].filter((port) => port !== null);
}
