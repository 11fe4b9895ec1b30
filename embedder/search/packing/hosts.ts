import { toBaseUnits } from '../../../model/amounts.ts';
import { groupBy, sum } from '../../../model/collections.ts';
import { type Component, type Host, POOL_MEASURES, type PoolMeasure } from '../../../model/domain.ts';
import { addedUp, componentMeasure, hostsOf, serves, suits } from '../../../model/hardware.ts';
import type { RequestNode } from '../../../model/request.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import type { Problem, Tenant } from '../problem.ts';
import { distinctModels, isWithin, type Models, modelsFor, Storeroom, setsToCount } from './components.ts';
import type { Demand, Dimension } from './demand.ts';

/**
 * The hosts of one or more pools, with everything that a tenant may ask of a host turned into dimensions: the four
 * measures, each set of component models, and each set that stays apart, of which a host has room for one member.
 * Placing nodes is then plain vector packing. A dimension is read from the booked load when it is first needed.
 */
export class Hosts {
  readonly list: readonly Host[];
  /** The pool of each host. */
  readonly pools: readonly IndexedPool[];
  readonly #dimensions = new Map<unknown, Dimension>();
  readonly #demands: Demand[] = [];
  #stock: readonly Component[] | undefined;
  #counted: readonly Models[] | undefined;

  constructor(
    pools: readonly IndexedPool[],
    private readonly problem: Problem,
    private readonly budget: Budget,
  ) {
    this.list = pools.flatMap(({ advertised }) => hostsOf(advertised));
    this.pools = pools.flatMap((pool) => hostsOf(pool.advertised).map(() => pool));
  }

  demandOf(tenant: Tenant): Demand {
    this.#demands[tenant.index] ??= this.#workOut(tenant);
    return this.#demands[tenant.index]!;
  }

  /** Gives each node its components, as one function for each host. All tenants must be on their hosts by now. */
  storeroomOf(position: number): (node: RequestNode) => Component[] {
    const host = this.list[position]!;
    const shelves = (host.components ?? []).map((component) => ({ component, left: this.#left(host, component) }));
    const slack = new Map(this.#countedSets.map((set) => [set, this.#ofModels(set).free[position]!]));
    // The most plentiful go first, so that a rare model stays for those who name it.
    const storeroom = new Storeroom(
      shelves.sort((a, b) => b.left - a.left),
      slack,
    );
    return ({ components = [] }) =>
      addedUp(components.flatMap((wanted) => storeroom.handOut(this.#modelsFor(wanted), wanted.count)));
  }

  #workOut(tenant: Tenant): Demand {
    const { list, pools } = this;
    const { parts, hosts: pinned } = tenant;
    const { failed } = this.problem;
    const allowed = new Set(tenant.pools);
    const mayTake = (host: Host, pool: IndexedPool): boolean =>
      allowed.has(pool) &&
      (pinned?.has(host.id) ?? true) &&
      (failed.size === 0 || !failed.has(host.id)) &&
      parts.every(({ node }) => suits(host, pool.advertised, node));
    const hosts: number[] = [];
    for (let at = 0; at < list.length; at++) if (mayTake(list[at]!, pools[at]!)) hosts.push(at);
    this.budget.spend(list.length >> 2);
    return { hosts, needs: this.#needsOf(tenant), surplus: this.#surplusFor(tenant) };
  }

  #needsOf({ parts, apart }: Tenant): Demand['needs'] {
    const needs: Demand['needs'][number][] = [];
    const need = (amount: number, dimension: () => Dimension): void => {
      if (amount > 0) needs.push({ ...dimension(), amount });
    };
    const units = [...new Set(this.pools)].map(({ advertised }) => advertised.unit);
    for (const measure of POOL_MEASURES) {
      if (this.list.every(({ capacity }) => capacity[measure] === undefined)) continue;
      // Pools may differ in their unit servers. Taking the least rules out nothing that would fit.
      const byDefault = units.reduce(
        (least, unit) => Math.min(least, toBaseUnits(measure, unit?.[measure] ?? 0)),
        Infinity,
      );
      need(sum(parts.map(({ size, count }) => count * (size[measure] ?? byDefault))), () => this.#ofMeasure(measure));
    }
    const wants = parts.flatMap(({ node: { components = [] }, count }) =>
      components.map((wanted) => ({ accepted: this.#modelsFor(wanted), count: count * wanted.count })),
    );
    for (const set of wants.length > 0 ? this.#countedSets : []) {
      const confined = wants.filter(({ accepted }) => isWithin(accepted, set));
      need(sum(confined.map(({ count }) => count)), () => this.#ofModels(set));
    }
    for (const [spread, members] of apart) {
      need(members, () => this.#dimension(spread, ({ id }) => (spread.taken.has(id) ? 0 : 1)));
    }
    return needs;
  }

  /** A kind of component that goes unused counts 1. A whole machine also counts for being large, and of a rare type. */
  #surplusFor({ parts }: Tenant): Float64Array {
    const wanted = parts.flatMap(({ node }) => node.components ?? []);
    const isUnused = (component: Component): boolean =>
      !wanted.some(({ kind, count }) => serves(component, { kind, count }));
    const surplus = new Float64Array(this.list.length);
    for (const [at, { components }] of this.list.entries()) {
      if (components) surplus[at] = new Set(components.filter(isUnused).map(({ kind }) => kind)).size;
    }
    if (parts[0]!.node.kind !== 'bare-metal') return surplus;
    for (const alike of groupBy(this.list.keys(), (at) => this.list[at]!.hardwareTypes?.join() ?? '')) {
      for (const at of alike) surplus[at]! += 1 / alike.length + 1 - 1 / (1 + (this.list[at]!.unit?.cores ?? 0));
    }
    return surplus;
  }

  #modelsFor(wanted: Component): Models {
    this.#stock ??= distinctModels(this.list);
    return modelsFor(wanted, this.#stock);
  }

  get #countedSets(): readonly Models[] {
    if (this.#counted) return this.#counted;
    const wanted = this.problem.units.flatMap(({ node }) => node.components ?? []);
    const choices = groupBy(wanted, componentMeasure).map(([first]) => this.#modelsFor(first));
    this.#counted = setsToCount(choices, this.budget);
    return this.#counted;
  }

  #left({ id }: Host, component: Component): number {
    return Math.max(0, component.count - this.problem.booked.amount(componentMeasure(component), id));
  }

  #ofModels(set: Models): Dimension {
    return this.#dimension(set, (host) =>
      sum((host.components ?? []).filter((one) => set.has(componentMeasure(one))).map((one) => this.#left(host, one))),
    );
  }

  #ofMeasure(measure: PoolMeasure): Dimension {
    return this.#dimension(measure, ({ id, capacity: { [measure]: limit = Infinity } }) =>
      Math.max(0, toBaseUnits(measure, limit) - toBaseUnits(measure, this.problem.booked.amount(measure, id))),
    );
  }

  #dimension(key: unknown, freeOn: (host: Host) => number): Dimension {
    let dimension = this.#dimensions.get(key);
    if (!dimension) {
      const initial = new Float64Array(this.list.map(freeOn));
      dimension = { initial, free: initial.slice() };
      this.#dimensions.set(key, dimension);
    }
    return dimension;
  }
}
