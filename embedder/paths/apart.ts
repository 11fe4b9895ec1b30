import { wiresOfPath } from '../../model/paths.ts';
import type { Path } from '../../model/plan.ts';
import type { Disjoint } from '../../model/request.ts';
import type { Substrate } from '../substrate.ts';

/** Paths that others must stay apart from, and the domains at which their link ends. */
export interface Exposed {
  readonly paths: readonly Path[];
  readonly endDomains: readonly string[];
}

/** What could fail and cut the paths, as far as this way of staying apart cares. */
export function exposureOf(
  substrate: Substrate,
  paths: readonly Path[],
  disjoint: Disjoint,
): Record<'ports' | 'risks' | 'domains', string[]> {
  const wires = paths.flatMap(wiresOfPath);
  const arcs =
    disjoint === 'risks' ? wires.flatMap(([near, far]) => substrate.arcBetween(near.port, far.port) ?? []) : [];
  return {
    ports: wires.flat().map(({ port }) => port),
    risks: arcs.flatMap((arc) => substrate.risksOf(arc)),
    domains: disjoint === 'domains' ? paths.flat().map(({ domain }) => domain) : [],
  };
}

/** A port, risk or domain that the two may not share, and do. A domain at which both end is theirs to share. */
export function sharedBy(substrate: Substrate, a: Exposed, b: Exposed, disjoint: Disjoint): string | undefined {
  const [ours, theirs] = [exposureOf(substrate, a.paths, disjoint), exposureOf(substrate, b.paths, disjoint)];
  const isCommonEnd = (domain: string): boolean => a.endDomains.includes(domain) && b.endDomains.includes(domain);
  return (
    ours.ports.find((port) => theirs.ports.includes(port)) ??
    ours.risks.find((risk) => theirs.risks.includes(risk)) ??
    ours.domains.find((domain) => theirs.domains.includes(domain) && !isCommonEnd(domain))
  );
}
