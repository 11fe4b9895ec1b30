import type { Broker } from '../../leasing/broker.ts';
import type { SliceEvent } from '../../leasing/slice.ts';

const PAGE = 500;

/**
 * Every event after `seq`, stored ones and then live ones, in order and each once. A slow reader is served from the
 * ledger, so nothing piles up for it. Without `seq` it starts from the first pull.
 */
export async function* followEvents(broker: Broker, signal: AbortSignal, seq?: number): AsyncGenerator<SliceEvent> {
  let last = seq;
  let isBehind = seq !== undefined;
  let wake = (): void => {};
  const unsubscribe = broker.subscribe((event) => {
    last ??= event.seq - 1;
    isBehind = true;
    wake();
  });
  signal.addEventListener('abort', () => wake());
  try {
    while (!signal.aborted) {
      if (!isBehind || last === undefined) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      isBehind = false;
      const events = await broker.eventsAfter(last, PAGE);
      isBehind ||= events.length === PAGE;
      last = events.at(-1)?.seq ?? last;
      yield* events;
    }
  } finally {
    unsubscribe();
  }
}
