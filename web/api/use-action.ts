import { useRef } from 'preact/hooks';
import type { Problem } from './client.ts';
import { announce, type Change } from './live.ts';
import { useTask } from './use-task.ts';

export interface Action {
  readonly problem?: Problem;
  readonly isBusy: boolean;
  /** Does nothing while the last call is still under way. */
  readonly perform: (work: () => Promise<unknown>) => void;
}

/** A call that changes something. The page is told of the `change` here, since the event stream may be down. */
export function useAction(change: Change, onDone?: () => void): Action {
  const { run, problem, isBusy } = useTask<void>();
  const isUnderWay = useRef(false);

  function perform(work: () => Promise<unknown>): void {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    void run(async () => {
      try {
        await work();
        onDone?.();
      } finally {
        isUnderWay.current = false;
        // A call that was never answered may still have taken effect.
        announce(change);
      }
    });
  }
  return { problem, isBusy, perform };
}
