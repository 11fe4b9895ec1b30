import type { ControllerClaim } from '../../leasing/broker/provisioning.ts';
import type { Broker } from '../../leasing/broker.ts';
import { type Denial, isDenial } from '../../leasing/denial.ts';
import { elementsOf } from '../../leasing/scheduler/placement.ts';
import type { Slice } from '../../leasing/slice.ts';
import {
  type Assignment,
  type Claim,
  ClaimLostError,
  type ControlPlane,
  type Entry,
  type Poll,
  type Work,
} from '../../model/control-plane.ts';
import type { Reason } from '../../model/reason.ts';
import { assignmentOf } from './assignment.ts';
import { failNode, failShared, failuresIn, readNodeFailure } from './failures.ts';
import { needsController, readIntent, revisionOf } from './intent.ts';
import { stepProgress } from './progress.ts';
import { REACHED } from './records.ts';
import { nextRenewal } from './renewal.ts';
import { depart, isPresent, readRoster } from './roster.ts';
import { workFor } from './work.ts';

/** A claim lasts for as long as its holder is on the roster. */
const ENDLESS = 2 ** 50;
/** A node that keeps failing is not replaced for ever. */
const MAX_REPLACEMENTS = 3;

/** The service's side of what controllers ask. It checks nobody's rights. */
export class BrokerPlane implements ControlPlane {
  constructor(private readonly broker: Broker) {}

  poll(controller: string, ask: Poll, signal: AbortSignal): Promise<Work> {
    return workFor(this.broker, controller, ask, signal);
  }

  leave(controller: string): Promise<void> {
    return depart(this.broker, controller);
  }

  async claim(controller: string, id: string): Promise<Assignment | undefined> {
    const { broker } = this;
    const { provisioning } = broker;
    const found = await broker.get(id);
    if (!found || !needsController(found)) return undefined;
    const old = await this.#claimOn(id);
    if (old && old.holder !== controller) {
      if (isPresent(await readRoster(broker.journal.options.ledger), old.holder, broker.now())) return undefined;
      await provisioning.unclaim(id, old.fence);
    }
    const claim = await provisioning.claim(id, controller, ENDLESS);
    if (isDenial(claim)) return undefined;
    if (failuresIn(broker, found).length > 0) await provisioning.repair(id);
    return assignmentOf(broker, (await broker.get(id)) as Slice, { controller, slice: id, fence: claim.fence });
  }

  async record(claim: Claim, { put, remove }: Entry): Promise<void> {
    const steps: Record<string, unknown> = Object.fromEntries([
      ...remove.map((key) => [key, null]),
      ...put.map((record) => [record.task.key, record]),
    ]);
    // What is left in a failed domain does not count against a slice that is up elsewhere.
    const failed = new Set(this.broker.provisioning.failures().map(({ element }) => element));
    if (put.some(({ state, task }) => state !== 'tearing-down' || !failed.has(task.step.domain ?? '')))
      steps[REACHED] = null;
    const detail = JSON.stringify({ steps: put.map(stepProgress), down: remove });
    reasonsOf(claim, await this.broker.provisioning.record(claim.slice, claim.fence, steps, detail));
  }

  async settle(claim: Claim, revision: string, clean: boolean): Promise<void> {
    const { provisioning } = this.broker;
    // The ledger's own revision also counts events that ask nothing of a controller, so it may have to be read again.
    for (let isStale = clean; isStale; ) {
      const slice = await this.#sliceAt(claim, revision);
      const [reason] = slice ? reasonsOf(claim, await provisioning.settle(slice.id, claim.fence, slice.revision)) : [];
      isStale = reason?.code === 'stale-slice';
    }
    const detail = JSON.stringify({ steps: [], down: [] });
    reasonsOf(claim, await provisioning.record(claim.slice, claim.fence, { [REACHED]: revision }, detail));
  }

  async retag(claim: Claim, label: string, tag: number): Promise<readonly Reason[]> {
    return reasonsOf(claim, await this.broker.provisioning.retag(claim.slice, claim.fence, label, tag));
  }

  async report(claim: Claim, failed: readonly string[], message: string): Promise<boolean> {
    const { broker } = this;
    const slice = await this.#claimed(claim);
    const used = new Set(elementsOf(slice.plan));
    let isRepaired = false;
    for (const element of failed) {
      if (used.has(element)) {
        isRepaired = (await failShared(broker, element, message)).repaired.includes(slice.id) || isRepaired;
      } else if (slice.plan.nodes.some(({ id }) => id === element)) {
        if (((await readNodeFailure(broker, slice.id, element))?.times ?? 0) >= MAX_REPLACEMENTS) continue;
        await failNode(broker, slice, element, message);
        isRepaired = true;
      }
    }
    return isRepaired;
  }

  async fail(claim: Claim, revision: string, reason: Reason): Promise<void> {
    if (!(await this.#sliceAt(claim, revision))) return;
    reasonsOf(claim, await this.broker.provisioning.fail(claim.slice, claim.fence, reason));
  }

  async renew(claim: Claim): Promise<readonly Reason[]> {
    const renewal = nextRenewal(await this.#claimed(claim));
    // A repeated call finds the next renewal a whole term away. One that is a moment early is granted.
    if (!renewal || renewal.due - this.broker.now() > (renewal.end - renewal.due) / 10) return [];
    return reasonsOf(claim, await this.broker.renew(claim.slice, { end: renewal.end }));
  }

  #claimOn(slice: string): Promise<ControllerClaim | undefined> {
    return this.broker.journal.options.ledger.get('claim', slice);
  }

  async #claimed({ slice, fence }: Claim): Promise<Slice> {
    if ((await this.#claimOn(slice))?.fence !== fence) throw new ClaimLostError(slice);
    return (await this.broker.get(slice)) as Slice;
  }

  /** The slice, unless something else is desired of it by now. */
  async #sliceAt(claim: Claim, revision: string): Promise<Slice | undefined> {
    const slice = await this.#claimed(claim);
    const intent = await readIntent(this.broker.journal.options.ledger, slice.id);
    return revisionOf(slice, intent) === revision ? slice : undefined;
  }
}

function reasonsOf(claim: Claim, result: Slice | Denial): readonly Reason[] {
  if (!isDenial(result)) return [];
  if (result.outcome === 'not-found' || result.reasons[0]?.code === 'claim-lost') throw new ClaimLostError(claim.slice);
  return result.reasons;
}
