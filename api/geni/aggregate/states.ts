import type { Progress, StepProgress } from '../../../leasing/provisioning/progress.ts';
import type { Slice } from '../../../leasing/slice.ts';

export type OperationalState =
  | 'geni_pending_allocation'
  | 'geni_notready'
  | 'geni_configuring'
  | 'geni_ready'
  | 'geni_ready_busy'
  | 'geni_stopping'
  | 'geni_failed';

export interface Facts {
  readonly slice: Pick<Slice, 'state'>;
  readonly progress: Pick<Progress, 'state' | 'desired' | 'controlled'>;
  /** False if no controller has ever worked on this ledger, which then does nothing but book. */
  readonly hasControllers: boolean;
}

/** Of one sliver, given its steps, or else of the whole slice. */
export function operationalState(
  { slice, progress: { state, desired }, hasControllers }: Facts,
  steps: readonly Pick<StepProgress, 'state'>[] = [],
): OperationalState {
  if (slice.state === 'failed') return 'geni_failed';
  if (state === 'tearing-down') return 'geni_stopping';
  if (desired === 'down') return 'geni_pending_allocation';
  // With nothing to set up, there is nothing to wait for, and a client that polls for `geni_ready` must not hang.
  if (state === desired || !hasControllers) return desired === 'up' ? 'geni_ready' : 'geni_notready';
  if (desired === 'stopped') return 'geni_pending_allocation';
  return steps.some((step) => step.state === 'modifying') ? 'geni_ready_busy' : 'geni_configuring';
}

/** What the state alone would leave a user wondering about. */
export function stateNote({ slice, progress, hasControllers }: Facts): string | undefined {
  if (slice.state === 'ticketed' || slice.state === 'failed') return undefined;
  if (slice.state !== 'active') return `The lease is ${slice.state}.`;
  if (!hasControllers) return 'This aggregate runs no controller: the slivers are booked, and nothing is set up.';
  return progress.controlled ? undefined : 'No controller is looking after the slice at the moment.';
}

/** Version 2 has fewer words, and none for a slice that is stopped. */
export const VERSION_2_STATES: Readonly<Record<OperationalState, string>> = {
  geni_pending_allocation: 'configuring',
  geni_notready: 'unknown',
  geni_configuring: 'configuring',
  geni_ready: 'ready',
  geni_ready_busy: 'ready',
  geni_stopping: 'unknown',
  geni_failed: 'failed',
};
