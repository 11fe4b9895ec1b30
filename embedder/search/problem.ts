import { sum } from '../../model/collections.ts';
import { type Resources, sharedTagIn, storageTag } from '../../model/domain.ts';
import type { Path, RoutedLink } from '../../model/plan.ts';
import type { Affinity, Disjoint, RequestLink, RequestNode } from '../../model/request.ts';
import type { Booked } from '../load.ts';
import type { Footprint } from '../paths/apart.ts';
import type { IndexedPool, Substrate } from '../substrate.ts';
import type { Limits } from './routing/limits.ts';
import type { Terminal } from './routing/query.ts';
import type { Route } from './routing/route.ts';

/** All that the search is given. The search changes none of it, so a problem can be solved twice, or explained later. */
export interface Problem {
  readonly substrate: Substrate;
  /** What other slices hold, and what this one keeps. */
  readonly booked: Booked;
  readonly failed: ReadonlySet<string>;
  readonly units: readonly Unit[];
  readonly links: readonly PendingLink[];
  readonly rules: readonly Rule[];
  readonly openflow: boolean;
}

/** A node or a group. Its members are alike, so the search decides only how many of them go where. */
export interface Unit {
  readonly index: number;
  readonly node: RequestNode;
  /** The ids of the members that need a place. */
  readonly pending: readonly string[];
  /** Where an earlier plan put the other members. They are booked already. */
  readonly kept: readonly { readonly pool: IndexedPool; readonly count: number }[];
  /** The pools that could host a member, if they had the room. */
  readonly pools: readonly IndexedPool[];
  /** One member's size, in base units. A measure that is absent is that of the pool's unit server. */
  readonly size: Resources;
  readonly links: readonly PendingLink[];
  readonly rules: readonly Rule[];
  /** Absent where no pool states hosts or components. */
  readonly tenant?: Tenant | undefined;
}

/**
 * What must go on one host: a member of a unit, or all the members of a set that stays together on a host. Units that
 * ask the same of a host share one tenant, so the search never tries two of their members the other way round.
 */
export interface Tenant {
  readonly index: number;
  /** One entry for each unit in it, with the number of its members. */
  readonly parts: readonly (Pick<Unit, 'node' | 'size'> & { readonly count: number })[];
  /** The set that it stands for, if any. Such a tenant is placed once, with the set's first member. */
  readonly together: string | undefined;
  readonly pools: readonly IndexedPool[];
  /** The ids of the hosts that it is pinned to. Absent means any. */
  readonly hosts: ReadonlySet<string> | undefined;
  /** The sets that keep it apart by host, each with how many of the set's members it has. */
  readonly apart: ReadonlyMap<HostSpread, number>;
}

/** A set whose members each get a host of their own. */
export interface HostSpread {
  readonly id: string;
  /** The ids of the hosts of the members that an earlier plan placed. */
  readonly taken: ReadonlySet<string>;
}

/** Some members of a unit in one pool. */
export interface Placement {
  readonly unit: Unit;
  readonly pool: IndexedPool;
  readonly count: number;
  /** Stands for the room that it takes, when a failure blames that rather than its being in the site at all. */
  readonly room?: object;
  readonly isKept?: true;
}

/** Keeps all the members of some units in one site, or each in a site of its own. */
export interface Rule {
  readonly index: number;
  readonly id: string;
  readonly kind: Affinity['kind'];
  /** Set on a rule that keeps its members on one host, and so in one pool. */
  readonly isOnePool?: boolean;
  readonly units: readonly Unit[];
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
  readonly apart: readonly ApartSet[];
}

/** Links that must stay apart. */
export interface ApartSet {
  readonly id: string;
  readonly disjoint: Disjoint;
  /** By the id of each link, what it is sure to use: the domains of its fixed ends, and the paths that it keeps. */
  readonly known: ReadonlyMap<string, Footprint>;
}

/** The shape that the search chose for a link: the paths that stay, and the routes to find. */
export interface Layout {
  readonly terminals: readonly Terminal[];
  readonly keptPaths: readonly Path[];
  readonly legs: readonly Leg[];
}

/** One route to find: a whole link, a part of a tree, or a backup. */
export interface Leg {
  readonly link: PendingLink;
  readonly from: Terminal;
  readonly to: Terminal;
  readonly limits: Limits;
  /** Where its link ends, if not where the leg does. */
  readonly endDomains?: readonly number[];
  /** The choices because of which the leg is needed. */
  readonly grounds: readonly object[];
  readonly protects?: Leg;
  /** The arcs of the route to try first. */
  advised?: readonly number[] | undefined;
  route?: Route | undefined;
}

export const isUnit = (end: Unit | Terminal): end is Unit => 'node' in end;

/** Whether the search has a choice of sites for it. */
export function isFree({ pools, pending }: Unit): boolean {
  return pending.length > 0 && pools[0]?.site !== pools.at(-1)?.site;
}

export const hasVolume = ({ units }: PendingLink): boolean => units.some(({ node }) => node.kind === 'volume');

/** The tag of a VLAN that exists already: a shared one, or that of the storage in the link's site. */
export function prebuiltTag(substrate: Substrate, link: PendingLink, site: number | undefined): number | undefined {
  const { sharedTag } = link.requested;
  if (typeof sharedTag === 'number') return sharedTag;
  if (site === undefined) return undefined;
  if (sharedTag !== undefined) return sharedTagIn(substrate.domain(site), sharedTag);
  return hasVolume(link) ? storageTag(substrate.domain(site)) : undefined;
}

/** How many of their members need a place. */
export const countPending = (units: readonly Unit[]): number => sum(units.map(({ pending }) => pending.length));

export const staysApart = ({ rules }: Unit): boolean => rules.some(({ kind }) => kind === 'apart');
