import type { Application, Channel, ChannelEnd, FacetInstance, FacetPort } from '../../model/application.ts';
import type { RequestNode } from '../../model/request.ts';
import { type Degrees, degreesOf, type Unmet } from '../wiring/degrees.ts';

/** One problem of wiring: a channel, or a channel for one facet instance. */
export interface Scope {
  readonly channel: Channel;
  readonly instance?: FacetInstance;
}

/** By node or group, its member numbers. */
export type Membership = ReadonlyMap<string, readonly number[]>;

export const membershipOf = (nodes: readonly RequestNode[]): Membership =>
  new Map(nodes.map(({ id, group }) => [id, group?.members ?? [0]]));

export function scopesOf({ channels, instances }: Application): Scope[] {
  return channels.flatMap((channel): Scope[] => {
    const parts = [channel.from, channel.to].flatMap(({ facetPart }) => facetPart ?? []);
    if (parts.length === 0) return [{ channel }];
    return instances
      .filter(({ ports, members }) => parts.every((part) => ports.includes(part) || part in members))
      .map((instance) => ({ channel, instance }));
  });
}

/** The facet port at an end, if it is one and not a placeholder. */
export const portAt = ({ node, facetPart }: ChannelEnd): string | undefined =>
  facetPart === node ? undefined : facetPart;

export type Sizes = (node: string) => number;

export function sizeAt({ node, facetPart }: ChannelEnd, instance: FacetInstance | undefined, sizeOf: Sizes): number {
  return facetPart === undefined ? sizeOf(node) : (instance?.members[facetPart]?.length ?? 1);
}

export function degreesIn({ channel, instance }: Scope, sizeOf: Sizes): Degrees | Unmet {
  const { from, to } = channel;
  const isSelf = from.node === to.node && from.facetPart === to.facetPart;
  return degreesOf(channel, sizeAt(from, instance, sizeOf), sizeAt(to, instance, sizeOf), isSelf);
}

export const instancesAt = ({ instances }: Application, { id }: FacetPort): FacetInstance[] =>
  instances.filter(({ ports }) => ports.includes(id));

/** Placing facet instances is wiring too: each has one member of the shared group, and a member has room for so many. */
export function degreesAt({ capacity }: FacetPort, sharers: number, members: number): Degrees | Unmet {
  return degreesOf({ targets: { low: 1, high: 1 }, sources: { low: 0, high: capacity } }, sharers, members, false);
}
