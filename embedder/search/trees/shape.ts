import { addTo } from '../../../model/collections.ts';
import { canJoin } from '../../../model/services.ts';
import { longestWay, type Span } from '../../paths/trees.ts';
import type { IndexedPort, Substrate } from '../../substrate.ts';
import type { Leg, PendingLink } from '../problem.ts';
import type { Limits, Stop } from '../routing/limits.ts';
import type { Terminal } from '../routing/query.ts';
import type { Route } from '../routing/route.ts';

/** A limit on the way between any two ends of a tree. */
export interface Reach {
  /** What each arc adds. */
  readonly lengths: Float64Array;
  readonly most: number;
  /** The parts of the tree that an earlier plan routed. */
  readonly kept: readonly Span<unknown>[];
}

/**
 * The rules for the legs of one tree.
 *
 * A tree is made of branches, which are multipoint switches, and of legs between its branches and ends. Every multipoint
 * switch on it that translates counts as a branch, even if only two legs meet there, so no leg passes through one. That
 * gives each tree one description, and the searches never try it twice.
 *
 * A multipoint switch that does not translate is a branch only where the tree really forks. It bridges a VLAN for each
 * leg, as ORCA's do. Where that would take more tags than it has, all its legs may share one tag instead.
 */
export class Shape {
  /** For each leg. The vias are the whole tree's to pass. */
  readonly limits: Limits;
  readonly reaches: readonly Reach[];
  readonly #endDomains: readonly number[];

  constructor(
    readonly substrate: Substrate,
    readonly link: PendingLink,
    readonly terminals: readonly Terminal[],
    keptSpans: (lengths: Float64Array) => Span<unknown>[] = () => [],
  ) {
    this.limits = { ...link.limits, vias: [] };
    this.#endDomains = terminals.map(({ domain }) => domain);
    this.reaches = [
      { lengths: substrate.arcCrossings, most: link.limits.maxWires },
      { lengths: substrate.arcLatency, most: link.limits.maxLatency },
    ].flatMap((reach) => (Number.isFinite(reach.most) ? { ...reach, kept: keptSpans(reach.lengths) } : []));
  }

  /** Whether no leg may pass through the switch. */
  endsLegs(at: number): boolean {
    return this.substrate.canBranch(at) && this.substrate.switch(at).translates;
  }

  /** Whether the tree must have a branch on the terminal's own switch. */
  isOnBranch({ switch: at, stitch }: Terminal): boolean {
    return stitch ? this.endsLegs(at) : this.substrate.canBranch(at);
  }

  /** With a `tag`, all its legs share that one. */
  branchAt(at: number, tag: number | undefined): Terminal {
    const ports = this.terminals.find((end) => end.switch === at && !end.stitch)?.ports;
    return { domain: this.substrate.switch(at).domain, switch: at, ports, branch: { tag, isHeld: false } };
  }

