import {
  type Assignment,
  type Claim,
  ClaimLostError,
  type ControlPlane,
  type Entry,
  type PatchUse,
  type Poll,
  type Work,
} from '../../model/control-plane.ts';
import { elementsOf } from '../../model/paths.ts';
import type { Reason } from '../../model/reason.ts';
import { changeSlice, findSlice, wrongState } from '../broker/change-slice.ts';
import type { Draft } from '../broker/draft.ts';
import type { Journal } from '../broker/journal.ts';
import { type Denial, isDenial } from '../denial.ts';
import type { Reader } from '../ledger/reader.ts';
import type { ControllerClaim, Intent, PendingChange, Records, Roster } from '../records.ts';
import { clearResidue } from '../scheduler/release.ts';
import { withTag } from '../scheduler/retag.ts';
import { quickThenLong } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { assignmentOf } from './assignment.ts';
import { failNode, failShared, failuresIn, mend, readNodeFailure } from './failures.ts';
import { desiredOf, needsController, readIntent, revisionOf } from './intent.ts';
import { stepProgress } from './progress.ts';
import { renewIfDue } from './renewal.ts';
import { depart, isPresent, readRoster } from './roster.ts';
import { afterArrival, afterSetback } from './setbacks.ts';
import { REACHED, readPatchUse, readReached, setStep } from './steps.ts';
import { workFor } from './work.ts';

/** A node that keeps failing is not replaced for ever. */
const MAX_REPLACEMENTS = 3;

/** The broker's side of what controllers ask. A claim lasts for as long as its holder is on the roster. */
export class BrokerPlane implements ControlPlane {
  constructor(private readonly journal: Journal) {}

  poll(controller: string, ask: Poll, signal: AbortSignal): Promise<Work> {
    return workFor(this.journal, controller, ask, signal);
  }

  leave(controller: string): Promise<void> {
    return depart(this.journal, controller);
  }

  async claim(controller: string, id: string): Promise<Assignment | undefined> {
    const { journal } = this;
    const taken = await changeSlice(
      journal,
      id,
      (draft, slice, [old, roster, reached]: readonly [ControllerClaim | undefined, Roster, string | undefined]) => {
        const isOwn = old?.holder === controller;
        if (!needsController(slice) || (!isOwn && isPresent(roster, old?.holder, draft.scheduler.now)))
          return undefined;
        const fence = (old?.fence ?? 0) + (isOwn ? 0 : 1);
        if (!isOwn) draft.set('claim', id, { holder: controller, fence });
        // An earlier release kept only the revision that was reached.
        const wasUp = !slice.wasUp && slice.state === 'active' && reached !== undefined && reached !== 'down';
        return { fence, slice: markProvisioned(draft, wasUp ? afterArrival(draft, slice) : slice) };
      },
      async (reader) =>
        [await reader.get('claim', id), await readRoster(reader), await readReached(reader, id)] as const,
    );
    if (!taken || isDenial(taken)) return undefined;
    if (failuresIn(journal, taken.slice).length > 0) await mend(journal, { slices: [taken.slice] });
    const slice = (await findSlice(journal, journal.reader, id)) ?? taken.slice;
    return assignmentOf(journal, slice, { controller, slice: id, fence: taken.fence });
  }

