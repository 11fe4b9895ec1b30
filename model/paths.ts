import { isPatch } from './layers.ts';
import type { Hop, Path, PlacedNode, Plan, RoutedLink, TaggedPort } from './plan.ts';

/** The paths on which a link holds resources: its own, and then its backup. */
export function bookedPaths({ paths, backup }: RoutedLink): readonly Path[] {
  return backup ? [...paths, backup] : paths;
}

/** The bit/s that a link books along its paths, and against them. */
export function bookedRates({
  bandwidth,
  sends,
}: {
  readonly bandwidth: number;
  readonly sends?: RoutedLink['sends'] | undefined;
}): readonly [forward: number, back: number] {
  return sends ?? [bandwidth, bandwidth];
}

/** A hop's share of one switch. `device` is absent where the hop crosses no inner wire. */
export type SwitchHop = Pick<Hop, 'in' | 'out'> & { readonly device?: string };

export const switchHopsOf = (hop: Hop): readonly SwitchHop[] => hop.inside ?? [hop];

/** The ports that a hop uses, in order from the way in. */
export function portsOfHop(hop: Pick<Hop, 'in' | 'out' | 'inside'>): TaggedPort[] {
  return hop.inside ? hop.inside.flatMap(portsOfHop) : [hop.in, hop.out].filter((port) => port !== null);
}

/** The wires of a path in order, inner ones included, each from the near port to the far one. */
export function wiresOfPath(path: Path): [TaggedPort, TaggedPort][] {
  const hops = path.flatMap(switchHopsOf);
  return hops.flatMap(({ out }, position) => {
    const far = hops[position + 1]?.in;
    return out && far ? [[out, far] as [TaggedPort, TaggedPort]] : [];
  });
}

/** The hop with each of its ports changed, inner ones included. */
export function mapPorts(hop: Hop, change: (end: TaggedPort) => TaggedPort): Hop {
  const changed = <H extends SwitchHop>(part: H): H => ({
    ...part,
    in: part.in && change(part.in),
    out: part.out && change(part.out),
  });
  return { ...changed(hop), ...(hop.inside && { inside: hop.inside.map(changed) }) };
}

/** The ids of the domains, switches and ports on a path. */
export function elementsOfPath(path: Path): string[] {
  return path.flatMap((hop) => [
    hop.domain,
    ...(hop.inside ?? []).map(({ device }) => device),
    ...portsOfHop(hop).map(({ port }) => port),
  ]);
}

/** The ids of a node's domain and of its host. */
export const placesOf = ({ domain, host }: PlacedNode): string[] => (host === undefined ? [domain] : [domain, host]);

/** The ids of the domains, hosts, switches and ports that a plan uses, and of the optical devices that its steps patch. */
export function elementsOf({ nodes, links, workflow }: Plan): string[] {
  const patched = workflow.steps.flatMap(({ actions = [] }) => actions.filter(isPatch).map(({ device }) => device));
  return nodes.flatMap(placesOf).concat(links.flatMap(bookedPaths).flatMap(elementsOfPath), patched);
}