  /** A branch's tag is held by the first leg that meets it, and shared by those that come after. */
  leg(from: Terminal, to: Terminal, earlier: readonly Leg[], grounds: readonly object[] = []): Leg {
    const meets = (leg: Leg, at: number): boolean => [leg.from, leg.to].some((end) => end.branch && end.switch === at);
    const joined = (end: Terminal): Terminal =>
      end.branch?.tag !== undefined && earlier.some((leg) => meets(leg, end.switch))
        ? { ...end, branch: { ...end.branch, isHeld: true } }
        : end;
    const mayCross = (arc: number): boolean => {
      const head = this.substrate.arcHead[arc]!;
      return head === to.switch || !this.endsLegs(head);
    };
    const limits = { ...this.limits, mayCross };
    return { link: this.link, from: joined(from), to: joined(to), limits, grounds, endDomains: this.#endDomains };
  }

  /** Whether legs that are each routed by the rules also keep those that span several legs. `more` are yet to come. */
  allows(legs: readonly Leg[], more: (reach: Reach) => Span<unknown>[] = () => []): boolean {
    const vertexOf = (end: Terminal): unknown => (end.branch ? end.switch : end);
    const isWithin = (reach: Reach): boolean => {
      const spans = legs.map(({ from, to, route }): Span<unknown> => {
        const length = route!.arcs.reduce((sum, arc) => sum + reach.lengths[arc]!, 0);
        return [vertexOf(from), vertexOf(to), length];
      });
      return longestWay([...reach.kept, ...spans, ...more(reach)]) <= reach.most;
    };
    return this.reaches.every(isWithin) && this.#joinsItsPorts(legs) && this.#hasOnePickerEach(legs);
  }

  /** Whether a branch on a switch that does not translate has three things to join, as it must to change a tag. */
  forks({ switch: at, branch }: Terminal, legs: readonly Leg[]): boolean {
    if (
      this.endsLegs(at) ||
      branch?.tag !== undefined ||
      this.terminals.some((end) => end.switch === at && !end.stitch)
    )
      return true;
    return legs.filter(({ from, to }) => from.switch === at || (to.branch && to.switch === at)).length > 2;
  }

  passes({ from, route }: Leg, via: Stop): boolean {
    const domains = [
      from.domain,
      ...route!.arcs.map((arc) => this.substrate.switch(this.substrate.arcHead[arc]).domain),
    ];
    return via.some(({ domain, port }) =>
      port === undefined ? domains.includes(domain) : route!.ports.includes(port),
    );
  }

  /** A branch can join only ports that share a service, and one port twice only with two tags. */
  #joinsItsPorts(legs: readonly Leg[]): boolean {
    const portsAt = new Map<number, IndexedPort[]>();
    for (const { from, to, route } of legs) {
      if (from.branch) addTo(portsAt, from.switch, this.substrate.port(route!.ports[0]));
      if (to.branch) addTo(portsAt, to.switch, this.substrate.port(route!.ports.at(-1)));
    }
    return [...portsAt].every(([at, ports]) => {
      const isShared = legs.some(({ from }) => from.switch === at && from.branch?.tag !== undefined);
      const joins = (a: IndexedPort, b: IndexedPort): boolean =>
        canJoin(a.advertised, b.advertised) && (a !== b || !isShared);
      return ports.every((port, index) => ports.slice(0, index).every((other) => joins(port, other)));
    });
  }

  /** Stretches that share a branch's tag are one, so its tag may be picked only once: not even twice in one domain. */
  #hasOnePickerEach(legs: readonly Leg[]): boolean {
    const pickersAt = new Map<number, Set<string>>();
    for (const [number, { from, to, route }] of legs.entries()) {
      const { stretches } = route as Route;
      for (const stretch of new Set([stretches[0]!, stretches.at(-1)!])) {
        const branches = [stretch === stretches[0] && from, stretch === stretches.at(-1) && to].filter(
          (end): end is Terminal => end !== false && end.branch?.tag !== undefined,
        );
        const domains = stretch.ports.map(({ domain }) => domain);
        // The legs that meet at a branch are one visit to its domain. Any other visit is one leg's own.
        const visitTo = (domain: number): string =>
          `${branches.find((end) => end.domain === domain)?.switch ?? `${domain} on leg ${number}`}`;
        const pickers = new Set(domains.filter((domain) => !this.substrate.domain(domain).acceptsLabels).map(visitTo));
        const merged = branches.map((end) => pickersAt.get(end.switch));
        // A tag that is in service cannot be picked anew, which counts as one more picker.
        for (const end of branches) if (end.branch?.isKept && !pickers.has(visitTo(end.domain))) pickers.add('kept');
        for (const picker of merged.flatMap((others) => [...(others ?? [])])) pickers.add(picker);
        if (pickers.size > 1) return false;
        for (const [at, others] of pickersAt) if (merged.includes(others)) pickersAt.set(at, pickers);
        for (const end of branches) pickersAt.set(end.switch, pickers);
      }
    }
    return true;
  }
}
