import { reachable } from '../../../model/collections.ts';
import type { Advice, AdvisedLeg } from '../advice.ts';
import { Conflict, type Decision, type Task } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import { routeLeg } from '../routing/leg.ts';
import type { Stop } from '../routing/limits.ts';
import type { Terminal } from '../routing/query.ts';
import { type Grounded, placementsOf } from '../routing/terminals.ts';
import type { SearchState } from '../state.ts';
import { tagsToShare } from '../tag-classes.ts';
import type { TreeGraph } from './graph.ts';
import type { Shape } from './shape.ts';

/**
 * Grows a tree as decisions of the search, so that every tree is tried in the end.
 *
 * Each end chooses the branch that it hangs from. A branch that is new chooses its own in turn, until the chain meets
 * the tree. The first end's branch is the root. Every leg is then a decision of its own, so a failure elsewhere can
 * move one leg and leave the others.
 */
export class Growth {
  readonly legs: Leg[] = [];
  /** By switch. A branch's grounds are the choice that made it. */
  readonly #branches = new Map<number, Grounded>();
  readonly #choices: object[] = [];
  readonly #advised: ReadonlyMap<number | undefined, AdvisedLeg>;

  constructor(
    private readonly state: SearchState,
    private readonly shape: Shape,
    private readonly graph: TreeGraph,
    /** The choices because of which the link is a tree. */
    private readonly grounds: readonly object[],
    advice: Advice = [],
    kept: readonly Terminal[] = [],
  ) {
    this.#advised = new Map(advice.map((leg) => [leg.to, leg]));
    for (const branch of kept) this.#branches.set(branch.switch, { ...branch, grounds: [] });
  }

