import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';

const LONGEST_TIMER = 2 ** 31 - 1;

/** Sleeps, but no longer than until the signal is aborted, or than a timer can: 24 days. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await setTimeout(Math.min(milliseconds, LONGEST_TIMER), undefined, { signal }).catch(() => {});
}

/** Gathers the items that arrive in one turn, or while a batch is being served, into the next batch. */
export function batched<Item, Result>(serve: (items: Item[]) => Promise<Result>): (item: Item) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  let open: { items: Item[]; served: Promise<Result> } | undefined;
  return (item) => {
    if (!open) {
      const items: Item[] = [];
      const served = last.then(async () => {
        await new Promise(setImmediate);
        open = undefined;
        return serve(items);
      });
      last = served.catch(() => {});
      open = { items, served };
    }
    open.items.push(item);
    return open.served;
  };
}

/** Runs a job that is abandoned, even if it ignores its signal, when time is up or `abort` is aborted. */
export async function withTimeout<T>(
  seconds: number,
  abort: AbortSignal,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  abort.throwIfAborted();
  const own = new AbortController();
  const forward = (): void => own.abort(abort.reason);
  const timer = globalThis.setTimeout(() => own.abort(new Error(`no answer in ${seconds} s`)), seconds * 1000);
  abort.addEventListener('abort', forward);
  try {
    return await new Promise<T>((resolve, reject) => {
      own.signal.addEventListener('abort', () => reject(own.signal.reason));
      job(own.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    abort.removeEventListener('abort', forward);
  }
}

/** An AbortController that any number of steps may listen to. */
export function sharedAbort(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}
