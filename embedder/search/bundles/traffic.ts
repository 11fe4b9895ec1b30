import { countTags, intersectTags } from '../../../model/tags.ts';
import type { Advice } from '../advice.ts';
import type { Availability } from '../availability.ts';
import type { PendingLink } from '../problem.ts';
import { ratesOf } from './fixed-links.ts';

/** What a trial routing puts on each arc, which may be more than the arc has room for. */
export class Traffic {
  /** By arc: the free bandwidth in its direction, and how many more circuits its wire has tags for. */
  readonly bandwidth: Float64Array;
  readonly circuits: Float64Array;
  readonly #sent: Float64Array;
  readonly #carried: Float64Array;
  readonly #reverse: Int32Array;

  constructor(available: Availability) {
    const { substrate } = available;
    const { arcExit, arcEntry } = substrate;
    this.#reverse = substrate.arcReverse;
    this.bandwidth = Float64Array.from(arcExit, (exit, arc) =>
      Math.max(0, Math.min(available.spareOneWay(exit, 'outbound'), available.spareOneWay(arcEntry[arc]!, 'inbound'))),
    );
    this.circuits = Float64Array.from(arcExit, (exit, arc) => {
      const ends = [exit, arcEntry[arc]!];
      const tags = ends.map((port) => available.freeTags(substrate.port(port))).reduce(intersectTags);
      return Math.max(0, Math.min(countTags(tags), ...ends.map((port) => available.freeCircuits(port))));
    });
    this.#sent = new Float64Array(arcExit.length);
    this.#carried = new Float64Array(arcExit.length);
  }

  carry(link: PendingLink, advice: Advice, count: 1 | -1): void {
    const [forward, back] = ratesOf(link);
    for (const arc of advice.flatMap(({ arcs }) => arcs)) {
      const reverse = this.#reverse[arc]!;
      this.#sent[arc]! += count * forward;
      this.#sent[reverse]! += count * back;
      this.#carried[arc]! += count;
      this.#carried[reverse]! += count;
    }
  }

  isOverfull(arc: number): boolean {
    const reverse = this.#reverse[arc]!;
    return (
      this.#sent[arc]! > this.bandwidth[arc]! ||
      this.#sent[reverse]! > this.bandwidth[reverse]! ||
      this.#carried[arc]! > this.circuits[arc]!
    );
  }

  /** The share of one more circuit that the arc would have no room for, from 0 to 1. */
  excess(arc: number, forward: number, back: number): number {
    if (this.#carried[arc]! >= this.circuits[arc]!) return 1;
    const reverse = this.#reverse[arc]!;
    const along = forward && (this.#sent[arc]! + forward - this.bandwidth[arc]!) / forward;
    const against = back && (this.#sent[reverse]! + back - this.bandwidth[reverse]!) / back;
    return Math.min(1, Math.max(0, along, against));
  }
}
