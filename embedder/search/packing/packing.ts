import type { PlacedNode } from '../../../model/plan.ts';
import type { RequestNode } from '../../../model/request.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import type { Placement, Problem, Tenant } from '../problem.ts';
import { bestHostsFor, occupy, slotsIn, slotsOn, wasteOn } from './demand.ts';
import { Hosts } from './hosts.ts';
import { repack } from './repack.ts';

/** What one member gets inside its pool. */
export type Hosting = Pick<PlacedNode, 'host' | 'components'>;

/** What the hosts offer a tenant while everyone else stays put. */
interface Vacancy {
  readonly slots: number;
  /** The least wasteful host with room, and its waste. */
  readonly host: number;
  readonly waste: number;
}

/**
 * The request's members on the hosts of one pool. No route depends on a host, so the search chooses only pools, and
 * asks this whether the members fit. What it holds is always a valid arrangement. A new member takes the best host that
 * has room; if none has, the others may be rearranged.
 */
export class Packing {
  readonly #hosts: Hosts;
  readonly #placements: Placement[] = [];
  /** The host of each of a tenant's copies, in the order in which they came. */
  readonly #lodged = new Map<Tenant, number[]>();
  /** By the index of each tenant. It is forgotten at each change. */
  #vacancies: Vacancy[] = [];

  constructor(
    private readonly pool: IndexedPool,
    problem: Problem,
    private readonly budget: Budget,
  ) {
    this.#hosts = new Hosts([pool], problem, budget);
  }

  /** How many more members fit while everyone else stays put. */
  slots(tenant: Tenant): number {
    return this.#inMembers(tenant, this.#vacancy(tenant).slots);
  }

  /** No more members than this fit, however the others are rearranged. */
  mostSlots(tenant: Tenant): number {
    const demand = this.#hosts.demandOf(tenant);
    this.budget.spend(demand.hosts.length >> 2);
    return this.#inMembers(tenant, slotsIn(demand, 'initial') - this.#hostsOf(tenant).length);
  }

  waste(tenant: Tenant): number {
    return this.#isSettled(tenant) ? 0 : this.#vacancy(tenant).waste;
  }

  /** Rearranges the members, if need be, so that `count` more fit. Undefined if `steps` were too few to tell. */
  makeRoom(tenant: Tenant, count: number, steps: number): boolean | undefined {
    if (this.slots(tenant) >= count) return true;
    if (this.mostSlots(tenant) < count) return false;
    const added = tenant.together ? 1 : count;
    const tenants = [...new Set([...this.#lodged.keys(), tenant])];
    const batches = tenants.map((one) => ({
      demand: this.#hosts.demandOf(one),
      count: this.#hostsOf(one).length + (one === tenant ? added : 0),
      lodged: this.#hostsOf(one),
    }));
    const arrangement = repack(batches, steps, this.budget);
    if (!Array.isArray(arrangement)) return arrangement && false;
    for (const [at, one] of tenants.entries()) {
      const lodged = this.#hostsOf(one).length;
      this.#evict(one, lodged);
      for (const host of arrangement[at]!.slice(0, lodged)) this.#lodge(one, host, 1);
    }
    return true;
  }

  /** There must be `slots` enough. */
  add(placement: Placement): void {
    const tenant = placement.unit.tenant!;
    let left = this.#isSettled(tenant) ? 0 : tenant.together ? 1 : placement.count;
    const demand = this.#hosts.demandOf(tenant);
    for (const host of left > 1 ? bestHostsFor(demand) : left === 1 ? [this.#vacancy(tenant).host] : []) {
      const count = Math.min(left, slotsOn(demand, host));
      this.#lodge(tenant, host, count);
      left -= count;
    }
    this.#placements.push(placement);
  }

  /** Undoes the latest `add`. */
  remove(): void {
    const { unit, count } = this.#placements.pop()!;
    const tenant = unit.tenant!;
    if (!tenant.together) this.#evict(tenant, count);
    else if (!this.#placements.some((other) => other.unit.tenant === tenant)) this.#evict(tenant, 1);
  }

  /** What each member of each placement gets, once all are made. */
  *hostings(): Generator<[Placement, Hosting[]]> {
    const unassigned = new Map([...this.#lodged].map(([tenant, hosts]) => [tenant, hosts.values()]));
    const storerooms: ReturnType<Hosts['storeroomOf']>[] = [];
    const hostingOf = (node: RequestNode, at: number): Hosting => {
      const host = this.#hosts.list[at]!;
      const isListed = this.pool.advertised.hosts !== undefined;
      // Whoever has a whole machine has all that is in it.
      let components = isListed && node.kind === 'bare-metal' ? host.components : undefined;
      if (node.components && !components) {
        storerooms[at] ??= this.#hosts.storeroomOf(at);
        components = storerooms[at](node);
      }
      return { ...(isListed && { host: host.id }), ...(components && { components }) };
    };
    for (const placement of this.#placements) {
      const { node, tenant } = placement.unit;
      const next = (): number =>
        tenant!.together ? this.#hostsOf(tenant!)[0]! : unassigned.get(tenant!)!.next().value!;
      yield [placement, Array.from({ length: placement.count }, () => hostingOf(node, next()))];
    }
  }

  #hostsOf(tenant: Tenant): readonly number[] {
    return this.#lodged.get(tenant) ?? [];
  }

  /** Whether it is a set that has its host already, with room for all its members. */
  #isSettled(tenant: Tenant): boolean {
    return tenant.together !== undefined && this.#lodged.has(tenant);
  }

  #inMembers(tenant: Tenant, slots: number): number {
    return tenant.together && (slots > 0 || this.#isSettled(tenant)) ? Number.POSITIVE_INFINITY : slots;
  }

  #vacancy(tenant: Tenant): Vacancy {
    const known = this.#vacancies[tenant.index];
    if (known) return known;
    const demand = this.#hosts.demandOf(tenant);
    this.budget.spend(demand.hosts.length >> 2);
    const vacancy = { slots: 0, host: -1, waste: Number.POSITIVE_INFINITY };
    for (const host of demand.hosts) {
      const slots = slotsOn(demand, host);
      if (slots === 0) continue;
      vacancy.slots += slots;
      const waste = wasteOn(demand, host);
      if (waste >= vacancy.waste) continue;
      vacancy.host = host;
      vacancy.waste = waste;
    }
    this.#vacancies[tenant.index] = vacancy;
    return vacancy;
  }

  #lodge(tenant: Tenant, host: number, count: number): void {
    const hosts = this.#lodged.get(tenant) ?? [];
    for (let copy = 0; copy < count; copy++) hosts.push(host);
    this.#lodged.set(tenant, hosts);
    occupy(this.#hosts.demandOf(tenant), host, count);
    this.#vacancies = [];
  }

  #evict(tenant: Tenant, count: number): void {
    const hosts = this.#lodged.get(tenant) ?? [];
    for (const host of hosts.splice(hosts.length - count)) occupy(this.#hosts.demandOf(tenant), host, -1);
    if (hosts.length === 0) this.#lodged.delete(tenant);
    this.#vacancies = [];
  }
}
