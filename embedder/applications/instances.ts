import type { PlacedNode, WiredChannel } from '../../model/plan.ts';
import { loginOf } from '../../reasoner/applications/hosts.ts';
import { nodeName } from '../assembly/names.ts';
import { numbersIn } from '../wiring/bundles.ts';

/** A plain node is member 0 of itself. */
export const memberNumber = ({ id, group }: PlacedNode): number => (group ? Number(id.slice(group.length + 1)) : 0);

/** A plan's nodes by their group and number. */
export class Instances {
  readonly #groups = new Map<string, Map<number, PlacedNode>>();

  constructor(nodes: readonly PlacedNode[]) {
    for (const node of nodes) {
      const id = node.group ?? node.id;
      this.#groups.set(id, (this.#groups.get(id) ?? new Map<number, PlacedNode>()).set(memberNumber(node), node));
    }
  }

  all(group: string): PlacedNode[] {
    return [...(this.#groups.get(group)?.values() ?? [])];
  }

  numbered(group: string, numbers: readonly number[]): PlacedNode[] {
    const members = this.#groups.get(group);
    return numbers.flatMap((number) => members?.get(number) ?? []);
  }

  /** By member number, where each wired target is reached: at its address on the link, or else by its name. */
  addressesOf({ to, link, wires }: Omit<WiredChannel, 'addresses'>): WiredChannel['addresses'] {
    const wired = numbersIn(wires.map(({ targets }) => targets).join());
    const addressOf = (node: PlacedNode): string =>
      node.interfaces.find((end) => end.link === link && end.address)?.address ??
      loginOf(node.domain)?.host ??
      nodeName(node);
    return Object.fromEntries(this.numbered(to, wired).map((node) => [memberNumber(node), addressOf(node)]));
  }
}
