import type { Path, RoutedLink } from '../../model/plan.ts';
import type { Affinity, RequestLink, RequestNode } from '../../model/request.ts';
import { type IndexedPool, type Substrate, storageTag } from '../substrate.ts';
import type { Route } from './routing/prefix.ts';
import type { Limits, Terminal } from './routing/query.ts';

/** A request as the search sees it. The lists of parts and legs grow and shrink with its choices. */
export interface Problem {
  readonly units: readonly Unit[];
  readonly links: readonly PendingLink[];
  readonly openflow: boolean;
}

/** A node or a group. */
export interface Unit {
  readonly index: number;
  readonly node: RequestNode;
  /** The ids of the members that have no place yet. */
  readonly pending: readonly string[];
  /** The pools that could host a member, if they had the room. */
  pools: readonly IndexedPool[];
  /** In the order of `POOL_MEASURES`; undefined where the pool's unit server decides. */
  readonly size: readonly (number | undefined)[];
  readonly links: PendingLink[];
  readonly rules: Rule[];
  readonly placements: Placement[];
}

/** Some members of a unit in one pool. */
export interface Placement {
  readonly unit: Unit;
  readonly pool: IndexedPool;
  readonly count: number;
  /** Stands for the room that it takes, when a failure blames that rather than its being in the site at all. */
  readonly room?: object;
  /** Placed by an earlier plan, and so already booked. */
  readonly isKept?: true;
}

export interface Rule {
  readonly id: string;
  readonly kind: Affinity['kind'];
  readonly units: readonly Unit[];
  readonly placements: Placement[];
}

/** A link that has yet to be routed, wholly or in part. */
export interface PendingLink {
  readonly index: number;
  readonly requested: RequestLink;
  readonly limits: Limits;
  /** In the order of the link's ends. */
  readonly ends: readonly (Unit | Terminal)[];
  readonly units: readonly Unit[];
  readonly stitches: readonly Terminal[];
  /** What an earlier plan routed and must stay. */
  readonly kept: RoutedLink | undefined;
  /** The first part in each pool: those that decide the link's terminals. */
  readonly anchors: Placement[];
  /** The arcs that a draft found room on, in both directions. Of equally short routes, these are tried first. */
  readonly drafted: number[];
  /** How many members have no place yet. */
  waiting: number;
  layout: Layout | undefined;
}

export interface Layout {
  readonly keptPaths: readonly Path[];
  readonly legs: readonly Leg[];
}

/** One route to find: a whole link, a branch of a star, or a backup. */
export interface Leg {
  readonly link: PendingLink;
  readonly from: Terminal;
  readonly to: Terminal;
  /** The choices because of which the leg is needed. */
  readonly grounds: readonly object[];
  readonly protects?: Leg;
  route?: Route | undefined;
}

export const isUnit = (end: Unit | Terminal): end is Unit => 'node' in end;

/** Whether the search has a choice of sites for it. */
export function isFree({ pools, pending }: Unit): boolean {
  return pending.length > 0 && pools[0]?.site !== pools.at(-1)?.site;
}

export const hasVolume = ({ units }: PendingLink): boolean => units.some(({ node }) => node.kind === 'volume');

/** The tag of a VLAN that exists already: a shared one, or that of the storage in the link's site. */
export function prebuiltTag(substrate: Substrate, link: PendingLink): number | undefined {
  const site = link.anchors[0]?.pool.site;
  return (
    link.requested.sharedTag ?? (site !== undefined && hasVolume(link) ? storageTag(substrate.domain(site)) : undefined)
  );
}

export const staysApart = ({ rules }: Unit): boolean => rules.some(({ kind }) => kind === 'apart');
