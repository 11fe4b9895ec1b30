import type { Broker } from '../leasing/broker.ts';
import type { MaintenanceEffect, MaintenanceWindow } from '../leasing/records.ts';
import { END_OF_TIME } from '../leasing/scheduler/terms.ts';
import { type Caller, maySeeSlice, requireRole } from './caller.ts';
import { elementNamed } from './elements.ts';
import { ServiceError } from './errors.ts';
import { type Instant, millisecondsOf, windowOf } from './instants.ts';

export interface PlannedWork {
  /** A domain, switch, port or host, by any of its names. A wire is named by either of its ports. */
  readonly element: string;
  /** The default is now. */
  readonly start?: Instant;
  readonly end: Instant;
  /** What the owners of slices are told about it. */
  readonly message?: string;
}

/** A window, with those of the slices it concerns that the caller may see. */
export interface Window extends Omit<MaintenanceWindow, 'slices'> {
  readonly slices: readonly { readonly id: string; readonly effect: MaintenanceEffect }[];
}

/** Maintenance windows. Operators make them, and every caller may see them. */
export class Maintenance {
  constructor(private readonly broker: Broker) {}

  async add(caller: Caller, { element: name, start, end, message }: PlannedWork): Promise<Window> {
    requireRole(caller, 'operator');
    const { broker } = this;
    await broker.sync();
    const window = windowOf({ start, end: Math.min(millisecondsOf(end), END_OF_TIME) }, broker.now());
    const element = elementNamed(broker, name);
    return this.#seenBy(caller)(await broker.maintenance.add({ element, ...window, message }));
  }

  /** Those that are not over, by start. */
  async list(caller: Caller): Promise<Window[]> {
    await this.broker.sync();
    return this.broker.maintenance.list().map(this.#seenBy(caller));
  }

  async get(caller: Caller, id: string): Promise<Window> {
    const window = (await this.list(caller)).find((one) => one.id === id);
    if (!window) throw noSuchWindow(id);
    return window;
  }

  /** Calls a window off, or ends it early. Slices that have moved for it stay where they are. */
  async cancel(caller: Caller, id: string): Promise<Window> {
    requireRole(caller, 'operator');
    const window = await this.broker.maintenance.cancel(id);
    if (!window) throw noSuchWindow(id);
    return this.#seenBy(caller)(window);
  }

  #seenBy(caller: Caller): (window: MaintenanceWindow) => Window {
    const visible = new Set(
      [...this.broker.liveSlices()].flatMap(({ id, owner }) => (maySeeSlice(caller, owner) ? id : [])),
    );
    return ({ slices, ...window }) => ({
      ...window,
      slices: Object.entries(slices).flatMap(([id, effect]) => (visible.has(id) ? { id, effect } : [])),
    });
  }
}

const noSuchWindow = (id: string): ServiceError =>
  new ServiceError('not-found', `No maintenance window has the id ${id}.`);
