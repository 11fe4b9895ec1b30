import { fits, plus } from '../model/amounts.ts';
import type { PoolMeasure } from '../model/domain.ts';
import { componentMeasure, isComponentMeasure, limitsOf } from '../model/hardware.ts';
import { bookedPaths, bookedRates, portsOfHop, switchHopsOf, wiresOfPath } from '../model/paths.ts';
import type { Plan, RoutedLink } from '../model/plan.ts';
import { hasTag } from '../model/tags.ts';
import {
  type Booked,
  busiestWay,
  type Claim,
  claimsBeyond,
  combined,
  isDirection,
  Load,
  type Measure,
} from './load.ts';
import type { Substrate } from './substrate.ts';

/** Everything that a plan holds, with one claim for each measure of each pool, host or port, and one for each tag. */
export function claimsOf(substrate: Substrate, { nodes, links }: Pick<Plan, 'nodes' | 'links'>): Claim[] {
  const claims: Claim[] = [];
  const totals = new Map<string, Partial<Record<Measure, { amount: number }>>>();
  const charge = (measure: Measure, on: string, amount: number | undefined, isOnHost = false): void => {
    if (!amount) return;
    const measures = totals.get(on) ?? {};
    const total = measures[measure];
    if (total) total.amount = plus(measure, total.amount, amount);
    else {
      const claim = { measure, on, amount, ...(isOnHost && { isOnHost }) };
      measures[measure] = claim;
      totals.set(on, measures);
      claims.push(claim);
    }
  };
  for (const { pool, host, charge: size, components = [] } of nodes) {
    for (const measure of Object.keys(size) as PoolMeasure[]) {
      charge(measure, pool, size[measure]);
      if (host !== undefined) charge(measure, host, size[measure], true);
    }
    for (const component of components)
      charge(componentMeasure(component), host ?? pool, component.count, host !== undefined);
  }
  for (const link of links) {
    const [forward, back] = bookedRates(link);
    for (const { port, leaves } of portsOf(link)) {
      charge('bandwidth', port, Math.min(forward, back));
      charge(leaves === forward > back ? 'outbound' : 'inbound', port, Math.abs(forward - back));
      if (Number.isFinite(limitOf(substrate, 'circuits', port))) charge('circuits', port, 1);
    }
    for (const [on, tags] of tagsOf(substrate, link)) for (const tag of tags) claims.push({ measure: 'tag', on, tag });
  }
  return claims;
}

/** Each port once for every path through it. A backup shares its stitch ports with the path that it protects. */
function portsOf({ paths, backup = [] }: RoutedLink): { port: string; leaves: boolean }[] {
  const ports: { port: string; leaves: boolean }[] = [];
  for (const hop of paths.flat().flatMap(switchHopsOf)) {
    if (hop.in) ports.push({ port: hop.in.port, leaves: false });
    if (hop.out) ports.push({ port: hop.out.port, leaves: true });
  }
  for (const [near, far] of wiresOfPath(backup))
    ports.push({ port: near.port, leaves: true }, { port: far.port, leaves: false });
  return ports;
}

function tagsOf(substrate: Substrate, link: RoutedLink): Map<string, number[]> {
  const { tag, prebuilt } = link;
  const held = new Map<string, number[]>();
  const hold = (on: string, tag: number): void => {
    const tags = held.get(on);
    if (!tags) held.set(on, [tag]);
    else if (!tags.includes(tag)) tags.push(tag);
  };
  if (prebuilt) return held;
  for (const path of bookedPaths(link)) {
    for (const hop of path) {
      if (tag !== undefined) hold(hop.inside?.[0]?.device ?? hop.domain, tag);
      for (const end of portsOfHop(hop)) {
        const port = substrate.portOf(end.port);
        hold(
          port ? substrate.scopeId(port.scope) : substrate.domainOf(hop.domain)?.translates ? end.port : hop.domain,
          end.tag,
        );
      }
    }
  }
  return held;
}

/**
 * Claims that have outlived their plan, with each tag held wherever the advertisements now need it to be. A tag that
 * was held on a whole domain may be on any of its ports.
 */
export function rescoped(substrate: Substrate, claims: readonly Claim[]): Claim[] {
  const added = claims.flatMap((claim) => {
    if (claim.measure !== 'tag') return [];
    const port = substrate.portOf(claim.on);
    const ports = port ? [port] : substrate.portsAt(substrate.domainIndexOf(claim.on) ?? -1);
    return [...new Set(ports.map(({ scope }) => scope))].map((scope) => ({ ...claim, on: substrate.scopeId(scope) }));
  });
  return [...claims, ...claimsBeyond(added, claims)];
}

/** The index of the domain that has this IRI, or that has a switch, port, pool or host with it. */
export function domainIndexAt(substrate: Substrate, id: string): number | undefined {
  const pool = substrate.poolOf(id) ?? substrate.hosts.of(id)?.pool;
  return substrate.domainIndexOf(id) ?? substrate.portOf(id)?.domain ?? pool?.site ?? substrate.switchOf(id)?.domain;
}

/** How much is advertised: infinite where nothing limits it, and 0 of a pool, host or port that is unknown. */
export function limitOf(substrate: Substrate, measure: Measure, on: string): number {
  if (measure === 'circuits') return substrate.portOf(on)?.circuits ?? 0;
  if (measure === 'bandwidth' || isDirection(measure)) return substrate.portOf(on)?.bandwidth ?? 0;
  const holder = (substrate.poolOf(on) ?? substrate.hosts.of(on))?.advertised;
  if (!holder) return 0;
  return isComponentMeasure(measure)
    ? (limitsOf(holder)[measure] ?? 0)
    : (holder.capacity[measure] ?? Number.POSITIVE_INFINITY);
}

/** What counts against the limit that a claim on this measure must keep. */
function inTheWay(held: Booked, measure: Measure, on: string): number {
  if (measure === 'bandwidth') return busiestWay(held, on);
  return held.amount(measure, on) + (isDirection(measure) ? held.amount('bandwidth', on) : 0);
}

/** The claims that do not fit on top of what is booked and of the claims before them. */
export function overdrawn(substrate: Substrate, booked: Booked, claims: readonly Claim[]): Claim[] {
  const earlier = new Load();
  const held = combined(booked, earlier);
  return claims.filter((claim) => {
    const { measure, on } = claim;
    const isFree =
      measure === 'tag'
        ? substrate.hasScope(on) && !hasTag(booked.tags(on), claim.tag) && !hasTag(earlier.tags(on), claim.tag)
        : fits(measure, plus(measure, inTheWay(held, measure, on), claim.amount), limitOf(substrate, measure, on));
    earlier.add([claim]);
    return !isFree;
  });
}
