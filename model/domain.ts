import { hasTag, type TagSet, tagRange, uniteTags } from './tags.ts';

/** What any pool may be counted in: whole machines or volumes, cores, MB of memory and GB of disk. */
export const POOL_MEASURES = ['units', 'cores', 'memory', 'disk'] as const;
/** The set is open. Any other measure counts whole things, and has a colon in its name. */
export type PoolMeasure = (typeof POOL_MEASURES)[number] | `${string}:${string}`;
export type Resources = Readonly<Partial<Record<PoolMeasure, number>>>;

/** The measures that have a finite amount, with the usual ones first. */
export function measuresOf(resources: Resources = {}): PoolMeasure[] {
  const others = (Object.keys(resources) as PoolMeasure[]).filter((measure) => measure.includes(':'));
  return [...POOL_MEASURES, ...others].filter((measure) => Number.isFinite(resources[measure]));
}

export type NodeKind = 'vm' | 'bare-metal' | 'volume';

/** One provider's offer: pools and ports, on one switch unless it lists several. Plain data. */
export interface Domain {
  readonly id: string;
  /** Short, for people: `ben` for `ben.rdf#ben/Domain`. */
  readonly name: string;
  /** Other names that a request may bind to, such as a component manager's URN. */
  readonly aliases: readonly string[];
  /** Of a domain of several switches: whether any of them does. */
  readonly translates: boolean;
  readonly producesLabels: boolean;
  /** False if the domain picks its own tag and takes nobody's. */
  readonly acceptsLabels: boolean;
  readonly multipoint: boolean;
  readonly pools: readonly Pool[];
  /** The allocatable VLAN pool, which serves links that stay inside the domain. */
  readonly localTags: TagSet;
  /** Pre-built VLANs that any slice may join. */
  readonly sharedTags: TagSet;
  /** `sv:sharedVlan`: those of them that have a name. */
  readonly sharedVlans?: readonly { readonly name: string; readonly tag: number }[];
  /** `sv:applies`: the names of the settings that its handler carries out. */
  readonly applies?: readonly string[];
  /** With several switches, these include the ends of the inner wires, which name each other in `linkTo`. */
  readonly ports: readonly Port[];
  /** Only where the advertisement wires several switches together. */
  readonly switches?: readonly Switch[];
  /** The inner wires that are carried by lower layers. */
  readonly underlays?: readonly Underlay[];
  readonly location?: { readonly latitude: number; readonly longitude: number };
  /** For each class of a user's own, which of the domain itself and its ports, pools and hosts are in it. */
  readonly classes?: Readonly<Record<string, readonly string[]>>;
  /** `sv:labelKey`: public JWKs, as JSON text, with which the domain signs its tags. */
  readonly labelKeys?: readonly string[];
}

export interface Switch {
  readonly id: string;
  readonly translates: boolean;
  /** Each pool of the domain is on one switch. */
  readonly pools: readonly string[];
}

/** How lower layers carry an inner wire. */
export interface Underlay {
  readonly ends: readonly [string, string];
  /** In order from the first end, each with its way in and then its way out. A cable joins each to the next. */
  readonly through: readonly CrossConnect[];
}

/** Ports that one device joins. */
export interface CrossConnect {
  readonly device: string;
  /** The layer's IRI, such as that of `dtn:FiberNetworkElement`. */
  readonly layer: string;
  readonly ports: readonly string[];
  /** The label that it takes on a line that several wires share. */
  readonly channel?: string;
}

/** Virtual machines, whole machines or volumes on offer. */
export interface Pool extends Hardware {
  readonly id: string;
  readonly kind: NodeKind;
  /** The resource type, then the classes above it. */
  readonly types: readonly string[];
  /**
   * The limits that nodes are charged against; a measure that is absent is no limit. Virtual machines are limited in
   * cores, memory and disk (in units, if the pool names no unit server), machines in units, volumes in units and disk.
   */
  readonly capacity: Resources;
  /** The unit server: what a node that states no size gets, and the most that one whole machine holds. */
  readonly unit?: Resources;
  /** If the pool lists hosts, each node fits on one of them, and `capacity` is at most their sum. */
  readonly hosts?: readonly Host[];
}

/** What a host has besides its size. A pool that lists no hosts may state the same, as a sum. */
export interface Hardware {
  /** Every name that the hardware answers to, those of the classes above it included. */
  readonly hardwareTypes?: readonly string[];
  readonly components?: readonly Component[];
}