  async record(claim: Claim, { put, remove }: Entry): Promise<void> {
    await this.#underClaim(claim, (draft, slice) => {
      for (const key of remove) setStep(draft, slice.id, key, undefined);
      for (const record of put) setStep(draft, slice.id, record.task.key, record);
      // What is left in a failed domain does not count against a slice that is up elsewhere.
      const { failed } = draft.scheduler.world;
      if (put.some(({ state, task }) => state !== 'tearing-down' || !failed.has(task.step.domain ?? '')))
        setStep(draft, slice.id, REACHED, undefined);
      announce(draft, slice, { put, remove });
      return markProvisioned(draft, slice);
    });
  }

  async settle(claim: Claim, revision: string, clean: boolean): Promise<void> {
    await this.#underClaim(claim, (draft, slice, intent) => {
      const isCurrent = revisionOf(slice, intent) === revision;
      const arrived =
        revision !== 'down' && slice.state === 'active' && (isCurrent || !slice.wasUp)
          ? afterArrival(draft, slice)
          : slice;
      const settled = clean && isCurrent ? clearResidue(draft.scheduler, arrived) : arrived;
      if (isCurrent && desiredOf(slice, intent) !== 'stopped') draft.set('changes', slice.id, undefined, slice.id);
      setStep(draft, slice.id, REACHED, revision);
      announce(draft, settled, { put: [], remove: [] });
      return settled;
    });
  }

  retag(claim: Claim, label: string, tag: number): Promise<readonly Reason[]> {
    return this.#underClaim(
      claim,
      ({ scheduler }, slice) => wrongState(slice, 'retag') ?? withTag(scheduler, slice, label, tag),
    );
  }

  async patches(claim: Claim, key: string, ids: readonly string[]): Promise<PatchUse> {
    await this.#underClaim(claim, (_draft, slice) => slice);
    return readPatchUse(this.journal.reader, key, ids);
  }

  async report(claim: Claim, failed: readonly string[], message: string): Promise<boolean> {
    const { journal } = this;
    await this.#underClaim(claim, (_draft, slice) => slice);
    const slice = (await findSlice(journal, journal.reader, claim.slice)) as Slice;
    const used = new Set(elementsOf(slice.plan));
    let isRepaired = false;
    for (const element of failed) {
      if (used.has(element)) {
        isRepaired = (await failShared(journal, element, message)).repaired.includes(slice.id) || isRepaired;
      } else if (slice.plan.nodes.some(({ id }) => id === element)) {
        if (((await readNodeFailure(journal.reader, slice.id, element))?.times ?? 0) >= MAX_REPLACEMENTS) continue;
        await failNode(journal, slice, element, message);
        isRepaired = true;
      }
    }
    return isRepaired;
  }

  async fail(claim: Claim, revision: string, reason: Reason): Promise<void> {
    await quickThenLong(this.journal.options.searcher, (search) =>
      this.#underClaim(
        claim,
        (draft, slice, intent, pending) =>
          slice.state === 'active' && revisionOf(slice, intent) === revision
            ? afterSetback(draft, slice, reason, pending, search)
            : slice,
        (reader) => reader.get('changes', claim.slice),
      ),
    );
  }

  renew(claim: Claim): Promise<readonly Reason[]> {
    return this.#underClaim(claim, renewIfDue);
  }

  /** Makes a write, unless another controller has taken the slice over. Gives the reasons, if it is denied. */
  async #underClaim(
    { slice: id, fence }: Claim,
    decide: (draft: Draft, slice: Slice, intent: Intent, pending: readonly PendingChange[]) => Slice | Denial,
    loadPending?: (reader: Reader) => Promise<readonly PendingChange[] | undefined>,
  ): Promise<readonly Reason[]> {
    const result = await changeSlice(
      this.journal,
      id,
      (
        draft,
        slice,
        [claim, intent, pending = []]: readonly [ControllerClaim | undefined, Intent, Records['changes'] | undefined],
      ) => (claim?.fence === fence ? decide(draft, slice, intent, pending) : undefined),
      async (reader) =>
        [await reader.get('claim', id), await readIntent(reader, id), await loadPending?.(reader)] as const,
    );
    if (!result || (isDenial(result) && result.outcome === 'not-found')) throw new ClaimLostError(id);
    return isDenial(result) ? result.reasons : [];
  }
}

function announce(draft: Draft, slice: Slice, { put, remove }: Entry): void {
  draft.emit(slice, 'progress', JSON.stringify({ steps: put.map(stepProgress), down: remove }));
}

function markProvisioned({ scheduler }: Draft, slice: Slice): Slice {
  return slice.state === 'active' && !slice.provisioned ? scheduler.store({ ...slice, provisioned: true }) : slice;
}
