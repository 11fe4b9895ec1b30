import type { Addressed } from './addresses.ts';
import type { Component, NodeKind, Resources } from './domain.ts';
import type { Reason } from './reason.ts';
import type { Workflow } from './workflow.ts';

/** Where everything goes. Plain JSON; every id is a full IRI. */
export interface Plan {
  readonly outcome: 'embedded';
  readonly nodes: readonly PlacedNode[];
  readonly links: readonly RoutedLink[];
  /** Only where the request has channels, and facet instances. */
  readonly channels?: readonly WiredChannel[];
  readonly facets?: readonly PlacedFacet[];
  readonly workflow: Workflow;
  readonly warnings: readonly Reason[];
}

export interface Refusal {
  /** `infeasible` is proven; `undecided` means that the search budget ended first. */
  readonly outcome: 'invalid' | 'infeasible' | 'undecided';
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
}

export type Embedding = Plan | Refusal;

export interface PlacedNode {
  readonly id: string;
  readonly kind: NodeKind;
  readonly domain: string;
  readonly pool: string;
  /** Set where the pool lists hosts. */
  readonly host?: string;
  /** What the pool is charged, and the host too. */
  readonly charge: Resources;
  /** The components that it is given, each as advertised. */
  readonly components?: readonly Component[];
  readonly group?: string;
  readonly interfaces: readonly PlacedInterface[];
}

export interface PlacedInterface extends Addressed {
  /** The request's interface; for a group's member `n`, `<interface IRI>/<n>`. */
  readonly id: string;
  readonly link: string;
  readonly mac: string;
}

export interface RoutedLink {
  readonly id: string;
  readonly bandwidth: number;
  /** Where an end states what it sends: the bit/s that are booked along the path, and against it. */
  readonly sends?: readonly [forward: number, back: number];
  /** The sum of the metrics of its wires, if each of those between domains has one. A backup is not counted. */
  readonly metric?: number;
  /** In ms, one way, between the two ends that are furthest apart; if each of its wires has one. */
  readonly latency?: number;
  /** One path, or those of a tree, each after the one that leads to it. A shared VLAN has one hop in each site. */
  readonly paths: readonly Path[];
  /** The tag of a link that uses no port. */
  readonly tag?: number;
  /** Set on shared and storage VLANs, which exist already and use up no tag. */
  readonly prebuilt?: true;
  /** By domain, where a named shared VLAN has another tag than `tag`. */
  readonly siteTags?: Readonly<Record<string, number>>;
  /** Booked with the link, and provisioned only when it takes over. */
  readonly backup?: Path;
}

/** Which instance talks to which. A plain node is member 0. A facet's channel is listed once for each facet instance. */
export interface WiredChannel {
  readonly id: string;
  readonly instance?: string;
  /** The facet port that the channel leads from, whose binding is then the source. */
  readonly port?: string;
  /** The node or group of the sources, and of the targets. */
  readonly from: string;
  readonly to: string;
  readonly link?: string;
  readonly wires: readonly Bundle[];
  /** By the member number of each wired target. */
  readonly addresses: Readonly<Record<string, string>>;
}

/** Each of the sources is wired to each of the targets. Both are member numbers, such as `0,2-4`. */
export interface Bundle {
  readonly sources: string;
  readonly targets: string;
}

export interface PlacedFacet {
  readonly id: string;
  /** The shared node on which each facet port is bound. */
  readonly bindings: readonly { readonly port: string; readonly node: string }[];
  /** The nodes that it brought. */
  readonly nodes: readonly string[];
}

export type Path = readonly Hop[];

/** `in` and `out` are null where the path ends at nodes or where a tree branches. At a stitch port they name it. */
export interface Hop {
  readonly domain: string;
  readonly in: TaggedPort | null;
  readonly out: TaggedPort | null;
  /** Only if it crosses inner wires: each switch in order, from `in` to `out`. */
  readonly inside?: readonly InnerHop[];
}

export interface InnerHop {
  readonly device: string;
  readonly in: TaggedPort | null;
  readonly out: TaggedPort | null;
}

export interface TaggedPort {
  readonly port: string;
  readonly tag: number;
}
