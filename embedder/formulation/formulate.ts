import { toBaseUnits } from '../../model/amounts.ts';
import { measuresOf, type PoolMeasure } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import { endsInOrder, memberIds, type Request, type RequestLink, type RequestNode } from '../../model/request.ts';
import { branchesOf, cutAtBranches } from '../paths/trees.ts';
import { hasVolume, isUnit, type PendingLink, type Problem, type Rule, type Unit } from '../search/problem.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { IndexedPool, IndexedPort, Substrate } from '../substrate.ts';
import { apartSetsOf } from './apart-sets.ts';
import { limitsOfLink, unknownNames } from './bindings.ts';
import { type Kept, NOTHING_KEPT, unmetInPlace } from './kept.ts';
import { type Needs, poolsFor } from './pools.ts';
import { fastEnough } from './speeds.ts';
import { mergedAffinities, tenantsOf } from './tenants.ts';

type Setting = Pick<Problem, 'substrate' | 'booked' | 'failed'>;

/** A unit while the problem is put together. */
interface OpenUnit extends Unit {
  pools: readonly IndexedPool[];
  readonly kept: Unit['kept'][number][];
  readonly links: PendingLink[];
  readonly rules: Rule[];
  tenant: Unit['tenant'];
}

/** Turns a request into a search problem, or into the reasons why no search is needed to refuse it. */
export function formulate(setting: Setting, request: Request, kept: Kept): Problem | Reason[] {
  const { substrate } = setting;
  const units = request.nodes.map((node, index) => unitOf(node, index, kept));
  const open = (some: readonly Unit[]): OpenUnit[] => some.map(({ index }) => units[index] as OpenUnit);
  const unsettled = request.links.filter(({ id }) => !kept.settled.has(id));
  const linked = new Set(
    request.stitchPorts.length > 0 ? unsettled.flatMap(({ ends }) => ends.map(({ element }) => element)) : [],
  );
  const stitchPorts = request.stitchPorts.filter(({ id }) => linked.has(id));
  const nodes = units.filter(({ pending }) => pending.length > 0).map(({ node }) => node);
  const unknown = unknownNames(substrate, { nodes, stitchPorts, links: unsettled }, kept !== NOTHING_KEPT);
  if (unknown.length > 0) return unknown;
  const unmet = unmetInPlace(substrate, request, kept);
  if (unmet.length > 0) return unmet;

  const elements = new Map<string, Unit | Terminal>(units.map((unit) => [unit.node.id, unit]));
  for (const { id, port, tags, isUnasked } of stitchPorts) {
    const found = substrate.resolvePort(port) as IndexedPort;
    elements.set(id, { domain: found.domain, switch: found.switch, stitch: { id, port: found, tags, isUnasked } });
  }
  const apartSets = apartSetsOf(substrate, request, kept);
  const links = unsettled
    .sort((a, b) => b.bandwidth - a.bandwidth)
    .map((link, index) => linkOf(substrate, link, index, elements, kept, apartSets.get(link.id)));
  for (const link of links) for (const unit of open(link.units)) unit.links.push(link);
  const affinities = mergedAffinities(request.affinities);
  const hostSets = affinities.filter(({ by }) => by === 'host');
  const rules = [
    ...affinities
      // Nodes that stay apart by host may share a site and a pool, so only their tenants know of it.
      .filter(({ kind, by }) => kind === 'together' || !by)
      .map(({ id, kind, by, nodes }) => ({
        id,
        kind,
        isOnePool: !!by,
        units: unitsAmong(nodes.map((id) => elements.get(id))),
      })),
    ...links.filter(hasVolume).map(({ requested, units }) => ({ id: requested.id, kind: 'together' as const, units })),
  ].map((rule, index): Rule => ({ index, ...rule }));
  for (const rule of rules) for (const unit of open(rule.units)) unit.rules.push(rule);

  const hostSetOf = new Map(hostSets.flatMap(({ id, nodes }) => nodes.map((node) => [node, id])));
  const reasons = units.flatMap((unit) => [
    ...findKept(substrate, unit, kept),
    ...findPools(setting, unit, request, hostSetOf.get(unit.node.id)),
  ]);
  if (reasons.length > 0) return reasons;
  for (const unit of units) {
    const pools = fastEnough(substrate, unit);
    if ('code' in pools) return [pools];
    unit.pools = pools;
  }
  for (const { kept: old, units } of links) {
    if (!old || (!old.backup && branchesOf(substrate, cutAtBranches(substrate, old.paths)).length > 0)) continue;
    // New members must come to a link that cannot grow.
    const ends = old.paths.flatMap((path) => [path[0], path.at(-1)]);
    const sites = ends.map((hop) => substrate.domainIndexOf(hop?.domain ?? ''));
    confine(open(units), sites);
  }
  const apart = rules.filter((rule) => rule.kind === 'together' && !confineTogether(open(rule.units)));
  if (apart.length > 0) return apart.map(noCommonSite);
  const tenants = substrate.hosts.hasHardware ? tenantsOf(substrate, units, hostSets, kept) : undefined;
  for (const unit of units) unit.tenant = tenants?.get(unit);
  return { units, links, rules, openflow: request.openflow, ...setting };
}

