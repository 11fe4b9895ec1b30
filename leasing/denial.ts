import type { Refusal } from '../model/plan.ts';
import type { Reason } from '../model/reason.ts';

/** The broker's no. `conflict` means that the slice or the ledger is in no state for what was asked. */
export interface Denial extends Omit<Refusal, 'outcome'> {
  readonly outcome: Refusal['outcome'] | 'not-found' | 'conflict';
}

export function deny(outcome: Denial['outcome'], reason: Reason): Denial {
  return { outcome, reasons: [reason], warnings: [] };
}

export function isDenial(result: unknown): result is Denial {
  return typeof result === 'object' && result !== null && 'outcome' in result && result.outcome !== 'embedded';
}
