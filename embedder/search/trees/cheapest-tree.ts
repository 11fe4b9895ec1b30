import TinyQueue from 'tinyqueue';
import { sum } from '../../../model/collections.ts';
import type { Span } from '../../paths/trees.ts';
import type { Advice, AdvisedLeg } from '../advice.ts';
import type { Holding } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import { misfitOf, routesOf } from '../routing/leg.ts';
import type { Terminal } from '../routing/query.ts';
import type { Route } from '../routing/route.ts';
import type { SearchState } from '../state.ts';
import { tagsToShare } from '../tag-classes.ts';
import type { TreeGraph } from './graph.ts';
import type { Reach, Shape } from './shape.ts';
import { treeCosts } from './table.ts';

/** A set of ends and vias, as in the table, that has yet to be reached from a branch. */
interface Want {
  readonly from: Terminal;
  readonly set: number;
  /** Whether one leg may not take it all. */
  readonly mustFork?: boolean;
}

interface Sapling {
  /** Each with its route, and each after the leg that leads to it. */
  readonly legs: readonly Leg[];
  readonly branches: readonly Terminal[];
  readonly wants: readonly Want[];
  readonly cost: number;
}

/** No tree that `go` leads to costs less than `bound`. */
interface Lead {
  readonly bound: number;
  readonly turn: number;
  readonly go: () => void;
}

/** Estimates of the work of queueing a lead, and of checking one leg of a sapling, in steps. */
const STEPS_PER_LEAD = 30;
const STEPS_PER_LEG = 40;

/**
 * Finds the cheapest tree that keeps every rule, by A* over trees that grow from the first end outwards.
 *
 * Each branch deals out the ends that lie beyond it among its legs, and the table says what each share will cost at the
 * least. The legs are real routes, checked against each other, so whatever the table overlooks only makes the search
 * try the next lead. Where it overlooks nothing, the search walks straight to the answer.
 */
export class CheapestTree {
  readonly #table: Float64Array[];
  /** The table is for all the terminals but the first. */
  readonly #ends: readonly Terminal[];
  readonly #allEnds: number;
  readonly #leads = new TinyQueue<Lead>([], (a, b) => a.bound - b.bound || b.turn - a.turn);
  readonly #near = new Map<number, Map<number, number>>();
  readonly #routes = new Map<string, { found: Route[]; rest: Iterator<Route, undefined> }>();
  /** For each limit on the way between two ends, how far each end is from each vertex. */
  readonly #farness: Map<Reach, Float64Array[]>;
  #mayShareTags = false;
  #turns = 0;
  #bound = 0;
  #found: Sapling | undefined;

  constructor(
    private readonly state: SearchState,
    private readonly shape: Shape,
    private readonly graph: TreeGraph,
    private readonly bans: readonly Holding[],
  ) {
    const { substrate } = state;
    this.#ends = shape.terminals.slice(1);
    this.#allEnds = 2 ** this.#ends.length - 1;
    const ends = this.#ends.map((end) => graph.verticesOf(end));
    const vias = shape.link.limits.vias.map((via) =>
      via
        .flatMap(({ domain, port }) =>
          port === undefined ? substrate.switchesAt(domain) : substrate.port(port).switch,
        )
        .flatMap((at) => graph.verticesOf({ switch: at })),
    );
    this.#table = treeCosts(graph, ends, vias, state.budget);
    this.#farness = new Map(shape.reaches.map((reach) => [reach, ends.map((end) => graph.distancesFrom(end, reach))]));
  }

