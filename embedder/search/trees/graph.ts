import FlatQueue from 'flatqueue';
import { ALL_TAGS, hasTag, intersectTags, type TagSet } from '../../../model/tags.ts';
import type { Substrate } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import type { RouteQuery, Terminal } from '../routing/query.ts';

/** With only this one class, a graph takes no notice of tags. */
export const ANY_TAG: readonly TagSet[] = [ALL_TAGS];

export interface Spread {
  /** Is given the edge by which each vertex was reached. */
  readonly reachedBy?: Int32Array;
  /** What each arc of the substrate adds, if not its cost. */
  readonly lengths?: Float64Array;
  /** Is asked about each vertex as it is settled. */
  readonly visit?: (vertex: number) => 'go on' | 'pass over' | 'stop';
}

/**
 * The wires that one tree may use, as a plain graph. A switch that translates, or where a tree may branch, is one vertex.
 * Any other is a vertex for each class of tags, because a circuit leaves it with the tag that it came with. So every real
 * tree is a tree here.
 */
export class TreeGraph {
  readonly substrate: Substrate;
  readonly costs: Float64Array;
  readonly size: number;
  readonly switchOf: number[] = [];
  /** The vertices at which a tree may branch. */
  readonly branching: number[] = [];
  /** The edges that leave vertex `v` are those from `firstEdge[v]` up to `firstEdge[v + 1]`. */
  readonly firstEdge = [0];
  readonly edgeTail: number[] = [];
  readonly edgeHead: number[] = [];
  readonly edgeArc: number[] = [];
  readonly #firstVertex = [0];
  readonly #queue = new FlatQueue<number>();

  /** `query` has no ends of its own. */
  constructor(
    private readonly query: RouteQuery,
    readonly classes: readonly TagSet[],
    private readonly budget: Budget,
  ) {
    const { substrate } = query.available;
    this.substrate = substrate;
    this.costs = query.costs;
    for (const at of substrate.switches.keys()) {
      if (substrate.canBranch(at)) this.branching.push(this.switchOf.length);
      for (let count = this.keepsTag(at) ? classes.length : 1; count > 0; count--) this.switchOf.push(at);
      this.#firstVertex.push(this.switchOf.length);
    }
    this.size = this.switchOf.length;
    for (const at of substrate.switches.keys()) this.#addEdgesFrom(at);
  }

  keepsTag(at: number): boolean {
    return !this.substrate.switch(at).translates && !this.substrate.canBranch(at);
  }

  /** Of a switch where a tree may branch. */
  vertexAt(at: number): number {
    return this.#firstVertex[at]!;
  }

  /** The vertices of a switch, or those of them from which a stitch port can be served. */
  verticesOf({ switch: at, stitch }: Pick<Terminal, 'switch' | 'stitch'>): number[] {
    const tags = stitch ? intersectTags(this.query.tagsAt(stitch.port), stitch.tags ?? ALL_TAGS) : ALL_TAGS;
    const first = this.#firstVertex[at]!;
    const all = Array.from({ length: this.#firstVertex[at + 1]! - first }, (_, offset) => first + offset);
    return this.keepsTag(at) ? all.filter((_, number) => intersectTags(this.classes[number]!, tags).length > 0) : all;
  }

  distancesFrom(vertices: readonly number[], options?: Spread): Float64Array {
    const distances = new Float64Array(this.size).fill(Number.POSITIVE_INFINITY);
    for (const vertex of vertices) distances[vertex] = 0;
    return this.spread(distances, vertices, options);
  }

  /** Dijkstra's algorithm. It lowers `distances` in place, starting from those of `sources` that are finite. */
  spread(distances: Float64Array, sources: readonly number[], options: Spread = {}): Float64Array {
    const { reachedBy, visit, lengths = this.costs } = options;
    const { firstEdge, edgeHead, edgeArc } = this;
    const queue = this.#queue;
    let steps = sources.length + this.size / 16;
    queue.clear();
    for (const vertex of sources)
      if (distances[vertex]! < Number.POSITIVE_INFINITY) queue.push(vertex, distances[vertex]!);
    while (queue.length > 0) {
      const distance = queue.peekValue()!;
      const vertex = queue.pop()!;
      const verdict = distance > distances[vertex]! ? 'pass over' : visit?.(vertex);
      if (verdict === 'stop') break;
      if (verdict === 'pass over') continue;
      const end = firstEdge[vertex + 1]!;
      steps += end - firstEdge[vertex]!;
      for (let edge = firstEdge[vertex]!; edge < end; edge++) {
        const head = edgeHead[edge]!;
        const total = distance + lengths[edgeArc[edge]!]!;
        if (total >= distances[head]!) continue;
        distances[head] = total;
        if (reachedBy) reachedBy[head] = edge;
        queue.push(head, total);
      }
    }
    this.budget.spend(steps);
    return distances;
  }

  /** The vertices that one leg could join to this one as the next branch, each with the least cost of that leg. */
  branchesNear(vertex: number): Map<number, number> {
    const { substrate, switchOf } = this;
    const near: number[] = [];
    const distances = this.distancesFrom([vertex], {
      visit: (reached) => {
        const at = switchOf[reached]!;
        if (reached === vertex || !substrate.canBranch(at)) return 'go on';
        near.push(reached);
        return substrate.switch(at).translates ? 'pass over' : 'go on';
      },
    });
    return new Map(near.map((reached) => [reached, distances[reached]!]));
  }

  #addEdgesFrom(at: number): void {
    const { query, substrate, classes } = this;
    const { firstArc, arcHead, arcExit, arcEntry } = substrate;
    const translates = !this.keepsTag(at);
    const edges = this.verticesOf({ switch: at }).map((): [head: number, arc: number][] => []);
    for (let arc = firstArc[at]!; arc < firstArc[at + 1]!; arc++) {
      this.budget.spend(4 + classes.length);
      if (!query.isUsable(arc)) continue;
      const head = arcHead[arc]!;
      const keepsTag = this.keepsTag(head);
      const isJudged = classes !== ANY_TAG || (substrate.switch(at).translates && substrate.switch(head).translates);
      const tags = isJudged
        ? intersectTags(query.tagsAt(substrate.port(arcExit[arc])), query.tagsAt(substrate.port(arcEntry[arc])))
        : ALL_TAGS;
      for (const [number, alike] of classes.entries()) {
        if (classes === ANY_TAG ? tags.length === 0 : !hasTag(tags, alike[0]!)) continue;
        edges[translates ? 0 : number]!.push([this.#firstVertex[head]! + (keepsTag ? number : 0), arc]);
        if (translates && !keepsTag) break;
      }
    }
    for (const [offset, own] of edges.entries()) {
      for (const [head, arc] of own) {
        this.edgeTail.push(this.#firstVertex[at]! + offset);
        this.edgeHead.push(head);
        this.edgeArc.push(arc);
      }
      this.firstEdge.push(this.edgeHead.length);
    }
  }
}
