import { fits } from './amounts.ts';
import { compareText, groupBy, sum } from './collections.ts';
import {
  type Component,
  type Hardware,
  type Host,
  measuresOf,
  POOL_MEASURES,
  type Pool,
  type PoolMeasure,
  type Resources,
} from './domain.ts';
import type { RequestNode } from './request.ts';

/** Kinds, models and hardware types are compared without regard to case. */
const fold = (name: string): string => name.toLowerCase();

const isAmong = (name: string, names: readonly (string | undefined)[]): boolean =>
  names.some((other) => other !== undefined && fold(other) === fold(name));

export const hasHardwareType = ({ hardwareTypes = [] }: Hardware, type: string): boolean =>
  isAmong(type, hardwareTypes);

/** Whether the host is of the node's hardware type and, if it is lent whole, large enough. */
export function suits(host: Host, pool: Pool, { kind, hardwareType, size }: RequestNode): boolean {
  if (hardwareType !== undefined && !hasHardwareType(host, hardwareType)) return false;
  const has = (measure: PoolMeasure): number => host.unit?.[measure] ?? pool.unit?.[measure] ?? Infinity;
  return (
    kind !== 'bare-metal' || measuresOf(size).every((measure) => fits(measure, size?.[measure] ?? 0, has(measure)))
  );
}

/** Whether an advertised component is what a request asks for. Counts are not compared. */
export function serves({ kind, model, countsAs = [] }: Component, wanted: Component): boolean {
  const isModel = wanted.model === undefined || isAmong(wanted.model, [model, ...countsAs]);
  return isModel && isAmong(wanted.kind, [kind, ...countsAs]);
}

/** The measure in which the components of one kind, or of one model of it, are counted. */
export function componentMeasure({ kind, model }: Pick<Component, 'kind' | 'model'>): PoolMeasure {
  return `component:${fold(model === undefined ? kind : `${kind}/${model}`)}`;
}

/** Every kind and model that a component answers to. */
export const namesOf = ({ kind, model, countsAs = [] }: Component): string[] => [kind, model ?? [], countsAs].flat();

export const byModel = (a: Component, b: Component): number => compareText(componentMeasure(a), componentMeasure(b));

/** The components in order, with those of one kind and model added up. */
export const addedUp = (components: readonly Component[]): Component[] =>
  groupBy(components, componentMeasure)
    .map((same) => ({ ...same[0], count: sum(same.map(({ count }) => count)) }))
    .sort(byModel);

export const isComponentMeasure = (measure: string): boolean => measure.startsWith('component:');

/** Such as `GPU` or `GPU (A100)`. */
export const componentName = ({ kind, model }: Component): string => (model ? `${kind} (${model})` : kind);

/** Every limit of a host or a pool, its components included. */
export function limitsOf({ capacity, components = [] }: Host | Pool): Resources {
  return { ...capacity, ...Object.fromEntries(components.map((one) => [componentMeasure(one), one.count])) };
}

/** The pools and their hosts: everything that nodes are charged to. */
export const holdersIn = (pools: readonly Pool[]): (Host | Pool)[] =>
  pools.flatMap((pool) => [pool, ...(pool.hosts ?? [])]);

/** Every measure that may be booked on a host or a pool. */
export const measuresAt = ({ components = [] }: Hardware): PoolMeasure[] => [
  ...POOL_MEASURES,
  ...components.map(componentMeasure),
];

/** The pool with each limit changed, those of its hosts and components too. */
export function mapLimits(pool: Pool, change: (amount: number, measure: PoolMeasure, on: string) => number): Pool {
  const changed = <T extends Host | Pool>(holder: T): T => {
    const { id, capacity, components } = holder;
    const limits = measuresOf(capacity).map((measure) => [measure, change(capacity[measure] ?? 0, measure, id)]);
    const counted = components?.map((one) => ({ ...one, count: change(one.count, componentMeasure(one), id) }));
    return { ...holder, capacity: Object.fromEntries(limits), ...(counted && { components: counted }) };
  };
  return { ...changed(pool), ...(pool.hosts && { hosts: pool.hosts.map(changed) }) };
}

/** Whether placing a node in the pool takes more than comparing sums. */
export const statesHardware = ({ hosts, hardwareTypes, components }: Pool): boolean =>
  (hosts ?? hardwareTypes ?? components) !== undefined;

/** A pool that lists no hosts stands in as its own one host, which has the pool's components and no limit of size. */
export function hostsOf({ id, hosts, hardwareTypes, components }: Pool): readonly Host[] {
  return hosts ?? [{ id, capacity: {}, hardwareTypes, components }];
}
