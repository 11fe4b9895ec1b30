import type { Address, Addressed } from './addresses.ts';
import type { Application } from './application.ts';
import type { Component, NodeKind, Resources } from './domain.ts';
import type { TagSet } from './tags.ts';

/** A valid request as plain data. Lists are sorted by IRI, so the order of a document's triples never matters. */
export interface Request {
  readonly id: string;
  readonly nodes: readonly RequestNode[];
  readonly stitchPorts: readonly StitchPort[];
  readonly links: readonly RequestLink[];
  readonly affinities: readonly Affinity[];
  readonly linkSets?: readonly LinkSet[];
  readonly term: Term;
  readonly openflow: boolean;
  readonly application?: Application;
  readonly settings?: readonly Setting[];
}

/** Something that only a provider can give, such as a link's delay. It is passed to the handlers. */
export interface Setting {
  /** A node, a group, a link, or the request as a whole. */
  readonly element: string;
  readonly name: string;
  readonly value: unknown;
}

/** A machine, a volume, or a group of like machines. */
export interface RequestNode {
  readonly id: string;
  readonly kind: NodeKind;
  /** A resource type narrower than the kind, which the pool must offer. */
  readonly type?: string;
  /** `sv:drawnFrom`: resource types of a directory's hosts, any of which will do. */
  readonly drawnFrom?: readonly string[];
  /** Cores, memory and disk of one member. What is absent is that of the pool's unit server. */
  readonly size?: Resources;
  /** The host that it must be on, as written. */
  readonly host?: string;
  readonly hardwareType?: string;
  /** What each member needs on its host. */
  readonly components?: readonly Component[];
  /** The binding, as written; the embedder resolves its spellings. */
  readonly domain?: string;
  /** `sv:avoid`: domains that must not host it. */
  readonly avoid?: readonly string[];
  readonly group?: Group;
  /** Nodes or groups that must be provisioned first. */
  readonly dependsOn: readonly string[];
  /** Absent means the site's default. `size` (`sv:imageSize`) is in MB. */
  readonly image?: { readonly url: string; readonly hash?: string; readonly size?: number };
  /** A Velocity template. */
  readonly bootScript?: string;
}

export interface Group {
  /** Member `n` is `<group IRI>/<n>`. A new group counts from 0; a modified one may have gaps (`sv:members`). */
  readonly members: readonly number[];
  readonly splittable?: boolean;
}

/** An end of a circuit at an advertised port, with no compute behind it. */
export interface StitchPort {
  readonly id: string;
  /** The port's IRI or one of its aliases, as written. */
  readonly port: string;
  /** One tag or a choice of them. Absent means any. */
  readonly tags?: TagSet;
  /** Set where the request asked for no tag, and `tags` only keeps the one in service. That does not bind its stretch. */
  readonly isUnasked?: true;
}

export interface RequestLink {
  readonly id: string;
  readonly ends: readonly LinkEnd[];
  /** In bit/s; 0 is best effort. */
  readonly bandwidth: number;
  /** The pre-built VLAN that the link joins, by its tag or by the name that domains advertise for it. */
  readonly sharedTag?: number | string;
  /** `sv:firstEnd`: the interface from which its path is shown. Absent means the first of `ends`. */
  readonly firstEnd?: string;
  readonly constraints: LinkConstraints;
}

/** On a group the address is member 0's, and member `n` has the `n`th after it. */
export interface EndAddress extends Address {
  /** By member number, the addresses of those members for which the run has no room. See `memberAddress`. */
  readonly moved?: Readonly<Record<number, string>>;
}

export interface LinkEnd extends Addressed<EndAddress> {
  readonly interface: string;
  /** The node, group or stitch port that has the interface. */
  readonly element: string;
  readonly mac?: string;
  /** `sv:sends`: the bit/s booked away from this end of a two-ended link, in place of the link's bandwidth. */
  readonly sends?: number;
}

