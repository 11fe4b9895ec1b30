import { setImmediate } from 'node:timers/promises';

/** A call needs several turns of the event loop, and waits about this long for each. */
const SLICE_MS = 2;

/** Call it between the steps of a long job. It lets other callers in, and throws once nobody wants the answer. */
export type Pause = () => Promise<void>;

export function pacing(signal?: AbortSignal): Pause {
  let until = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < until) return;
    await setImmediate();
    signal?.throwIfAborted();
    until = performance.now() + SLICE_MS;
  };
}
