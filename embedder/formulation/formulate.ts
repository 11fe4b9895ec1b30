import { POOL_MEASURES } from '../../model/domain.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink, RequestNode } from '../../model/request.ts';
import { localName } from '../../ontology/terms.ts';
import type { Availability } from '../search/availability.ts';
import { putPlacement } from '../search/placing/room.ts';
import { hasVolume, isUnit, type PendingLink, type Problem, type Rule, type Unit } from '../search/problem.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { IndexedPool, IndexedPort, Substrate } from '../substrate.ts';
import { limitsOf, unknownNames } from './bindings.ts';
import { hostsFor, type Needs } from './hosts.ts';
import { isStar, type Kept, memberIds } from './kept.ts';

/** Turns a request into a search problem, or into the reasons why no search is needed to refuse it. */
export function formulate(available: Availability, request: Request, kept: Kept): Problem | Reason[] {
  const { substrate } = available;
  const units = request.nodes.map((node, index) => unitOf(node, index, kept));
  const unsettled = request.links.filter(({ id }) => !kept.settled.has(id));
  const linked = new Set(
    request.stitchPorts.length > 0 ? unsettled.flatMap(({ ends }) => ends.map(({ element }) => element)) : [],
  );
  const stitchPorts = request.stitchPorts.filter(({ id }) => linked.has(id));
  const nodes = units.filter(({ pending }) => pending.length > 0).map(({ node }) => node);
  const unknown = unknownNames(substrate, { nodes, stitchPorts, links: unsettled });
  if (unknown.length > 0) return unknown;

  const elements = new Map<string, Unit | Terminal>(units.map((unit) => [unit.node.id, unit]));
  for (const { id, port, tags } of stitchPorts) {
    const found = substrate.resolvePort(port) as IndexedPort;
    elements.set(id, { domain: found.domain, stitch: { id, port: found, tags } });
  }
  const links = unsettled
    .sort((a, b) => b.bandwidth - a.bandwidth)
    .map((link, index) => linkOf(substrate, link, index, elements, kept));
  for (const link of links) for (const unit of link.units) unit.links.push(link);
  const rules: Rule[] = [
    ...request.affinities.map(({ id, kind, nodes }) => ({
      id,
      kind,
      units: unitsAmong(nodes.map((id) => elements.get(id))),
      placements: [],
    })),
    ...links
      .filter(hasVolume)
      .map(({ requested, units }): Rule => ({ id: requested.id, kind: 'together', units, placements: [] })),
  ];
  for (const rule of rules) for (const unit of rule.units) unit.rules.push(rule);

  const reasons = units.flatMap((unit) => [
    ...placeKept(available, unit, kept),
    ...findHosts(available, unit, request),
  ]);
  if (reasons.length > 0) return reasons;
  for (const { kept: old, units } of links) {
    // New members must come to a link that cannot grow.
    if (old && !isStar(old))
      confine(
        units,
        old.paths.flatMap((path) => [path[0], path.at(-1)].map((hop) => substrate.domainIndexOf(hop?.domain ?? ''))),
      );
  }
  const apart = rules.filter((rule) => rule.kind === 'together' && !confineTogether(rule));
  return apart.length > 0 ? apart.map(noCommonSite) : { units, links, openflow: request.openflow };
}

function unitOf(node: RequestNode, index: number, kept: Kept): Unit {
  const pending = memberIds(node).filter((id) => !kept.nodes.has(id));
  const size = POOL_MEASURES.map((measure) => (measure === 'units' ? 1 : node.size?.[measure]));
  return { index, node, pending, pools: [], size, links: [], rules: [], placements: [] };
}

function unitsAmong(ends: readonly (Unit | Terminal | undefined)[]): Unit[] {
  return [...new Set(ends)].filter((end) => end !== undefined && isUnit(end));
}

function linkOf(
  substrate: Substrate,
  link: RequestLink,
  index: number,
  elements: ReadonlyMap<string, Unit | Terminal>,
  kept: Kept,
): PendingLink {
  const ends = link.ends.map(({ element }) => elements.get(element)).filter((end) => end !== undefined);
  const units = unitsAmong(ends);
  return {
    index,
    requested: link,
    limits: limitsOf(substrate, link),
    ends,
    units,
    stitches: ends.filter((end): end is Terminal => !isUnit(end)),
    kept: kept.growing.get(link.id),
    anchors: [],
    drafted: [],
    waiting: units.reduce((count, { pending }) => count + pending.length, 0),
    layout: undefined,
  };
}

function placeKept(available: Availability, unit: Unit, kept: Kept): Reason[] {
  if (kept.nodes.size === 0) return [];
  const counts = new Map<IndexedPool, number>();
  for (const id of memberIds(unit.node)) {
    const old = kept.nodes.get(id);
    const pool = old && available.substrate.poolOf(old.pool);
    if (pool) counts.set(pool, (counts.get(pool) ?? 0) + 1);
    else if (old && unit.links.length > 0) {
      const message = `${localName(id)} is in <${old.pool}>, which is no longer advertised, so its links cannot change.`;
      return [{ code: 'unknown-domain', message, element: id, domain: old.domain }];
    }
  }
  for (const [pool, count] of counts) putPlacement(available, { unit, pool, count, isKept: true });
  return [];
}

function findHosts({ substrate, failed }: Availability, unit: Unit, { openflow }: Request): Reason[] {
  if (unit.pending.length === 0) return [];
  const sharedTags: Needs['sharedTags'] = unit.links.flatMap(({ requested: link }) =>
    link.sharedTag === undefined ? [] : { link: link.id, tag: link.sharedTag },
  );
  const hosts = hostsFor(substrate, unit.node, { openflow, sharedTags, failed });
  if ('code' in hosts) return [hosts];
  unit.pools = hosts;
  return [];
}

function confine(units: readonly Unit[], sites: Iterable<number | undefined>): void {
  const allowed = new Set(sites);
  for (const unit of units) unit.pools = unit.pools.filter(({ site }) => allowed.has(site));
}

/** Leaves the units only the sites that all of them can use. False if there is none. */
function confineTogether({ units, placements }: Rule): boolean {
  const placing = units.filter(({ pending }) => pending.length > 0);
  if (placements.length > 0)
    confine(
      placing,
      placements.map(({ pool }) => pool.site),
    );
  const [first, ...others] = placing;
  if (!first) return true;
  for (const other of others)
    confine(
      [first],
      other.pools.map(({ site }) => site),
    );
  confine(
    others,
    first.pools.map(({ site }) => site),
  );
  return first.pools.length > 0;
}

function noCommonSite({ id, units }: Rule): Reason {
  const names = units.slice(0, 5).map(({ node }) => localName(node.id));
  const message = `${localName(id)} keeps ${names.join(', ')} in one site, but no site can host them all.`;
  return { code: 'no-common-site', message, element: id };
}
