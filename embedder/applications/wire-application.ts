import type { Application, ChannelEnd } from '../../model/application.ts';
import { addTo, compact } from '../../model/collections.ts';
import { Instances, memberNumber } from '../../model/instances.ts';
import type { PlacedFacet, PlacedNode, Plan, WiredChannel } from '../../model/plan.ts';
import { memberId, type RequestNode } from '../../model/request.ts';
import { NO_TAGS, tagRange } from '../../model/tags.ts';
import { bundlesOf, wiresOf } from '../wiring/bundles.ts';
import type { Degrees } from '../wiring/degrees.ts';
import { wire } from '../wiring/wire.ts';
import { addressesOf } from './addresses.ts';
import { degreesAt, degreesIn, instancesAt, membershipOf, portAt, scopesOf } from './scopes.ts';

export type WiredApplication = Pick<Plan, 'channels' | 'facets'>;

/** Places the facet instances and wires the channels of an application whose bounds can be met. */
export function wireApplication(
  application: Application,
  wanted: readonly RequestNode[],
  nodes: readonly PlacedNode[],
  previous: WiredApplication | undefined,
): WiredApplication {
  const instances = new Instances(nodes);
  const membership = membershipOf(wanted);
  const bindings = bindPorts(application, instances, previous?.facets);
  const old = new Map(previous?.channels?.map((channel) => [`${channel.id} ${channel.instance}`, channel]));

  const channels = scopesOf(application).map((scope): WiredChannel => {
    const { channel, instance } = scope;
    const membersAt = ({ node, facetPart }: ChannelEnd): readonly number[] => {
      if (!instance || facetPart === undefined) return membership.get(node) ?? [];
      const bound = bindings.get(instance.id)?.find(({ port }) => port === facetPart);
      return bound ? [memberNumber(bound.node)] : (instance.members[facetPart] ?? []);
    };
    const { id, from, to, link } = channel;
    const members = { sources: membersAt(from), targets: membersAt(to) };
    const before = old.get(`${id} ${instance?.id}`);
    const kept = before?.from === from.node && before.to === to.node ? wiresOf(before.wires, members) : undefined;
    const degrees = degreesIn(scope, (node) => membership.get(node)?.length ?? 0) as Degrees;
    const wires = bundlesOf(wire(degrees, kept), members);
    const wired = compact({
      id,
      instance: instance?.id,
      port: portAt(from),
      from: from.node,
      to: to.node,
      link,
      wires,
    });
    return { ...wired, addresses: addressesOf(instances, wired) };
  });
  const facets = application.instances.map(({ id, members }) => ({
    id,
    bindings: (bindings.get(id) ?? []).map(({ port, node }) => ({ port, node: node.id })),
    nodes: Object.entries(members)
      .flatMap(([group, numbers]) => numbers.map((member) => memberId(group, member)))
      .sort(),
  }));
  return { ...(channels.length > 0 && { channels }), ...(facets.length > 0 && { facets }) };
}

/** By facet instance. One that is bound stays where it is, and a new one goes where there is most room. */
function bindPorts(
  application: Application,
  instances: Instances,
  previous: readonly PlacedFacet[] | undefined,
): Map<string, { port: string; node: PlacedNode }[]> {
  const bindings = new Map<string, { port: string; node: PlacedNode }[]>();
  const old = new Map(
    previous?.flatMap(({ id, bindings }) => bindings.map(({ port, node }) => [`${id} ${port}`, node])),
  );
  for (const port of application.facetPorts) {
    const sharers = instancesAt(application, port);
    const hosts = instances.all(port.node);
    const positions = new Map(hosts.map(({ id }, position) => [id, tagRange(position)]));
    const kept = previous && sharers.map(({ id }) => positions.get(old.get(`${id} ${port.id}`) ?? '') ?? NO_TAGS);
    const wires = wire(degreesAt(port, sharers.length, hosts.length) as Degrees, kept);
    for (const [index, { id }] of sharers.entries())
      addTo(bindings, id, { port: port.id, node: hosts[wires[index]?.[0] as number] as PlacedNode });
  }
  return bindings;
}
