import type { Reason } from '../model/reason.ts';
import type { Lease } from './lease.ts';
import type { LeaseEvent, LeaseState } from './states.ts';

/** A lease as the ledger keeps it. Plain JSON. */
export interface Slice extends Lease {
  /** What another system calls it. No two unfinished slices share one. */
  readonly name?: string;
  /** The request's graph as text, with every modification applied. `request` is read from it. */
  readonly document: string;
  readonly warnings: readonly Reason[];
  readonly createdAt: number;
  /** Rises with every event. */
  readonly revision: number;
  /** Why it failed, or what the advertisements no longer hold of it. */
  readonly reasons: readonly Reason[];
  /** A controller has had all of it up. From then on, no provider's fault ends it. */
  readonly wasUp?: true;
  /** Why a modification was undone, or why a controller cannot bring it to what is wanted. */
  readonly setback?: Reason;
}

/** What a list shows of a slice. It leaves out whatever grows with the request, which can be megabytes. */
export interface SliceOutline extends Omit<Slice, 'request' | 'plan' | 'document' | 'warnings' | 'claims' | 'residue'> {
  readonly request: Pick<Slice['request'], 'id' | 'term'>;
  readonly nodeCount: number;
  readonly linkCount: number;
}

export function outlineOf({ request, plan, document, warnings, claims, residue, ...rest }: Slice): SliceOutline {
  return {
    ...rest,
    request: { id: request.id, term: request.term },
    nodeCount: plan.nodes.length,
    linkCount: plan.links.length,
  };
}

/** One line of a slice's history. */
export interface SliceEvent {
  /** Rises through the whole ledger, in the order of commits. */
  readonly seq: number;
  readonly at: number;
  readonly slice: string;
  readonly owner: string;
  /** `progress`, `teardown` and `operate` concern a controller's work, and `maintenance` is a notice. None changes the state. */
  readonly event: 'book' | LeaseEvent | 'progress' | 'teardown' | 'operate' | 'maintenance';
  /** The state after the event. */
  readonly state: LeaseState;
  readonly detail?: string;
}
