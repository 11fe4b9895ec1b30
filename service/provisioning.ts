import type { Broker } from '../leasing/broker.ts';
import { type Denial, isDenial } from '../leasing/denial.ts';
import type { Repairs } from '../leasing/provisioning/failures.ts';
import type { Progress } from '../leasing/provisioning/progress.ts';
import type { Operation } from '../leasing/provisioning/provisioning.ts';
import type { Failure } from '../leasing/records.ts';
import type { ControlPlane } from '../model/control-plane.ts';
import type { Login } from '../model/task.ts';
import { type Caller, requireRole } from './caller.ts';
import { elementNamed } from './elements.ts';
import { ServiceError } from './errors.ts';
import type { Slices } from './slices/slices.ts';

/** A domain or port by any of its names, or with `slice` a node by its IRI. */
export interface Culprit {
  readonly element: string;
  readonly slice?: string;
}

/** What controllers make of slices, as one caller may see and steer it. */
export class Provisioning {
  /** For a controller in this process. */
  readonly plane: ControlPlane;

  constructor(
    private readonly broker: Broker,
    private readonly slices: Slices,
  ) {
    this.plane = broker.provisioning.plane;
  }

  async progress(caller: Caller, id: string): Promise<Progress> {
    return this.broker.provisioning.progressOf(await this.slices.get(caller, id));
  }

  async operate(caller: Caller, id: string, action: Operation, logins?: readonly Login[]): Promise<Progress | Denial> {
    await this.slices.get(caller, id);
    const result = await this.broker.provisioning.operate(id, action, logins);
    return isDenial(result) ? result : this.progress(caller, id);
  }

  /** An operator's word that what the slice has given up is gone, when no controller can tear it down. */
  async abandon(caller: Caller, id: string): Promise<Progress> {
    requireRole(caller, 'operator');
    await this.broker.provisioning.abandon(id);
    return this.progress(caller, id);
  }

  async failures(caller: Caller): Promise<(Failure & Culprit)[]> {
    requireRole(caller, 'operator');
    return this.broker.provisioning.failures();
  }

  /** Marks something failed until it is cleared, and repairs the slices that use it. */
  async markFailed(
    caller: Caller,
    { element, slice: id }: Culprit,
    message = 'Marked by an operator.',
  ): Promise<Repairs> {
    requireRole(caller, 'operator');
    const { provisioning } = this.broker;
    if (id === undefined) return provisioning.markFailed(await this.#resolve(element), message);
    const slice = await this.slices.get(caller, id);
    if (slice.run && slice.plan.nodes.some((node) => node.id === element))
      return provisioning.markFailed(element, message, slice);
    throw new ServiceError('not-found', `Slice ${id} holds no node ${element}.`);
  }

  async clearFailed(caller: Caller, { element, slice }: Culprit): Promise<Repairs> {
    const isMarked = (await this.failures(caller)).some((failure) => failure.element === element);
    // An advertisement may have been withdrawn since, so the mark's own name always works.
    const id = slice !== undefined || isMarked ? element : await this.#resolve(element);
    const repairs = await this.broker.provisioning.clearFailed(id, slice);
    if (!repairs) throw new ServiceError('not-found', `${element} is not marked failed.`);
    return repairs;
  }

  async #resolve(name: string): Promise<string> {
    await this.broker.sync();
    return elementNamed(this.broker, name, ' For a node, name its slice too.');
  }
}
