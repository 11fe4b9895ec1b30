import { addTo, compact, sum } from '../model/collections.ts';
import { milliseconds, nanoseconds, wireFigures } from '../model/metrics.ts';
import { wiresOfPath } from '../model/paths.ts';
import type { Path, RoutedLink } from '../model/plan.ts';
import type { Substrate } from './substrate.ts';

/** A wire that a plan crosses. A figure that is not known is NaN, and so is any sum with it. */
interface CrossedWire {
  readonly switches: readonly [number, number];
  readonly metric: number;
  readonly hasMetric: boolean;
  readonly nanoseconds: number;
}

function crossedWires(substrate: Substrate, paths: readonly Path[]): CrossedWire[] {
  return paths.flatMap(wiresOfPath).map((ends) => {
    const [near, far] = ends.map(({ port }) => substrate.portOf(port));
    if (!near || !far) return { switches: [-1, -1], metric: Number.NaN, hasMetric: false, nanoseconds: Number.NaN };
    const { metric, latency = Number.NaN } = wireFigures(near.advertised, far.advertised);
    return {
      switches: [near.switch, far.switch],
      metric: metric ?? (near.domain === far.domain ? 1 : Number.NaN),
      hasMetric: metric !== undefined,
      nanoseconds: nanoseconds(latency),
    };
  });
}

/** In ms, between the two switches of the paths that are furthest apart. NaN if a wire's is not known. */
export function latencyOf(substrate: Substrate, paths: readonly Path[]): number {
  return longestWay(crossedWires(substrate, paths));
}

/** In a tree, the switch that is furthest from any one is an end of the longest way. */
function longestWay(wires: readonly CrossedWire[]): number {
  if (wires.some((wire) => Number.isNaN(wire.nanoseconds))) return Number.NaN;
  const wiresAt = new Map<number, CrossedWire[]>();
  for (const wire of wires) for (const at of wire.switches) addTo(wiresAt, at, wire);
  const furthestFrom = (start: number): [at: number, nanoseconds: number] => {
    const reached = new Map([[start, 0]]);
    for (const [at, soFar] of reached) {
      for (const { switches, nanoseconds } of wiresAt.get(at) ?? [])
        for (const next of switches) if (!reached.has(next)) reached.set(next, soFar + nanoseconds);
    }
    return [...reached].reduce((a, b) => (b[1] > a[1] ? b : a));
  };
  return milliseconds(furthestFrom(furthestFrom(wires[0]?.switches[0] ?? -1)[0])[1]);
}

/** The link with its `metric` and `latency` as the advertisements now have them. */
export function withFigures(substrate: Substrate, link: RoutedLink): RoutedLink {
  const wires = substrate.hasFigures ? crossedWires(substrate, link.paths) : [];
  if (wires.length === 0 && link.metric === undefined && link.latency === undefined) return link;
  const known = (figure: number): number | undefined =>
    wires.length === 0 || Number.isNaN(figure) ? undefined : figure;
  const metric = wires.some(({ hasMetric }) => hasMetric) ? sum(wires.map(({ metric }) => metric)) : Number.NaN;
  return compact({ ...link, metric: known(metric), latency: known(longestWay(wires)) });
}
