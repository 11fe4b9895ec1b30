import { compact, sum } from '../../model/collections.ts';
import { milliseconds, wireFigures } from '../../model/metrics.ts';
import { wiresOfPath } from '../../model/paths.ts';
import type { Path, RoutedLink } from '../../model/plan.ts';
import type { Substrate } from '../substrate.ts';
import { longestWay, spansOf } from './trees.ts';

/** In ms, between the two ends of the paths that are furthest apart. Infinite if a wire's is not known. */
export function latencyOf(substrate: Substrate, paths: readonly Path[]): number {
  return milliseconds(longestWay(spansOf(substrate, paths, substrate.arcLatency)));
}

/** Undefined unless every wire between domains has one. An inner wire with none counts 1. */
function metricOf(substrate: Substrate, wires: ReturnType<typeof wiresOfPath>): number | undefined {
  const metrics = wires.map((ends) => {
    const [near, far] = ends.map(({ port }) => substrate.portOf(port));
    const stated = near && far && wireFigures(near.advertised, far.advertised).metric;
    return { stated, counted: stated ?? (near && near.domain === far?.domain ? 1 : Number.NaN) };
  });
  return (metrics.some(({ stated }) => stated) && sum(metrics.map(({ counted }) => counted))) || undefined;
}

/** The link with its `metric` and `latency` as the advertisements now have them. */
export function withFigures(substrate: Substrate, link: RoutedLink): RoutedLink {
  const wires = substrate.hasFigures ? link.paths.flatMap(wiresOfPath) : [];
  if (wires.length === 0 && link.metric === undefined && link.latency === undefined) return link;
  const latency = wires.length > 0 ? latencyOf(substrate, link.paths) : Number.NaN;
  return compact({
    ...link,
    metric: metricOf(substrate, wires),
    latency: Number.isFinite(latency) ? latency : undefined,
  });
}
