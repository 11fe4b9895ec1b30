import { changeSlice } from '../../leasing/broker/change-slice.ts';
import type { Failure } from '../../leasing/broker/records.ts';
import type { Broker } from '../../leasing/broker.ts';
import { type Denial, deny, isDenial } from '../../leasing/denial.ts';
import { isFinal } from '../../leasing/states.ts';
import type { ControlPlane } from '../../model/control-plane.ts';
import { type Caller, requireRole } from '../caller.ts';
import { ServiceError } from '../errors.ts';
import type { Slices } from '../slices/slices.ts';
import { BrokerPlane } from './broker-plane.ts';
import {
  clearNode,
  failNode,
  failShared,
  failuresIn,
  nodeFailures,
  type Repairs,
  readNodeFailure,
  repairAll,
} from './failures.ts';
import { type Intent, readIntent, withNodesAnew } from './intent.ts';
import { type Progress, progressOf } from './progress.ts';

export const OPERATIONS = ['start', 'stop', 'restart'] as const;
export type Operation = (typeof OPERATIONS)[number];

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
    this.plane = new BrokerPlane(broker);
  }

  async progress(caller: Caller, id: string): Promise<Progress> {
    return progressOf(this.broker, await this.slices.get(caller, id));
  }

  /**
   * `stop` takes the nodes down and keeps the circuits and the booking. `restart` makes the nodes anew. `logins` replace
   * those that the nodes have.
   */
  async operate(
    caller: Caller,
    id: string,
    operation: Operation,
    logins?: Intent['logins'],
  ): Promise<Progress | Denial> {
    await this.slices.get(caller, id);
    const denial = await changeSlice(
      this.broker.journal,
      id,
      (draft, slice, intent: Intent) => {
        if (isFinal(slice.state)) {
          const message = `Cannot ${operation} a slice that is ${slice.state}.`;
          return deny('conflict', { code: 'wrong-state', message, element: slice.request.id });
        }
        const anew = operation === 'restart' ? slice.plan.nodes.map((node) => node.id) : [];
        draft.set('intent', id, {
          ...withNodesAnew(intent, anew),
          stopped: operation === 'stop',
          logins: logins ?? intent.logins,
        });
        return draft.emit(slice, { event: 'operate', at: draft.turn.now, detail: operation });
      },
      (reader) => readIntent(reader, id),
    );
    return isDenial(denial) ? denial : this.progress(caller, id);
  }

  /** An operator's word that what the slice has given up is gone, when no controller can tear it down. */
  async abandon(caller: Caller, id: string): Promise<Progress> {
    requireRole(caller, 'operator');
    await this.broker.provisioning.abandon(id);
    return this.progress(caller, id);
  }

  async failures(caller: Caller): Promise<(Failure & Culprit)[]> {
    requireRole(caller, 'operator');
    await this.broker.sync();
    return [...this.broker.provisioning.failures(), ...(await nodeFailures(this.broker))];
  }

  /** Marks something failed until it is cleared, and repairs the slices that use it. */
  async markFailed(
    caller: Caller,
    { element, slice: id }: Culprit,
    message = 'Marked by an operator.',
  ): Promise<Repairs> {
    requireRole(caller, 'operator');
    if (id === undefined) return failShared(this.broker, await this.#resolve(element), message);
    const slice = await this.slices.get(caller, id);
    if (slice.run && slice.plan.nodes.some((node) => node.id === element))
      return failNode(this.broker, slice, element, message);
    throw new ServiceError('not-found', `Slice ${id} holds no node ${element}.`);
  }

  /** Nothing moves back, but slices that had no way round other failures may have one now. */
  async clearFailed(caller: Caller, { element, slice }: Culprit): Promise<Repairs> {
    const { broker } = this;
    const marked = (await this.failures(caller)).map((failure) => failure.element);
    // An advertisement may have been withdrawn since, so the mark's own name always works.
    const id = slice !== undefined || marked.includes(element) ? element : await this.#resolve(element);
    if (slice === undefined ? !marked.includes(id) : !(await readNodeFailure(broker, slice, id))) {
      throw new ServiceError('not-found', `${element} is not marked failed.`);
    }
    await (slice === undefined ? broker.provisioning.clearFailed(id) : clearNode(broker, slice, id));
    return repairAll(
      broker,
      [...broker.liveSlices()].filter((live) => failuresIn(broker, live).length > 0),
    );
  }

  async #resolve(name: string): Promise<string> {
    await this.broker.sync();
    const substrate = this.broker.journal.options.substrate();
    const id = substrate.findPort(name)?.port.id ?? substrate.findDomain(name)?.id;
    if (id !== undefined) return id;
    throw new ServiceError('not-found', `No domain or port is advertised as ${name}. For a node, name its slice too.`);
  }
}
