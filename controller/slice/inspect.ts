import type { StepRecord } from '../../model/control-plane.ts';
import { HandlerError } from '../handlers/handler.ts';
import type { Pass } from './pass.ts';

/** Probes every step of a slice that is up, and tells whether all are well. Those that are not are recorded as broken. */
export async function inspect(pass: Pass): Promise<boolean> {
  const records = [...pass.journal.records.values()].filter(({ task }) => !pass.failed.has(task.step.domain ?? ''));
  const verdicts = await Promise.all(
    records.map((record) => pass.around.turn(async () => pass.outdated.signal.aborted || isWell(pass, record))),
  );
  await pass.journal.durable();
  return verdicts.every(Boolean);
}

async function isWell(pass: Pass, record: StepRecord): Promise<boolean> {
  const { task } = record;
  try {
    const { state, failed, labels } = await pass.call('probe', task);
    if (pass.outdated.signal.aborted) return true;
    if (await pass.blame(task, failed, `a probe of step ${task.step.id} found it broken`)) return false;
    const retagged = task.produces.some(({ label, tag }) => (labels?.[label]?.tag ?? tag) !== tag);
    // Where the cause is a failure that could not be routed around, doing the step again cannot help.
    if ((state === 'up' && !retagged) || failed?.length) return true;
    const error = retagged ? 'a probe found it on another tag' : `a probe found it ${state}`;
    pass.say('warn', error, task);
    pass.journal.set(task.key, { ...record, state: 'broken', error });
    return false;
  } catch (error) {
    if (!(error instanceof HandlerError)) throw error;
    // A provider's service may be away while its network is fine.
    pass.say('warn', `probe failed: ${error.message}`, task);
    return !(await pass.blame(task, error.details.failed, error.message));
  }
}
