import type { Reason } from '../../model/reason.ts';
import { type Denial, deny } from '../denial.ts';
import { elementsOf } from '../scheduler/placement.ts';
import { clearResidue, release } from '../scheduler/release.ts';
import { withTag } from '../scheduler/retag.ts';
import type { Slice } from '../slice.ts';
import { isFinal } from '../states.ts';
import { changeSlice, staleSlice, wrongState } from './change-slice.ts';
import type { Draft } from './draft.ts';
import { digestOf } from './idempotency.ts';
import type { Journal } from './journal.ts';
import { repair } from './modify.ts';
import type { Failure } from './records.ts';

/** One controller's right to act on a slice. The fence rises with each new holder, and shuts out the old. */
export interface ControllerClaim {
  readonly holder: string;
  readonly fence: number;
  readonly until: number;
}

export interface Progress {
  readonly claim?: ControllerClaim;
  /** Whatever JSON the controller recorded under each key. */
  readonly steps: Readonly<Record<string, unknown>>;
}

/** What the ledger keeps for controllers. */
export class Provisioning {
  constructor(private readonly journal: Journal) {}

  /** Takes the slice for `ttl` ms, or keeps it for that much longer. */
  claim(id: string, holder: string, ttl: number): Promise<ControllerClaim | Denial> {
    return this.#withClaim(id, (draft, slice, old) => {
      const { now } = draft.turn;
      if (old && old.holder !== holder && old.until > now) {
        return deny('conflict', { code: 'claimed', message: `${old.holder} is working on this slice.`, element: id });
      }
      const claim = { holder, fence: old?.holder === holder ? old.fence : (old?.fence ?? 0) + 1, until: now + ttl };
      draft.set('claim', id, claim);
      markProvisioned(draft, slice);
      return claim;
    });
  }

  unclaim(id: string, fence: number): Promise<Slice | Denial> {
    return this.#fenced(id, fence, (draft, slice, claim) => {
      draft.set('claim', id, { ...claim, until: 0 });
      return slice;
    });
  }

  async read(id: string): Promise<Progress> {
    const { ledger } = this.journal.options;
    const claim = await ledger.get<ControllerClaim>('claim', id);
    return { claim, steps: Object.fromEntries(await ledger.list<[string, unknown]>('step', { scope: id })) };
  }

  /** Merges the steps into those recorded; null deletes one. `detail` goes into the `progress` event. */
  record(id: string, fence: number, steps: Progress['steps'], detail?: string): Promise<Slice | Denial> {
    return this.#fenced(id, fence, (draft, slice) => {
      for (const [key, value] of Object.entries(steps)) {
        draft.set('step', digestOf(id, key), value === null ? undefined : [key, value], id);
      }
      if (Object.keys(steps).length > 0) {
        draft.emit(slice, { event: 'progress', at: draft.turn.now, detail });
      }
      return markProvisioned(draft, slice);
    });
  }

  /** Books the tag that a producer really gave, in place of the planned one. */
  retag(id: string, fence: number, label: string, tag: number): Promise<Slice | Denial> {
    return this.#fenced(
      id,
      fence,
      (draft, slice) => wrongState(slice, 'retag') ?? withTag(draft.turn, slice, label, tag),
    );
  }

  /** Says that what is set up matches that revision of the slice, so that what it has given up is free. */
  settle(id: string, fence: number, revision: number): Promise<Slice | Denial> {
    return this.#fenced(id, fence, ({ turn }, slice) =>
      slice.revision === revision ? clearResidue(turn, slice) : staleSlice(slice),
    );
  }

  /** An operator's word for the same, when no controller will give it. */
  abandon(id: string): Promise<Slice | Denial> {
    return changeSlice(this.journal, id, ({ turn }, slice) => clearResidue(turn, slice));
  }

  fail(id: string, fence: number, reason: Reason): Promise<Slice | Denial> {
    return this.#fenced(id, fence, ({ turn }, slice) => {
      if (isFinal(slice.state)) return slice;
      return (
        wrongState(slice, 'fail') ?? release(turn, { ...slice, reasons: [reason] }, 'fail', { detail: reason.message })
      );
    });
  }

  repair(id: string, failedNodes: readonly string[] = []): Promise<Slice | Denial> {
    return repair(this.journal, id, failedNodes);
  }

  markFailed(element: string, message: string): Promise<void> {
    return this.journal.write((draft) => {
      const since = draft.view.settings.failure.get(element)?.since ?? draft.turn.now;
      draft.setSetting('failure', element, { element, message, since });
    });
  }

  async clearFailed(element: string): Promise<void> {
    await this.journal.write((draft) => draft.setSetting('failure', element, undefined));
    await this.journal.stir();
  }

  failures(): Failure[] {
    return [...this.journal.view.settings.failure.values()];
  }

  /** The slices that hold, now or later, anything of a domain or port. */
  slicesUsing(element: string): Slice[] {
    return [...this.journal.view.schedule.leases()].filter(
      ({ run, plan }) => run && elementsOf(plan).includes(element),
    );
  }

  #withClaim<T>(id: string, decide: (draft: Draft, slice: Slice, claim?: ControllerClaim) => T): Promise<T | Denial> {
    return changeSlice(this.journal, id, decide, (reader) => reader.get<ControllerClaim>('claim', id));
  }

  #fenced(
    id: string,
    fence: number,
    decide: (draft: Draft, slice: Slice, claim: ControllerClaim) => Slice | Denial,
  ): Promise<Slice | Denial> {
    return this.#withClaim(id, (draft, slice, claim) =>
      claim?.fence === fence
        ? decide(draft, slice, claim)
        : deny('conflict', {
            code: 'claim-lost',
            message: 'Another controller has taken this slice over.',
            element: id,
          }),
    );
  }
}

function markProvisioned({ turn }: Draft, slice: Slice): Slice {
  return slice.state === 'active' && !slice.provisioned ? turn.store({ ...slice, provisioned: true }) : slice;
}