function unitOf(node: RequestNode, index: number, kept: Kept): OpenUnit {
  const pending = memberIds(node).filter((id) => !kept.nodes.has(id));
  const size: Partial<Record<PoolMeasure, number>> = { units: 1 };
  for (const measure of measuresOf(node.size)) size[measure] = toBaseUnits(measure, node.size?.[measure] ?? 0);
  return { index, node, pending, kept: [], pools: [], size, links: [], rules: [], tenant: undefined };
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
  apart: PendingLink['apart'] = [],
): PendingLink {
  const ends = endsInOrder(link)
    .map(({ element }) => elements.get(element))
    .filter((end) => end !== undefined);
  const units = unitsAmong(ends);
  return {
    index,
    requested: link,
    limits: limitsOfLink(substrate, link),
    ends,
    units,
    stitches: ends.filter((end): end is Terminal => !isUnit(end)),
    kept: kept.growing.get(link.id),
    apart,
  };
}

function findKept(substrate: Substrate, unit: OpenUnit, kept: Kept): Reason[] {
  if (kept.nodes.size === 0) return [];
  const counts = new Map<IndexedPool, number>();
  for (const id of memberIds(unit.node)) {
    const old = kept.nodes.get(id);
    const pool = old && substrate.poolOf(old.pool);
    if (pool) counts.set(pool, (counts.get(pool) ?? 0) + 1);
    else if (old && unit.links.length > 0) {
      const message = `${localName(id)} is in <${old.pool}>, which is no longer advertised, so its links cannot change.`;
      return [{ code: 'unknown-domain', message, element: id, domain: old.domain }];
    }
  }
  for (const [pool, count] of counts) unit.kept.push({ pool, count });
  return [];
}

function findPools({ substrate, failed }: Setting, unit: OpenUnit, { openflow }: Request, hostSet?: string): Reason[] {
  if (unit.pending.length === 0) return [];
  const sharedTags: Needs['sharedTags'] = unit.links.flatMap(({ requested: link }) =>
    link.sharedTag === undefined ? [] : { link: link.id, tag: link.sharedTag },
  );
  const pools = poolsFor(substrate, unit.node, { openflow, sharedTags, failed, hostSet });
  if ('code' in pools) return [pools];
  unit.pools = pools;
  return [];
}

function confine(units: readonly OpenUnit[], sites: Iterable<number | undefined>): void {
  const allowed = new Set(sites);
  for (const unit of units) unit.pools = unit.pools.filter(({ site }) => allowed.has(site));
}

/** Leaves the units only the sites that all of them can use. False if there is none. */
function confineTogether(units: readonly OpenUnit[]): boolean {
  const keptIn = units.flatMap(({ kept }) => kept.map(({ pool }) => pool.site));
  const placing = units.filter(({ pending }) => pending.length > 0);
  if (keptIn.length > 0) confine(placing, keptIn);
  const [first, ...others] = placing;
  if (!first) return true;
  for (const other of others) confine([first], sitesOf(other));
  confine(others, sitesOf(first));
  return first.pools.length > 0;
}

const sitesOf = ({ pools }: Unit): number[] => pools.map(({ site }) => site);

function noCommonSite({ id, units }: Rule): Reason {
  const names = units.slice(0, 5).map(({ node }) => localName(node.id));
  const message = `${localName(id)} keeps ${names.join(', ')} in one site, but no site can host them all.`;
  return { code: 'no-common-site', message, element: id };
}
