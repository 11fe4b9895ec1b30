import { pause } from '../../controller/waiting.ts';
import type { Broker } from '../../leasing/broker.ts';
import type { SliceEvent } from '../../leasing/slice.ts';
import type { Poll, Work } from '../../model/control-plane.ts';
import { needsController } from './intent.ts';
import { attend } from './roster.ts';

const PAGE = 1000;
/** Events that report what a controller did, or ask nothing new of it. */
const QUIET: ReadonlySet<SliceEvent['event']> = new Set(['progress', 'teardown', 'retag', 'affect']);

/** A long poll, which is also the controller's heartbeat. */
export async function workFor(
  broker: Broker,
  controller: string,
  { seconds, after }: Poll,
  signal: AbortSignal,
): Promise<Work> {
  const { departures } = await attend(broker, controller, seconds * 1000);
  await broker.sync();
  const isNews = ({ event, slice }: SliceEvent): boolean => {
    const live = QUIET.has(event) ? undefined : broker.journal.view.schedule.get(slice);
    return live !== undefined && needsController(live);
  };
  // A cursor from the future is from another ledger, such as that of a server that kept its own in memory.
  const isKnown = after !== undefined && after.seq <= broker.version;
  const isLost = !isKnown || after.departures !== departures;
  const unclaimed = isLost ? [...broker.liveSlices()].filter(needsController).map(({ id }) => id) : [];
  let seq = isKnown ? after.seq : broker.version;
  const changed = new Set<string>();

  async function catchUp(): Promise<void> {
    for (let events: SliceEvent[] | undefined; !events || events.length === PAGE; ) {
      const seen = broker.version;
      // Only events that the view has taken in can be judged by it.
      events = (await broker.eventsAfter(seq, PAGE)).filter((event) => event.seq <= seen);
      for (const event of events) if (isNews(event)) changed.add(event.slice);
      seq = events.at(-1)?.seq ?? seq;
    }
  }

  const heard = new AbortController();
  const wake = (): void => heard.abort();
  const unsubscribe = broker.subscribe((event) => isNews(event) && wake());
  signal.addEventListener('abort', wake);
  try {
    await catchUp();
    if (!isLost && changed.size === 0 && !signal.aborted) await pause((seconds * 1000) / 3, heard.signal);
    if (!signal.aborted) await catchUp();
  } finally {
    unsubscribe();
    signal.removeEventListener('abort', wake);
  }
  return { cursor: { seq, departures }, changed: [...changed], unclaimed };
}
