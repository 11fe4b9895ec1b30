import type { Substrate } from '../../substrate.ts';
import type { Limits, Stop } from './limits.ts';

/**
 * A bound knows about at most so many vias that it takes this many steps, since each one doubles its work. That is
 * eleven on a backbone like ESnet, and a few tens of milliseconds.
 */
const STEPS_FOR_VIAS = 1_500_000;
const FEWEST_TRACKED_VIAS = 4;

/** What all the stages of one route share. */
interface Itinerary {
  readonly substrate: Substrate;
  /** The stops that bounds know about. */
  readonly tracked: ReadonlySet<Stop>;
  readonly numbers: ReadonlyMap<Stop, number>;
  readonly stages: Map<string, Stage>;
}

/**
 * How far a route has got with the domains and ports that it must pass. Two routes that have the same stops left have
 * the very same `Stage` object, so the search can compare them, and keep one bound for both.
 */
export class Stage {
  /** The domains in which a stop that is left can be passed. */
  readonly awaited: ReadonlySet<number>;
  /** The domains that a route may not leave yet, and those that it has been to. */
  readonly #due = new Set<number>();
  readonly #passed = new Set<number>();
  readonly #next = new Map<number, Stage>();
  #outline: Stage | undefined;

  /** Most routes have no stops, and share their one stage. */
  static readonly #plain = new WeakMap<Substrate, Stage>();

  static first(substrate: Substrate, limits: Limits): Stage {
    if (limits.vias.length + limits.route.length > 0) return Stage.#before(substrate, limits);
    if (!Stage.#plain.has(substrate)) Stage.#plain.set(substrate, Stage.#before(substrate, limits));
    return Stage.#plain.get(substrate)!;
  }

  static #before(substrate: Substrate, { vias, route }: Limits): Stage {
    const affordable = Math.log2(STEPS_FOR_VIAS / (substrate.arcHead.length + 1) / (route.length + 1));
    const tracked = new Set([...vias.slice(0, Math.max(FEWEST_TRACKED_VIAS, affordable)), ...route]);
    const numbers = new Map(vias.map((via, number) => [via, number]));
    return Stage.#of({ substrate, tracked, numbers, stages: new Map() }, vias, route);
  }

  static #of(itinerary: Itinerary, vias: readonly Stop[], route: readonly Stop[]): Stage {
    const key = `${route.length} ${vias.map((via) => itinerary.numbers.get(via))}`;
    if (!itinerary.stages.has(key)) itinerary.stages.set(key, new Stage(itinerary, vias, route));
    return itinerary.stages.get(key)!;
  }

  private constructor(
    private readonly itinerary: Itinerary,
    private readonly vias: readonly Stop[],
    private readonly route: readonly Stop[],
  ) {
    const left = new Set([...vias, ...route]);
    this.awaited = new Set([...left].flat().map(({ domain }) => domain));
    for (const stop of new Set([...left, ...itinerary.tracked])) {
      const [only, ...others] = new Set(stop.map(({ domain }) => domain));
      if (only !== undefined && others.length === 0) (left.has(stop) ? this.#due : this.#passed).add(only);
    }
  }

  get isLast(): boolean {
    return this.vias.length + this.route.length === 0;
  }

  /** This stage without the vias that bounds do not know about. */
  get outline(): Stage {
    const { itinerary, vias, route } = this;
    this.#outline ??= Stage.#of(
      itinerary,
      vias.filter((via) => itinerary.tracked.has(via)),
      route,
    );
    return this.#outline;
  }

  /** The stage after being in a domain, at one of its ports if any. */
  at(domain: number, port?: number): Stage {
    if (!this.awaited.has(domain)) return this;
    const key = port ?? -1 - domain;
    if (!this.#next.has(key)) {
      const isLeft = (stop: Stop): boolean =>
        !stop.some((place) => place.domain === domain && (place.port ?? port) === port);
      const next = this.route.findIndex(isLeft);
      this.#next.set(key, Stage.#of(this.itinerary, this.vias.filter(isLeft), next < 0 ? [] : this.route.slice(next)));
    }
    return this.#next.get(key)!;
  }

  /** No domain comes twice. So a route may not leave a domain that has a stop left, or go back to one that had one. */
  across(arc: number): Stage | undefined {
    if (this.isLast && this.#passed.size === 0) return this;
    const { switches, arcTail, arcHead, arcExit, arcEntry } = this.itinerary.substrate;
    const tail = switches[arcTail[arc]!]!.domain;
    const head = switches[arcHead[arc]!]!.domain;
    const left = this.at(tail, arcExit[arc]);
    if (tail !== head && (left.#due.has(tail) || left.#passed.has(head))) return undefined;
    return left.at(head, arcEntry[arc]);
  }
}
