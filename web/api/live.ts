import { useEffect, useRef, useState } from 'preact/hooks';
import { call, Problem } from './client.ts';
import type { EventView } from './types.ts';

const RETRY_MS = 2000;
const BATCH_MS = 150;

/** Undefined stands for any number of events that may have been missed. */
export type Change = (Pick<EventView, 'slice'> & Partial<EventView>) | undefined;

const listeners = new Set<(change: Change) => void>();

export function announce(change: Change): void {
  for (const listener of listeners) listener(change);
}

export type Connection = 'connecting' | 'live' | 'offline' | 'forbidden';

/** Keeps the page's one event stream open. A hidden tab gives it up, since a browser allows a server only six. */
export function useEventStream(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  useEffect(() => {
    let stop = new AbortController();
    const restart = (): void => {
      stop.abort();
      stop = new AbortController();
      if (!document.hidden) void follow(stop.signal, setConnection);
    };
    restart();
    document.addEventListener('visibilitychange', restart);
    return () => {
      document.removeEventListener('visibilitychange', restart);
      stop.abort();
    };
  }, []);
  return connection;
}

/** `EventSource` cannot send a bearer token, so the stream is read with `fetch`. */
async function follow(signal: AbortSignal, report: (connection: Connection) => void): Promise<void> {
  while (!signal.aborted) {
    try {
      const { body } = await call('v1/events', { signal });
      report('live');
      announce(undefined);
      if (body) await readEvents(body.pipeThrough(new TextDecoderStream()).getReader());
    } catch (error) {
      if (error instanceof Problem && error.outcome === 'forbidden') return report('forbidden');
    }
    if (!signal.aborted) report('offline');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function readEvents(reader: ReadableStreamDefaultReader<string>): Promise<void> {
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data: ')) announce(JSON.parse(line.slice('data: '.length)));
  }
}

/** Hands over changes in batches, one batch at a time, so that a busy server is not asked once for each event. */
export function useChanges(handle: (changes: readonly Change[]) => unknown): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    let waiting: Change[] = [];
    let isDraining = false;
    const listener = async (change: Change): Promise<void> => {
      waiting.push(change);
      if (isDraining) return;
      isDraining = true;
      while (waiting.length > 0) {
        await new Promise((resolve) => setTimeout(resolve, BATCH_MS));
        const batch = waiting;
        waiting = [];
        if (listeners.has(listener)) await latest.current(batch);
      }
      isDraining = false;
    };
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
}
