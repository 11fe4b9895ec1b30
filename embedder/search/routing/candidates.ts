import { subtractTags } from '../../../model/tags.ts';
import { type Holding, keyOf } from '../backjump.ts';
import type { SearchState } from '../state.ts';
import type { Route } from './route.ts';

export type Routes = Iterator<Route, undefined>;

/** The routes that keep off some holdings, and the first of them that has not been dealt with. */
interface Branch {
  readonly bans: readonly Holding[];
  readonly routes: Routes;
  readonly route: Route;
}

/**
 * The routes still worth trying for one leg, the cheapest first.
 *
 * A route usually fails because of a few things that it holds, such as a full port, and countless other routes hold
 * them too. So instead of listing those, the search splits into branches that each ban one of the things. Every route
 * that could still succeed is in at least one branch.
 */
export class Candidates {
  readonly #branches: Branch[] = [];
  /** Sets of holdings that no route may have all of. */
  readonly #failing: (readonly Holding[])[] = [];
  /** Holdings that fail alone, and so are banned in every branch. */
  readonly #banned: Holding[] = [];
  #seen: Set<string> | undefined;
  #offered: Branch | undefined;

  constructor(
    private readonly state: SearchState,
    private readonly routesAvoiding: (bans: readonly Holding[]) => Routes,
  ) {
    this.#advance([], routesAvoiding([]));
  }

  next(): Route | undefined {
    for (let branch = this.#takeCheapest(); branch; branch = this.#takeCheapest()) {
      const { route, bans, routes } = branch;
      const failing = this.#failing.find((holdings) => holdings.every((holding) => this.#holds(route, holding)));
      if (failing) this.#branch(bans, failing);
      else if (this.#seen?.has(identityOf(route))) this.#advance(bans, routes);
      else {
        this.#offered = branch;
        return route;
      }
    }
    return undefined;
  }

  /** The route last given failed: because of these holdings, or else as a whole. */
  ruleOut(holdings: readonly Holding[] | undefined): void {
    const { bans, routes, route } = this.#offered!;
    this.#seen ??= new Set();
    if (!holdings) {
      this.#seen.add(identityOf(route));
      this.#advance(bans, routes);
      return;
    }
    this.#failing.push(holdings);
    this.#failing.sort((a, b) => a.length - b.length);
    if (holdings.length === 1) this.#banned.push(...holdings);
    this.#branch(bans, holdings);
  }

  #branch(bans: readonly Holding[], failing: readonly Holding[]): void {
    for (const holding of failing) {
      const more = new Map([...this.#banned, ...bans, holding].map((ban) => [keyOf(ban), ban]));
      const key = [...more.keys()].sort().join();
      this.state.budget.spend(10 * more.size);
      if (this.#seen!.has(key)) continue;
      this.#seen!.add(key);
      this.#advance([...more.values()], this.routesAvoiding([...more.values()]));
    }
  }

  #advance(bans: readonly Holding[], routes: Routes): void {
    const route = routes.next().value;
    if (route) this.#branches.push({ bans, routes, route });
  }

  #takeCheapest(): Branch | undefined {
    const branches = this.#branches;
    this.state.budget.spend(branches.length + 4 * this.#failing.length);
    let best = 0;
    for (let at = 1; at < branches.length; at++) {
      if (branches[at]!.route.cost < branches[best]!.route.cost) best = at;
    }
    return branches.splice(best, 1)[0];
  }

  #holds({ ports, arcs, stretches }: Route, holding: Holding): boolean {
    const { substrate } = this.state;
    if ('risk' in holding) return arcs.some((arc) => substrate.risksOf(arc).includes(holding.risk));
    if ('arc' in holding) return arcs.includes(holding.arc);
    if ('port' in holding) return ports.includes(holding.port);
    if ('domain' in holding)
      return arcs.some((arc) => substrate.switch(substrate.arcHead[arc]).domain === holding.domain);
    return stretches.some(
      ({ scopes, allowed }) => scopes.includes(holding.scope) && subtractTags(allowed, holding.tags).length === 0,
    );
  }
}

const identityOf = ({ arcs, stretches }: Route): string =>
  `${arcs} ${stretches.map(({ allowed }) => allowed).join(' ')}`;
