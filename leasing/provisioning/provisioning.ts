import type { ControlPlane } from '../../model/control-plane.ts';
import { changeSlice } from '../broker/change-slice.ts';
import type { Journal } from '../broker/journal.ts';
import { type Denial, deny } from '../denial.ts';
import type { Failure, Intent, NodeFailure } from '../records.ts';
import { clearResidue } from '../scheduler/release.ts';
import type { Slice } from '../slice.ts';
import { isFinal } from '../states.ts';
import { clearFailure, failNode, failShared, listFailures, mend, type Repairs } from './failures.ts';
import { readIntent, withNodesAnew } from './intent.ts';
import { BrokerPlane } from './plane.ts';
import { type Progress, progressOf } from './progress.ts';
import { readRoster } from './roster.ts';

export const OPERATIONS = ['start', 'stop', 'restart'] as const;
export type Operation = (typeof OPERATIONS)[number];

/** What controllers have made of slices, and what is wanted of them. */
export class Provisioning {
  readonly plane: ControlPlane;

  constructor(private readonly journal: Journal) {
    this.plane = new BrokerPlane(journal);
  }

  progressOf(slice: Slice): Promise<Progress> {
    return progressOf(this.journal, slice);
  }

  intentOf(id: string): Promise<Intent> {
    return readIntent(this.journal.reader, id);
  }

  /** Whether any controller has ever worked for this ledger. */
  async hasControllers(): Promise<boolean> {
    const { present, departures } = await readRoster(this.journal.reader);
    return present.length + departures > 0;
  }

  /**
   * `stop` takes the nodes down and keeps the circuits and the booking. `restart` makes the nodes anew. `logins` replace
   * those that the nodes have.
   */
  operate(id: string, operation: Operation, logins?: Intent['logins']): Promise<Slice | Denial> {
    return changeSlice(
      this.journal,
      id,
      (draft, slice, intent: Intent) => {
        if (isFinal(slice.state)) {
          const message = `Cannot ${operation} a slice that is ${slice.state}.`;
          return deny('conflict', { code: 'wrong-state', message, element: slice.request.id });
        }
        const anew = operation === 'restart' ? slice.plan.nodes.map((node) => node.id) : [];
        const stopped = operation === 'stop';
        draft.set('intent', id, { ...withNodesAnew(intent, anew), stopped, logins: logins ?? intent.logins });
        draft.emit(slice, 'operate', operation);
        return slice;
      },
      (reader) => readIntent(reader, id),
    );
  }

  /** A released slice is torn down, or never set up, and keeps its booking. */
  setReleased(id: string, released: boolean): Promise<Slice | Denial> {
    return changeSlice(
      this.journal,
      id,
      (draft, slice, intent: Intent) => {
        if (isFinal(slice.state) || released === (intent.released ?? false)) return slice;
        draft.set('intent', id, { ...intent, released });
        draft.emit(slice, 'operate', released ? 'release' : 'provision');
        return slice;
      },
      (reader) => readIntent(reader, id),
    );
  }

  /** Frees what the slice has given up, when no controller will report it torn down. */
  abandon(id: string): Promise<Slice | Denial> {
    return changeSlice(this.journal, id, ({ scheduler }, slice) => clearResidue(scheduler, slice));
  }

  failures(): Promise<(Failure | NodeFailure)[]> {
    return listFailures(this.journal);
  }

  /** Marks a domain or port failed, or else a node of `slice`, and repairs whatever uses it. */
  markFailed(element: string, message: string, slice?: Slice): Promise<Repairs> {
    return slice ? failNode(this.journal, slice, element, message) : failShared(this.journal, element, message);
  }

  /** Tries again every repair that found no room. */
  mend(): Promise<Repairs> {
    return mend(this.journal);
  }

  /** Undefined if it is not marked failed. */
  clearFailed(element: string, slice?: string): Promise<Repairs | undefined> {
    return clearFailure(this.journal, element, slice);
  }
}