  /** Joins the ends, and then checks what only a whole tree can show: that it passes the vias, and forks where it must. */
  whole(ends: readonly Grounded[], vias: readonly Stop[]): Task[] {
    const { shape, legs } = this;
    const passesAll = (): boolean => vias.every((via) => legs.some((leg) => shape.passes(leg, via)));
    return [...this.part(ends, 0), () => this.#checkForks(), () => this.#insist(passesAll())];
  }

  /** Joins some ends of a tree that has `more` of them. */
  part(ends: readonly Grounded[], more = Number.POSITIVE_INFINITY): Task[] {
    return ends.map(
      (end, index) => () => this.#hang(end, ~this.shape.terminals.indexOf(end), [], more + ends.length - index - 1),
    );
  }

  /** `chain` has the new branches between `child` and its end, `child` included. `later` ends come after this one. */
  *#hang(child: Grounded, key: number, chain: readonly Grounded[], later: number): Decision {
    const { state, shape, legs } = this;
    const advised = this.#advised.get(key);
    const [root] = this.#branches.values();
    const conflict = new Conflict();
    for (const parent of this.#parentsOf(child, advised, chain)) {
      const known = this.#branches.get(parent.switch);
      if (!known && root && !this.#canFork(parent, later)) {
        conflict.blameAll([...this.#choices, ...placementsOf(state, shape.link)]);
        continue;
      }
      const choice = {};
      const branch = { grounds: known?.grounds ?? [choice], ...parent };
      // A leg to a branch that translates would be the same whoever had made that branch.
      const grounds = [choice, ...child.grounds, ...(shape.endsLegs(branch.switch) ? [] : branch.grounds)];
      const arcs = advised?.from?.switch === parent.switch ? advised.arcs : undefined;
      const leg =
        child.switch === parent.switch && !child.stitch
          ? undefined
          : { advised: arcs, ...shape.leg(branch, child, legs, grounds) };
      const tasks: Task[] = leg ? [() => routeLeg(state, leg), () => this.#insist(shape.allows(legs))] : [];
      if (root && !known) tasks.push(() => this.#hang(branch, branch.switch, [...chain, branch], later));
      let failure: Conflict;
      if (!known) this.#branches.set(branch.switch, branch);
      if (leg) legs.push(leg);
      this.#choices.push(choice);
      try {
        failure = yield tasks;
      } finally {
        this.#choices.pop();
        if (leg) legs.pop();
        if (!known) this.#branches.delete(branch.switch);
      }
      if (!failure.acquit(choice)) return failure;
      conflict.absorb(failure, state.budget);
    }
    // A chain may not cross itself, and is needed only because the root is elsewhere.
    const needs = chain.length > 0 ? [root!, ...chain] : [];
    return conflict.blameAll([child, ...needs].flatMap(({ grounds }) => grounds)).blameAll(this.grounds);
  }

  /** A new branch gets two legs now. If it must fork, it needs a later end of its own, as do others like it. */
  #canFork(branch: Terminal, later: number): boolean {
    const lacking = [...this.#branches.values()].filter(
      (other) => !other.branch?.isKept && !this.shape.forks(other, this.legs),
    );
    // The root may be about to get a leg from this very chain.
    return this.shape.forks(branch, []) || lacking.length - 1 < later;
  }

  *#checkForks(): Decision {
    const forks = (branch: Terminal): boolean => branch.branch?.isKept || this.shape.forks(branch, this.legs);
    return [...this.#branches.values()].every(forks)
      ? yield []
      : new Conflict().blameAll([...this.#choices, ...placementsOf(this.state, this.shape.link)]);
  }

  /** A rule that spans legs says nothing of which leg should change, so it blames them all. */
  *#insist(holds: boolean): Decision {
    if (holds) return yield [];
    this.state.noteDeadEnd(() => ({ kind: 'link', link: this.shape.link, cause: 'limits' }));
    return new Conflict().blameAll([...this.legs, ...placementsOf(this.state, this.shape.link)]);
  }

  /** The advised parent first, and then those that promise the cheapest way to the tree. */
  *#parentsOf(child: Terminal, advised: AdvisedLeg | undefined, chain: readonly Terminal[]): Generator<Terminal> {
    const isOpen = (at: number): boolean => !chain.some((branch) => branch.switch === at);
    if (!child.branch && this.shape.isOnBranch(child)) return yield* this.#branchesAt(child.switch, advised);
    const first = advised?.from?.switch;
    if (first !== undefined && isOpen(first)) yield* this.#branchesAt(first, advised);

    const { graph, shape, state } = this;
    const { firstArc, arcHead } = state.substrate;
    // Full wires count too: a leg that fails on one says which other legs filled it.
    const near = reachable([child.switch], (at) =>
      at !== child.switch && shape.endsLegs(at) ? [] : arcHead.subarray(firstArc[at], firstArc[at + 1]),
    );
    state.budget.spend(8 * near.size);
    const parents = [...near].filter((at) => state.substrate.canBranch(at) && at !== first && isOpen(at));
    if (parents.length > 1) {
      const tree = [...this.#branches.keys()].filter(isOpen);
      const goals = tree.length > 0 ? tree : shape.terminals.slice(1, 2).map((end) => end.switch);
      const [fromChild, toTree] = [graph.distancesFrom([child.switch]), graph.distancesFrom(goals)];
      const promise = (at: number): number => Math.min(fromChild[at]! + toTree[at]!, Number.MAX_VALUE);
      parents.sort((a, b) => promise(a) - promise(b) || toTree[a]! - toTree[b]! || 0);
    }
    for (const at of parents) yield* this.#branchesAt(at, advised);
  }

  /** The legs of a branch that does not translate may share a tag, which is tried once its tags have run short. */
  *#branchesAt(at: number, advised: AdvisedLeg | undefined): Generator<Terminal> {
    const { state, shape } = this;
    const known = this.#branches.get(at);
    if (known && !known.branch?.isKept) return yield known;
    const advisedTag = advised?.from?.switch === at ? advised.from.tag : undefined;
    if (advisedTag !== undefined) yield shape.branchAt(at, advisedTag);
    const before = state.clashes.get(at);
    yield shape.branchAt(at, undefined);
    if (known?.branch?.tag !== undefined) yield known;
    if (known || state.clashes.get(at) === before) return;
    const own = [...this.#branches.values()].flatMap(({ branch }) => branch?.tag ?? []);
    for (const tag of tagsToShare(state, at, shape.limits, own)) if (tag !== advisedTag) yield shape.branchAt(at, tag);
  }
}