export interface LinkConstraints {
  /** `sv:via`: domains or ports to pass, in any order. */
  readonly via?: readonly string[];
  /** `sv:route`: domains or ports to pass in this order, from the link's first end. */
  readonly route?: readonly string[];
  /** `sv:avoid`: domains or ports to stay out of. */
  readonly avoid?: readonly string[];
  /** `sv:tags`: every stretch carries one of these. */
  readonly tags?: TagSet;
  /** `sv:portTags [ sv:port; sv:tags ]`: a path that uses the port carries one of the tags there. */
  readonly portTags?: readonly { readonly port: string; readonly tags: TagSet }[];
  /** `sv:maxHops`: the most domains on a path, its ends included. */
  readonly maxHops?: number;
  /** `sv:maxLatency`: in ms, one way. */
  readonly maxLatency?: number;
  /** `sv:minimize`: what a route has least of, in place of its cost. */
  readonly minimize?: 'latency';
  /** `sv:backup`: what a second path may not share with the first. */
  readonly backup?: Disjoint;
}

/** What paths may not share: a wire; a wire or a domain between their ends; or a wire or a risk. */
export type Disjoint = 'wires' | 'domains' | 'risks';

/** An `sv:Apart` set of links, no two of which share what `sv:disjoint` says. */
export interface LinkSet {
  readonly id: string;
  readonly links: readonly string[];
  readonly disjoint: Disjoint;
}

/** An `sv:Together` or `sv:Apart` set: all its machines, group members included, on one site or each on its own. */
export interface Affinity {
  readonly id: string;
  readonly kind: 'together' | 'apart';
  /** `sv:by`: the set works on hosts rather than on sites. */
  readonly by?: 'host';
  readonly nodes: readonly string[];
}

/** As stated, in milliseconds (since 1970 for instants). What is absent is filled in against a clock. */
export interface Term {
  readonly start?: number;
  readonly end?: number;
  readonly duration?: number;
  /** `sv:bestEffort`: wait in the queue rather than be refused. */
  readonly bestEffort?: boolean;
  /** `sv:preemptible`: may be suspended for a reservation. */
  readonly preemptible?: boolean;
  /** `sv:autoRenew`: renewed for as long as its controller runs. */
  readonly autoRenew?: boolean;
  /** `sv:movable`: until it starts, a reservation may be placed elsewhere to make room. */
  readonly movable?: boolean;
}

/** A link's ends, beginning with the one from which its path is shown. */
export function endsInOrder({ ends, firstEnd }: RequestLink): readonly LinkEnd[] {
  return firstEnd === undefined
    ? ends
    : ends.toSorted((a, b) => Number(b.interface === firstEnd) - Number(a.interface === firstEnd));
}

/** The bit/s that a link books from its first end and towards it. Undefined unless an end states what it sends. */
export function sendsOf(link: RequestLink): readonly [forward: number, back: number] | undefined {
  if (link.ends.length !== 2 || link.ends.every(({ sends }) => sends === undefined)) return undefined;
  const [first, last] = endsInOrder(link);
  return [first?.sends ?? link.bandwidth, last?.sends ?? link.bandwidth];
}

/** The id of a group's member, given the group's id; or of a member's interface, given that of the group's. */
export const memberId = (id: string, member: number | string): string => `${id}/${member}`;

/** The ids of a group's members, or the id of a single node. */
export function memberIds({ id, group }: RequestNode): string[] {
  return group ? group.members.map((member) => memberId(id, member)) : [id];
}

/** By link, the stitch ports at its ends that have settings. A port has no step, so these go with its link. */
export function portsWithSettings({ stitchPorts, links, settings = [] }: Request): Record<string, string[]> {
  const askers = new Set(settings.map(({ element }) => element));
  const ports = new Set(stitchPorts.flatMap(({ id }) => (askers.has(id) ? id : [])));
  return Object.fromEntries(
    links
      .map(({ id, ends }) => [id, ends.flatMap(({ element }) => (ports.has(element) ? element : []))] as const)
      .filter(([, ends]) => ends.length > 0),
  );
}
