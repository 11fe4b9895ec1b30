import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { type ControlPlane, type Cursor, RejectedError } from '../model/control-plane.ts';
import { describeError, type Notice } from './notice.ts';
import { backoff, DEFAULT_SETTINGS, type Settings } from './settings.ts';
import { Keeper } from './slice/keeper.ts';
import type { Surroundings } from './slice/pass.ts';
import { pause } from './waiting.ts';

export interface ControllerOptions extends Partial<Settings> {
  readonly handlers: Settings['handlers'];
  readonly plane: ControlPlane;
  readonly notify?: (notice: Notice) => void;
}

/** Calls under way get this long to end when the controller stops. */
const GRACE_SECONDS = 5;
/** A controller that starts before thousands of slices does not fetch them all at once. */
const CLAIMS_AT_ONCE = 8;

/**
 * Provisions every slice that has no other controller, until `stop` is aborted. What is up stays up for the next
 * controller. It outlasts any outage of the service, and throws only if the service rejects it.
 */
export async function runController(options: ControllerOptions, stop: AbortSignal): Promise<void> {
  const { plane, notify = () => {}, ...given } = options;
  const settings: Settings = { ...DEFAULT_SETTINGS, ...given };
  const around: Surroundings = { plane, settings, notify, turn: pLimit(settings.concurrency) };
  const name = randomUUID();
  const claiming = pLimit(CLAIMS_AT_ONCE);
  const keepers = new Map<string, { keeper: Keeper; done: Promise<unknown> }>();

  const keep = (slice: string): void => {
    if (keepers.has(slice)) return;
    const keeper = new Keeper(around, slice, () =>
      claiming(async () => (stop.aborted ? undefined : plane.claim(name, slice))),
    );
    keepers.set(slice, { keeper, done: keeper.run().finally(() => keepers.delete(slice)) });
  };
  const abandonAll = (): void => {
    for (const { keeper } of keepers.values()) keeper.abandon();
  };

  let lapse: NodeJS.Timeout | undefined;
  try {
    for (let after: Cursor | undefined, setbacks = 0; !stop.aborted; ) {
      try {
        const asked = performance.now();
        const work = await plane.poll(name, { seconds: settings.claimSeconds, after }, stop);
        clearTimeout(lapse);
        lapse = setTimeout(abandonAll, asked + settings.claimSeconds * 1000 - performance.now());
        if (after === undefined || setbacks > 0) notify({ level: 'info', message: 'waiting for slices' });
        [after, setbacks] = [work.cursor, 0];
        for (const slice of work.changed) keepers.get(slice)?.keeper.wake();
        for (const slice of [...work.changed, ...work.unclaimed]) keep(slice);
      } catch (error) {
        if (stop.aborted) break;
        if (error instanceof RejectedError) throw error;
        notify({ level: 'warn', message: describeError(error) });
        await pause(Math.min(backoff(settings, ++setbacks), (settings.claimSeconds * 1000) / 3), stop);
      }
    }
  } finally {
    for (const { keeper } of keepers.values()) keeper.stop();
    const grace = setTimeout(abandonAll, GRACE_SECONDS * 1000);
    await Promise.all([...keepers.values()].map(({ done }) => done));
    clearTimeout(grace);
    clearTimeout(lapse);
    // If the service cannot be told, the claims lapse by themselves.
    await plane.leave(name).catch(() => {});
  }
}
