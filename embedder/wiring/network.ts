import { sum } from '../../model/collections.ts';
import { rangesOf } from '../../model/tags.ts';
import type { Degrees, Wires } from './degrees.ts';

/** The bits of a pair of source and target. */
const WIRED = 1;
const OLD = 2;
const FORBIDDEN = 4;

const NO_ARC = Number.POSITIVE_INFINITY;

/**
 * The residual network of a rewiring. Its vertices are the sources, then the targets, then a hub. An arc from a source to
 * a target lays a wire, and one back cuts it. An arc to or from the hub moves a quota within its bounds, for free.
 */
export class WireNetwork {
  readonly #sources: number;
  readonly #targets: number;
  readonly #hub: number;
  readonly #pairs: Uint8Array;
  /** What each vertex has yet to send; if negative, to receive. */
  readonly #excess: Int32Array;
  readonly #distance: Float64Array;
  /** The next neighbour for each vertex to try. */
  readonly #cursor: Int32Array;
  /** By the bits of a pair: the length of its arc from the source, and of its arc from the target. */
  readonly #laying: readonly number[];
  readonly #cutting: readonly number[];

  constructor(
    private readonly degrees: Degrees,
    old: Wires,
    counts: readonly number[],
    private readonly quotas: number[],
  ) {
    this.#sources = degrees.sources.size;
    this.#targets = degrees.targets.size;
    this.#hub = this.#sources + this.#targets;
    this.#pairs = new Uint8Array(this.#sources * this.#targets);
    for (const [source, targets] of old.entries()) {
      const row = source * this.#targets;
      for (const [low, high] of rangesOf(targets)) this.#pairs.fill(WIRED | OLD, row + low, row + high + 1);
      if (degrees.isSelf) this.#pairs[row + source] = FORBIDDEN;
    }
    const excess = quotas.map((quota, vertex) => (quota - counts[vertex]!) * (vertex < this.#sources ? 1 : -1));
    this.#excess = Int32Array.from([...excess, -sum(excess)]);
    this.#distance = new Float64Array(this.#hub + 1);
    this.#cursor = new Int32Array(this.#hub + 1);
    // Every arc is 1 long besides its cost, so that the shortest paths form no cycle. A change outweighs any path's arcs.
    const change = this.#hub + 2;
    this.#laying = [1 + change, NO_ARC, 1 - change, NO_ARC, NO_ARC];
    this.#cutting = [NO_ARC, 1 - change, NO_ARC, 1 + change, NO_ARC];
  }

  /** Sends every excess along shortest paths, as many at a time as the distances allow. */
  settle(): void {
    const excess = this.#excess;
    for (;;) {
      const senders = [...excess.keys()].filter((vertex) => excess[vertex]! > 0);
      if (senders.length === 0) return;
      this.#measure(senders);
      for (const vertex of this.#cursor.keys()) this.#cursor[vertex] = this.#first(vertex);
      for (const sender of senders) while (excess[sender]! > 0 && this.#sendFrom(sender));
    }
  }

  wires(): Wires {
    return Array.from({ length: this.#sources }, (_, source) => {
      const ranges: number[] = [];
      for (let target = 0, pair = source * this.#targets; target < this.#targets; target++, pair++) {
        if (!(this.#pairs[pair]! & WIRED)) continue;
        if (ranges.at(-1) === target - 1) ranges[ranges.length - 1] = target;
        else ranges.push(target, target);
      }
      return ranges;
    });
  }

  #first(vertex: number): number {
    return vertex < this.#sources ? this.#sources : 0;
  }

  /** A target's neighbours are the sources, and then the hub. */
  #next(vertex: number, neighbour: number): number {
    return neighbour + 1 === this.#sources && vertex !== this.#hub ? this.#hub : neighbour + 1;
  }

  #pair(one: number, other: number): number {
    return Math.min(one, other) * this.#targets + Math.max(one, other) - this.#sources;
  }

  /** How an arc to or from the hub changes the quota of its other end. */
  #shift(from: number, to: number): number {
    return from === this.#hub ? (to < this.#sources ? 1 : -1) : from < this.#sources ? -1 : 1;
  }

  #length(from: number, to: number): number {
    if (from !== this.#hub && to !== this.#hub)
      return (from < to ? this.#laying : this.#cutting)[this.#pairs[this.#pair(from, to)]!]!;
    if (from === to) return NO_ARC;
    const instance = Math.min(from, to);
    const { low, high } = instance < this.#sources ? this.degrees.sources : this.degrees.targets;
    const quota = this.quotas[instance]! + this.#shift(from, to);
    return quota >= low && quota <= high ? 1 : NO_ARC;
  }

  /** Bellman and Ford's search, since undoing a change has a negative cost. */
  #measure(senders: readonly number[]): void {
    const distance = this.#distance.fill(NO_ARC);
    const waiting = new Set(senders);
    for (const sender of senders) distance[sender] = 0;
    for (const from of waiting) {
      waiting.delete(from);
      const here = distance[from]!;
      for (let to = this.#first(from); to <= this.#hub; to = this.#next(from, to)) {
        const there = here + this.#length(from, to);
        if (there >= distance[to]!) continue;
        distance[to] = there;
        waiting.add(to);
      }
    }
  }

  /** Sends one unit to any vertex that lacks one. False if no shortest path to one is left. */
  #sendFrom(sender: number): boolean {
    const [distance, cursor, excess] = [this.#distance, this.#cursor, this.#excess];
    const path = [sender];
    for (let from = sender; excess[from]! >= 0; from = path.at(-1)!) {
      let to = cursor[from]!;
      const here = distance[from]!;
      while (to <= this.#hub && !this.#isOpen(to, here + this.#length(from, to))) to = this.#next(from, to);
      cursor[from] = to;
      if (to <= this.#hub) path.push(to);
      else if (path.pop() === sender) return false;
    }
    for (let index = 1; index < path.length; index++) this.#cross(path[index - 1]!, path[index]!);
    return true;
  }

  /** Whether arriving there at this distance is shortest, and the vertex is not known to lead nowhere. */
  #isOpen(vertex: number, distance: number): boolean {
    return distance === this.#distance[vertex] && distance !== NO_ARC && this.#cursor[vertex]! <= this.#hub;
  }

  #cross(from: number, to: number): void {
    this.#excess[from]! -= 1;
    this.#excess[to]! += 1;
    if (from === this.#hub || to === this.#hub) this.quotas[Math.min(from, to)]! += this.#shift(from, to);
    else this.#pairs[this.#pair(from, to)]! ^= WIRED;
  }
}