  /** Undefined if there is no tree. Sharing a tag at a branch is tried only once its tags have run short. */
  find(): Advice | undefined {
    const { clashes } = this.state;
    const shortages = (): number =>
      sum(this.graph.branching.map((vertex) => clashes.get(this.graph.switchOf[vertex]!) ?? 0));
    const before = shortages();
    this.#plant();
    for (let lead = this.#leads.pop(); lead && !this.#found; lead = this.#leads.pop()) {
      this.#bound = lead.bound;
      lead.go();
      if (this.#mayShareTags || clashes.size === 0 || shortages() === before) continue;
      [this.#mayShareTags, this.#bound] = [true, 0];
      while (this.#leads.pop());
      this.#plant();
    }
    return this.#found && this.#adviceFrom(this.#found);
  }

  /** The root is the branch that the first end hangs from. */
  #plant(): void {
    const { shape, graph } = this;
    const first = shape.terminals[0]!;
    const set = this.#table.length - 1;
    const distances = graph.distancesFrom(graph.verticesOf(first));
    const seed: Sapling = { legs: [], branches: [], wants: [], cost: 0 };
    for (const vertex of shape.isOnBranch(first) ? graph.verticesOf(first) : graph.branching) {
      this.#lead(distances[vertex]! + this.#table[set & this.#allEnds]![vertex]!, () => {
        for (const root of this.#branchesAt(vertex, seed)) {
          const rooted = (tree: Sapling, left: number): void => this.#arrive(tree, root, left);
          if (!first.stitch && first.switch === root.switch) rooted(seed, set);
          else this.#route(seed, shape.leg(root, first, []), set, rooted, this.#table[set & this.#allEnds]![vertex]!);
        }
      });
    }
  }

