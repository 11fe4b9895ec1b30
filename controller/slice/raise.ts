import { isDeepStrictEqual } from 'node:util';
import type { StepRecord } from '../control-plane.ts';
import { HandlerError, type Outcome, type Task } from '../handlers/handler.ts';
import { backoff } from '../settings.ts';
import { pause } from '../waiting.ts';
import { asksTheSame, type Part } from './blueprint.ts';
import {
  issueLabels,
  LabelRefusedError,
  TagRefusedError,
  tokensHold,
  verifyConsumed,
  withIssuedLabels,
} from './label-flow.ts';
import { remove } from './lower.ts';
import type { Pass } from './pass.ts';

/** Brings one step to what its part asks for, from any recorded state. If it cannot, the slice is repaired or failed. */
export async function raise(pass: Pass, part: Part): Promise<boolean> {
  const { journal, outdated, around } = pass;
  const task = withIssuedLabels(pass, part.task);
  const record = journal.records.get(task.key);
  if (record?.state === 'up' && asksTheSame(record.task, task) && (await tokensHold(pass, record))) {
    if (!isDeepStrictEqual(record.after, part.after)) journal.set(task.key, { ...record, after: part.after });
    return true;
  }
  // The count outlives a controller, so that restarts cannot put off a rollback for ever.
  for (let failures = (record?.failures ?? 0) + 1; ; failures++) {
    try {
      return await around.turn(async () => !outdated.signal.aborted && attempt(pass, { ...part, task }));
    } catch (error) {
      if (!(error instanceof HandlerError)) throw error;
      const begun = journal.records.get(task.key);
      if (begun) journal.set(task.key, { ...begun, failures, error: error.message });
      const { permanent, failed } = error.details;
      pass.say('warn', `attempt ${failures} failed: ${error.message}`, task);
      // Once the plan has changed, this step may no longer be wanted, and must not bring the slice down.
      if ((await pass.blame(task, failed, error.message)) || outdated.signal.aborted) return false;
      if (permanent || failures >= around.settings.attempts) return giveUp(pass, task, error);
      await pause(backoff(around.settings, failures), outdated.signal);
    }
  }
}

async function attempt(pass: Pass, part: Part): Promise<true> {
  const { task, after } = part;
  await verifyConsumed(pass, task);
  const outcome = (await resume(pass, task)) ?? (await act(pass, part));
  try {
    const issued = await issueLabels(pass, task, outcome);
    pass.journal.set(task.key, { state: 'up', ...issued, after, output: outcome.output });
    const tags = [...issued.task.consumes, ...issued.task.produces].map(({ tag }) => tag);
    pass.say('info', tags.length > 0 ? `up, tag ${[...new Set(tags)].join(', ')}` : 'up', task);
    return true;
  } catch (error) {
    // The tag may be another slice's, so it must not stay in use.
    if (error instanceof TagRefusedError) await remove(pass, task.key, 'replaced');
    throw error;
  }
}

/** Sees to an action whose end was never recorded. If it had in fact ended, this is its outcome. */
async function resume(pass: Pass, task: Task): Promise<Outcome | undefined> {
  const record = pass.journal.records.get(task.key);
  if (!record || record.state === 'up') return undefined;
  if (record.state !== 'tearing-down' && asksTheSame(record.task, task, { anyOwnTag: true })) {
    const finding = await pass.call('probe', task);
    return finding.state === 'up' ? finding : undefined;
  }
  if (record.state !== 'modifying') await remove(pass, task.key, 'replaced');
  return undefined;
}

async function act(pass: Pass, { task, after }: Part): Promise<Outcome> {
  const record = pass.journal.records.get(task.key);
  const previous = record?.state === 'up' ? record.task : record?.previous;
  const intent: StepRecord = { ...record, state: previous ? 'modifying' : 'setting-up', task, previous, after };
  pass.journal.set(task.key, intent);
  await pass.journal.durable();
  pass.say('info', previous ? 'modifying' : 'setting up', task);
  return previous ? pass.call('modify', task, { previous }) : pass.call('setup', task);
}

async function giveUp(pass: Pass, { step }: Task, error: HandlerError): Promise<false> {
  await pass.fail({
    code: error instanceof LabelRefusedError ? 'label-refused' : 'provisioning-failed',
    message: `Step ${step.id} failed: ${error.message}`,
    element: step.element,
    domain: step.domain,
  });
  return false;
}
