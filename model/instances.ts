import type { PlacedNode } from './plan.ts';
import { eachTag, NO_TAGS, parseTags } from './tags.ts';

/** The member numbers in a list of ranges, such as `0-3,7`. */
export const numbersIn = (ranges: string): number[] => [...eachTag(parseTags(ranges) ?? NO_TAGS)];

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
}
