import { sortedSet } from '../../../model/collections.ts';
import { digest } from '../../../model/digest.ts';
import type { Layout } from './layout.ts';

interface Member {
  readonly device: string;
  readonly tag?: number;
}

/**
 * The flows of one switch's bridge. Each circuit is a learning switch of its own. A frame loses its tag as it enters
 * and is given the tag of the port that it leaves by, which is all that translation takes. Anything else is dropped.
 *
 * `metadata` is the circuit, `reg0` the member that a frame came from, and `reg1` the member that it goes to.
 */
export function flowsOf(layouts: readonly Layout[]): string[] {
  const flows: string[] = [];
  const learn =
    'learn(table=1,hard_timeout=300,OXM_OF_METADATA[],NXM_OF_ETH_DST[]=NXM_OF_ETH_SRC[],load:NXM_NX_REG0[]->NXM_NX_REG1[])';
  for (const [network, members] of circuitsOf(layouts)) {
    const circuit = `0x${network}`;
    const flood = [...members.keys()].map((member) => `set_field:${member}->reg1,resubmit(,3)`);
    flows.push(`table=2,metadata=${circuit},reg1=0,priority=2,actions=${flood.join(',')}`);
    for (const [member, { device, tag }] of members) {
      const enter = tag === undefined ? 'vlan_tci=0/0x1000,actions=' : `dl_vlan=${tag},actions=pop_vlan,`;
      const leave =
        tag === undefined ? `output:${device}` : `push_vlan:0x8100,mod_vlan_vid:${tag},output:${device},pop_vlan`;
      // Two members may be two tags on one port, so the port that a frame came in by is forgotten.
      const mark = `set_field:${circuit}->metadata,set_field:${member}->reg0,load:0->NXM_OF_IN_PORT[]`;
      flows.push(
        `table=0,in_port=${device},${enter}${mark},${learn},resubmit(,1),resubmit(,2)`,
        `table=3,metadata=${circuit},reg0=${member},reg1=${member},priority=2,actions=drop`,
        `table=3,metadata=${circuit},reg1=${member},priority=1,actions=${leave}`,
      );
    }
  }
  flows.push('table=2,priority=1,actions=resubmit(,3)');
  return flows;
}

/** The members of each set of joined networks, by a number that does not change while they stay. */
function circuitsOf(layouts: readonly Layout[]): Map<string, Map<string, Member>> {
  const parents = new Map<string, string>();
  const rootOf = (network: string): string => {
    let root = network;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    return root;
  };
  for (const networks of layouts.flatMap(({ joins }) => joins)) {
    const [root, ...others] = sortedSet(networks.map(rootOf));
    for (const other of others) parents.set(other, root as string);
  }
  const circuits = new Map<string, Map<string, Member>>();
  for (const member of layouts.flatMap(({ trunks, accesses }) => [...trunks, ...accesses])) {
    const root = rootOf(member.network);
    const tag = 'tag' in member ? member.tag : undefined;
    const members = circuits.get(root) ?? new Map<string, Member>();
    circuits.set(root, members.set(`0x${digest([member.device, tag], 8)}`, { device: member.device, tag }));
  }
  return circuits;
}