/** One machine of a pool. */
export interface Host extends Hardware {
  readonly id: string;
  /** Other names that a request may use, such as a URN. */
  readonly aliases?: readonly string[];
  /** As a pool's. A host that is lent whole has one unit, and no other limit. */
  readonly capacity: Resources;
  /** The size of a host that is lent whole. */
  readonly unit?: Resources;
}

/** Some devices of one kind, such as `GPU`, and of one model. In a request, no model means that any will do. */
export interface Component {
  readonly kind: string;
  readonly model?: string;
  readonly count: number;
  /** The classes above its kind and model. A request for any of them is served too. */
  readonly countsAs?: readonly string[];
}

/** An interface at which a circuit can enter or leave the domain. */
export interface Port {
  /** The interface that states `linkTo`; tags and bandwidth may come from further down its adaptation chain. */
  readonly id: string;
  /** Its switch, in a domain of several. */
  readonly device?: string;
  /** Other names that a request may use: the rest of the adaptation chain, and URNs. */
  readonly aliases: readonly string[];
  /** As stated. A wire exists only where the other interface states the same of this one. */
  readonly linkTo: readonly string[];
  /** `sv:peerName`: what the network at the far end calls the two directions of its port. */
  readonly peerNames?: readonly string[];
  /** In bit/s. Absent means no limit. */
  readonly bandwidth?: number;
  /** Absent means any tag. */
  readonly tags?: TagSet;
  /** `sv:bindsWire`: the set constrains the wire although the domain translates. */
  readonly bindsWire: boolean;
  /** The one tag of a sub-interface, such as a storage VLAN. */
  readonly fixedTag?: number;
  /** `sv:usedTags`: held by someone else, so they may not pass, whatever the set says. */
  readonly usedTags?: TagSet;
  /** `sv:usedBandwidth`: what someone else holds besides `bandwidth`. The two together are the port's speed. */
  readonly usedBandwidth?: number;
  /** `sv:usedCircuits`: how much of a translator's inner pool is held by someone else. */
  readonly usedCircuits?: number;
  /** `sv:untagged`: it carries one circuit, and takes the circuit's tag off on the way out. */
  readonly untagged?: true;
  /** `sv:metric`: a positive whole number. Routes of the least sum are preferred. */
  readonly metric?: number;
  /** `sv:latency`: in ms, one way. */
  readonly latency?: number;
  /** `sv:risk`: names of what could cut its wire, such as a conduit. */
  readonly risks?: readonly string[];
  /** `sv:inService`: the switching services that have the port. See `canJoin`. */
  readonly services?: readonly string[];
  readonly openflow: boolean;
  /** The pools held by the device that owns this port. */
  readonly pools: readonly string[];
}

/** A domain's switches, with the main one first: the first that holds a pool. */
export function switchesOf({ id, translates, switches }: Domain): readonly Pick<Switch, 'id' | 'translates'>[] {
  if (!switches) return [{ id, translates }];
  return switches.toSorted((a, b) => Number(b.pools.length > 0) - Number(a.pools.length > 0));
}

/** Whether the switch that has the port can change a circuit's tag. */
export function translatesAt({ translates, switches }: Domain, { device }: Port): boolean {
  return switches?.find(({ id }) => id === device)?.translates ?? translates;
}

/** The fixed VLAN on which a domain's volumes are reached. */
export function storageTag({ pools, ports }: Domain): number | undefined {
  const volumes = pools.filter(({ kind }) => kind === 'volume');
  return ports.find((port) => port.fixedTag !== undefined && volumes.some(({ id }) => port.pools.includes(id)))
    ?.fixedTag;
}

/** Real pools overlap these tags, and a private circuit given one would be joined to strangers. */
export function prebuiltTags(domain: Domain): TagSet {
  const storage = storageTag(domain);
  return storage === undefined ? domain.sharedTags : uniteTags(domain.sharedTags, tagRange(storage));
}

/** The tag that a shared VLAN has in a domain, if the domain offers it. A name may have another tag in each domain. */
export function sharedTagIn({ sharedTags, sharedVlans }: Domain, wanted: number | string): number | undefined {
  if (typeof wanted === 'string') return sharedVlans?.find(({ name }) => name === wanted)?.tag;
  return hasTag(sharedTags, wanted) ? wanted : undefined;
}
