import { describeError } from '../notice.ts';
import { backoff } from '../settings.ts';
import { pause } from '../waiting.ts';
import type { Pass } from './pass.ts';

/** Asks for the renewal that the request wants, until it is granted. The new term then outdates the pass. */
export async function renewWhenDue(pass: Pass, ended: AbortSignal): Promise<void> {
  const { claim, renewIn } = pass.assignment;
  if (renewIn === undefined) return;
  const due = Date.now() + renewIn;
  while (Date.now() < due && !ended.aborted) await pause(due - Date.now(), ended);
  for (let refusals = 1; !ended.aborted; refusals++) {
    const why = await pass.around.plane.renew(claim).then(([reason]) => reason?.message, describeError);
    if (why === undefined) return;
    pass.say('warn', `the lease was not renewed: ${why}`);
    await pause(backoff(pass.around.settings, refusals), ended);
  }
}
