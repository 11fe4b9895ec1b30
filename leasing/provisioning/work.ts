import { setTimeout } from 'node:timers/promises';
import type { Poll, Work } from '../../model/control-plane.ts';
import type { Journal } from '../broker/journal.ts';
import type { SliceEvent } from '../slice.ts';
import { needsController } from './intent.ts';
import { attend } from './roster.ts';

const PAGE = 1000;
/** Events that report what a controller did, or ask nothing new of it. */
const QUIET: ReadonlySet<SliceEvent['event']> = new Set(['progress', 'teardown', 'retag', 'stall', 'affect']);

/** A long poll, which is also the controller's heartbeat. */
export async function workFor(
  journal: Journal,
  controller: string,
  { seconds, after }: Poll,
  signal: AbortSignal,
): Promise<Work> {
  const { departures } = await attend(journal, controller, seconds * 1000);
  await journal.sync();
  const { view } = journal;
  const isNews = ({ event, slice }: SliceEvent): boolean => {
    const live = QUIET.has(event) ? undefined : view.schedule.get(slice);
    return live !== undefined && needsController(live);
  };
  // A cursor from the future is from another ledger, such as that of a server that kept its own in memory.
  const isKnown = after !== undefined && after.seq <= view.version;
  const isLost = !isKnown || after.departures !== departures;
  const unclaimed = isLost ? [...view.schedule.leases()].filter(needsController).map(({ id }) => id) : [];
  let seq = isKnown ? after.seq : view.version;
  const changed = new Set<string>();

  async function catchUp(): Promise<void> {
    for (let events: SliceEvent[] | undefined; !events || events.length === PAGE; ) {
      const seen = view.version;
      // Only events that the view has taken in can be judged by it.
      events = (await journal.reader.eventsAfter(seq, PAGE)).filter((event) => event.seq <= seen);
      for (const event of events) if (isNews(event)) changed.add(event.slice);
      seq = events.at(-1)?.seq ?? seq;
    }
  }

  const heard = new AbortController();
  const wake = (): void => heard.abort();
  const unsubscribe = journal.subscribe((event) => isNews(event) && wake());
  signal.addEventListener('abort', wake);
  try {
    await catchUp();
    if (!isLost && changed.size === 0 && !signal.aborted)
      await setTimeout((seconds * 1000) / 3, undefined, { signal: heard.signal }).catch(() => {});
    if (!signal.aborted) await catchUp();
  } finally {
    unsubscribe();
    signal.removeEventListener('abort', wake);
  }
  return { cursor: { seq, departures }, changed: [...changed], unclaimed };
}
