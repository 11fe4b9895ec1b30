import { addTo } from './collections.ts';
import { Instances, numbersIn } from './instances.ts';
import { localName } from './names.ts';
import type { Plan, WiredChannel } from './plan.ts';
import type { Peers } from './task.ts';
import type { Binding } from './workflow.ts';

export type PeerFinder = (node: string, binding?: Binding) => Peers | undefined;

/** Tells a placed node from each facet port that is bound on it. */
export const holderKey = (node: string, { instance, port }: Partial<Binding> = {}): string =>
  port === undefined ? node : `${node} ${instance} ${port}`;

/** Gives the peers of a placed node, or of a facet port that is bound on one. */
export function peerFinder({ nodes, channels = [] }: Plan): PeerFinder {
  const instances = new Instances(channels.length > 0 ? nodes : []);
  const bundles = new Map<string, [channel: WiredChannel, targets: string][]>();
  for (const channel of channels) {
    for (const { sources, targets } of channel.wires) {
      for (const { id } of instances.numbered(channel.from, numbersIn(sources)))
        addTo(bundles, holderKey(id, channel), [channel, targets]);
    }
  }
  return (node, binding) => {
    // A shared component with no facet port is a source once for each facet instance, so a name may recur.
    const peers = new Map<string, string[]>();
    for (const [{ id, addresses }, targets] of bundles.get(holderKey(node, binding)) ?? []) {
      const name = localName(id);
      for (const member of numbersIn(targets)) addTo(peers, name, addresses[member] as string);
    }
    return peers.size > 0 ? Object.fromEntries(peers) : undefined;
  };
}