  /** Deals the first want's lowest end, and any of its other places, to one new leg. */
  #deal(tree: Sapling): void {
    const [want, ...others] = tree.wants;
    if (!want) {
      this.#found = tree;
      return;
    }
    const { from, set } = want;
    const vertex = this.#vertexOf(from);
    const settled = this.#boundOf({ ...tree, wants: others });
    const rest = set & (set - 1);
    this.state.budget.spend(2 ** bitsOf(rest).length);
    for (let left = rest, more = true; more; more = left > 0, left = (left - 1) & rest) {
      if (left === 0 && want.mustFork) break;
      const bound = settled + this.#table[set ^ left]![vertex]! + (left && this.#table[left]![vertex]!);
      this.#lead(bound, () =>
        this.#leave({ ...tree, wants: left ? [{ from, set: left }, ...others] : others }, from, set ^ left),
      );
    }
  }

  /** Chooses where a new leg goes: to its one end, or to the next branch. */
  #leave(tree: Sapling, from: Terminal, set: number): void {
    const { shape, graph } = this;
    const ends = set & this.#allEnds;
    const only = this.#ends[Math.log2(ends)];
    if (only && (only.switch === from.switch || !shape.isOnBranch(only))) {
      const reached = (grown: Sapling, left: number): void => void (left === ends && this.#goOn(grown));
      this.#route(tree, shape.leg(from, only, tree.legs), set, reached, 0);
    }
    const start = this.#vertexOf(from);
    if (!this.#near.has(start)) this.#near.set(start, graph.branchesNear(start));
    const settled = this.#boundOf(tree);
    for (const [vertex, cost] of this.#near.get(start)!) {
      const at = graph.switchOf[vertex]!;
      // A leg may pass through a switch that does not translate, so one end alone needs no branch there.
      if (only && !shape.endsLegs(at) && (only.switch !== at || only.stitch)) continue;
      const beyond = this.#table[ends]![vertex]!;
      this.#lead(settled + cost + beyond, () => {
        for (const to of this.#branchesAt(vertex, tree)) {
          const arrived = (grown: Sapling, left: number): void => this.#arrive(grown, to, left);
          this.#route(tree, shape.leg(from, to, tree.legs), set, arrived, beyond);
        }
      });
    }
  }

  /** Tries the leg's routes, the cheapest first. `then` is told what is left of `set` after the vias that one passes. */
  #route(
    tree: Sapling,
    leg: Leg,
    set: number,
    then: (grown: Sapling, left: number) => void,
    beyond: number,
    rank = 0,
  ): void {
    const route = this.#routeOf(leg, rank);
    if (!route) return;
    const bound = this.#boundOf(tree) + route.cost + beyond;
    this.#lead(bound, () => this.#route(tree, leg, set, then, beyond, rank + 1));
    this.#lead(bound, () => {
      const routed = { route, ...leg };
      const legs = [...tree.legs, routed];
      this.state.budget.spend(STEPS_PER_LEG * legs.length);
      if (misfitOf(this.state, legs)) return;
      const vias = this.shape.link.limits.vias.map((via, number) =>
        this.shape.passes(routed, via) ? 2 ** (this.#ends.length + number) : 0,
      );
      const passed = vias.reduce((a, b) => a | b, 0);
      const wants = tree.wants.map((want) => ({ ...want, set: want.set & ~passed }));
      then({ ...tree, legs, wants, cost: tree.cost + route.cost }, set & ~passed);
    });
  }

  /** Makes a branch, which serves the nodes on its own switch. */
  #arrive(tree: Sapling, branch: Terminal, set: number): void {
    const own = this.#ends.findIndex((end) => !end.stitch && end.switch === branch.switch);
    if (own >= 0 && (set & (1 << own)) === 0) return;
    const left = own < 0 ? set : set ^ (1 << own);
    const mustFork = !this.shape.forks(this.shape.branchAt(branch.switch, undefined), []);
    const wants = left ? [{ from: branch, set: left, mustFork }, ...tree.wants] : tree.wants;
    this.#goOn({ ...tree, branches: [...tree.branches, branch], wants });
  }

  #goOn(tree: Sapling): void {
    const toCome = (reach: Reach): Span<unknown>[] =>
      tree.wants.map((want) => {
        const far = bitsOf(want.set & this.#allEnds).map(
          (end) => this.#farness.get(reach)![end]![this.#vertexOf(want.from)]!,
        );
        return [want.from.switch, want, Math.max(0, ...far)];
      });
    if (this.shape.allows(tree.legs, toCome)) this.#lead(this.#boundOf(tree), () => this.#deal(tree));
  }

  #branchesAt(vertex: number, tree: Sapling): Terminal[] {
    const at = this.graph.switchOf[vertex]!;
    if (tree.branches.some((branch) => branch.switch === at)) return [];
    const own = tree.branches.flatMap(({ branch }) => branch?.tag ?? []);
    const shared =
      this.#mayShareTags && !this.shape.endsLegs(at) ? tagsToShare(this.state, at, this.shape.limits, own) : [];
    // Leads of one bound are taken last first.
    return [undefined, ...shared].map((tag) => this.shape.branchAt(at, tag)).reverse();
  }

  #routeOf(leg: Leg, rank: number): Route | undefined {
    const key = [leg.from, leg.to]
      .map(({ switch: at, stitch, branch }) => `${at} ${stitch?.id} ${branch?.tag} ${branch?.isHeld}`)
      .join();
    const known = this.#routes.get(key) ?? { found: [], rest: routesOf(this.state, leg, this.bans) };
    this.#routes.set(key, known);
    const next = rank === known.found.length ? known.rest.next().value : undefined;
    if (next) known.found.push(next);
    return known.found[rank];
  }

  #vertexOf(branch: Terminal): number {
    return this.graph.vertexAt(branch.switch);
  }

  #boundOf({ cost, wants }: Sapling): number {
    return wants.reduce((sum, { from, set }) => sum + this.#table[set]![this.#vertexOf(from)]!, cost);
  }

  #lead(bound: number, go: () => void): void {
    if (bound === Number.POSITIVE_INFINITY) return;
    this.state.budget.spend(STEPS_PER_LEAD);
    this.#leads.push({ bound: Math.max(bound, this.#bound), turn: this.#turns++, go });
  }

  #adviceFrom({ legs, branches }: Sapling): Advice {
    const { terminals } = this.shape;
    const from = ({ switch: at, branch }: Terminal): AdvisedLeg['from'] => ({
      switch: at,
      tag: branch?.tag,
    });
    const onBranches = terminals.flatMap((end, number) => {
      const own = !end.stitch && branches.find((branch) => branch.switch === end.switch);
      return own ? { from: from(own), to: ~number, arcs: [] } : [];
    });
    const routed = legs.map((leg) => ({
      from: from(leg.from),
      to: leg.to.branch ? leg.to.switch : ~terminals.indexOf(leg.to),
      arcs: leg.route!.arcs,
    }));
    return [...onBranches, ...routed];
  }
}

function bitsOf(set: number): number[] {
  return set === 0 ? [] : [Math.log2(set & -set), ...bitsOf(set & (set - 1))];
}
