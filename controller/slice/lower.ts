import type { StepRecord } from '../../model/control-plane.ts';
import { HandlerError } from '../handlers/handler.ts';
import { backoff } from '../settings.ts';
import { pause } from '../waiting.ts';
import type { Pass } from './pass.ts';
import { withoutSharedPatches } from './shared-patches.ts';

/** Tears one step down. If it cannot, the record stays, and a later pass tries again: nothing is ever forgotten. */
export async function lower(pass: Pass, key: string, cause: string, attempts: number): Promise<boolean> {
  const { journal, outdated, around } = pass;
  for (let failures = 1; ; failures++) {
    try {
      await around.turn(async () => outdated.signal.aborted || remove(pass, key, cause));
      return !journal.records.has(key);
    } catch (error) {
      if (!(error instanceof HandlerError)) throw error;
      const record = journal.records.get(key) as StepRecord;
      journal.set(key, { ...record, error: error.message });
      pass.say('warn', `teardown failed: ${error.message}`, record.task);
      if (failures >= attempts) return false;
      await pause(backoff(around.settings, failures), outdated.signal);
    }
  }
}

export async function remove(pass: Pass, key: string, cause: string): Promise<void> {
  const record = pass.journal.records.get(key) as StepRecord;
  const { task } = record;
  if (record.state !== 'tearing-down' || !(await isGone(pass, record))) {
    // An error of the set-up would read as one of the teardown.
    const error = record.state === 'tearing-down' ? record.error : undefined;
    pass.journal.set(key, { ...record, state: 'tearing-down', error });
    await pass.journal.durable();
    pass.say('info', 'tearing down', task);
    await pass.call('teardown', await withoutSharedPatches(pass, task), { cause });
  }
  pass.journal.set(key, undefined);
  pass.say('info', 'down', task);
}

/** A probe that fails must not stand in the way of a teardown that would work. */
async function isGone(pass: Pass, { task }: StepRecord): Promise<boolean> {
  const finding = await pass.call('probe', task).catch(() => undefined);
  return finding?.state === 'down';
}
