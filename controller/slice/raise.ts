import { isDeepStrictEqual } from 'node:util';
import type { StepRecord } from '../../model/control-plane.ts';
import type { Outcome, Task } from '../../model/task.ts';
import { HandlerError } from '../handlers/handler.ts';
import { backoff } from '../settings.ts';
import { pause } from '../waiting.ts';
import { asksTheSame, type DesiredStep, onlyRenews } from './blueprint.ts';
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
import { awaitRemovals, withoutSharedPatches } from './shared-patches.ts';

/** How often a busy step is probed: soon at first, and then ever more seldom. */
const BUSY_MILLISECONDS = { first: 100, longest: 5000 };

/** Brings one step to what its part asks for, from any recorded state. If it cannot, the service is told. */
export async function raise(pass: Pass, part: DesiredStep): Promise<boolean> {
  const { journal, outdated, around } = pass;
  const task = withLogin(pass, withIssuedLabels(pass, part.task), part.after);
  const record = journal.records.get(task.key);
  if (record?.state === 'up' && asksTheSame(record.task, task) && (await tokensHold(pass, record))) {
    if (!isDeepStrictEqual(record.after, part.after)) journal.set(task.key, { ...record, after: part.after });
    return true;
  }
  // The count outlives a controller, so that restarts cannot put off a rollback for ever.
  const isRetry = record && asksTheSame(record.task, { ...task, term: record.task.term }, { anyOwnTag: true });
  const isRenewal = onlyRenews(record, task);
  const earlier = isRetry ? (record.failures ?? 0) : 0;
  for (let failures = earlier + 1; ; failures++) {
    try {
      for (let wait = BUSY_MILLISECONDS.first; !outdated.signal.aborted; wait *= 1.5) {
        if (await around.turn(async () => !outdated.signal.aborted && attempt(pass, { ...part, task }))) return true;
        failures = 1;
        await pause(Math.min(wait, BUSY_MILLISECONDS.longest), outdated.signal);
      }
      return false;
    } catch (error) {
      if (!(error instanceof HandlerError)) throw error;
      const begun = journal.records.get(task.key);
      if (begun) journal.set(task.key, { ...begun, failures, error: error.message });
      const { permanent, failed, awaitRepair } = error.details;
      pass.say('warn', `attempt ${failures} failed: ${error.message}`, task);
      // Once the plan has changed, this step may no longer be wanted, and must not bring the slice down.
      if ((await pass.blame(task, failed, error.message)) || outdated.signal.aborted) return false;
      // A step that only waits for a new term is still up, so it is never given up, and holds back no other.
      if (isRenewal && journal.records.has(task.key)) {
        pass.isBehind = true;
        return true;
      }
      // The same goes for a renewal of work that is under way, except that other steps must wait for it.
      const isPatient = awaitRepair || (begun?.busy && begun.state === 'modifying' && isRetry);
      if (permanent || (failures >= around.settings.attempts && !isPatient)) return giveUp(pass, task, error);
      await pause(backoff(around.settings, failures), outdated.signal);
      // Each new pass begins by looking for a repair.
      if (awaitRepair) outdated.abort();
    }
  }
}

/** A step on a node is told where the node's own handler said that it answers SSH. */
function withLogin({ journal }: Pass, task: Task, after: readonly string[]): Task {
  if (task.step.kind === 'node' || !task.node) return task;
  const ssh = after
    .map((key) => journal.records.get(key))
    .find((record) => record?.task.step.kind === 'node' && record.task.step.element === task.step.element)?.output?.ssh;
  return typeof ssh === 'string' ? { ...task, ssh } : task;
}

/** False while the step is busy. It then holds no turn, so that a long process keeps nothing else waiting. */
async function attempt(pass: Pass, part: DesiredStep): Promise<boolean> {
  const { task, after } = part;
  await verifyConsumed(pass, task);
  const outcome = (await resume(pass, task)) ?? (await act(pass, part));
  if (outcome.busy) {
    const record = pass.journal.records.get(task.key);
    if (
      !record?.busy ||
      record.error ||
      !isDeepStrictEqual([record.output, record.state], [outcome.output, 'setting-up'])
    )
      pass.journal.set(task.key, { state: 'setting-up', busy: true, task, after, output: outcome.output });
    return false;
  }
  try {
    const issued = await issueLabels(pass, task, outcome);
    pass.journal.set(task.key, { state: 'up', ...issued, after, output: outcome.output });
    const tags = [...issued.task.consumes, ...issued.task.produces].map(({ tag }) => tag);
    pass.say('info', tags.length > 0 ? `up, tag ${[...new Set(tags)].join(', ')}` : 'up', task);
    return true;
  } catch (error) {
    // The tag may be another slice's, so it must not stay in use.
    if (error instanceof TagRefusedError) {
      await remove(pass, task.key, 'replaced');
      // The record is where the slice's owner reads why the step is being tried again.
      pass.journal.set(task.key, { state: 'broken', task, after });
    }
    throw error;
  }
}

/** Sees to an action whose end was never recorded. If it had in fact ended, this is its outcome. */
async function resume(pass: Pass, task: Task): Promise<Outcome | undefined> {
  const record = pass.journal.records.get(task.key);
  if (!record || record.state === 'up') return undefined;
  if (record.state !== 'tearing-down' && asksTheSame(record.task, task, { anyOwnTag: true })) {
    const finding = await pass.call('probe', task);
    return finding.state === 'up' || finding.busy ? finding : undefined;
  }
  // Work that goes on is modified in place, as when the slice is renewed.
  const isUnderWay = record.state === 'modifying' || (record.state === 'setting-up' && record.busy);
  if (!isUnderWay) await remove(pass, task.key, 'replaced');
  return undefined;
}

async function act(pass: Pass, { task, after }: DesiredStep): Promise<Outcome> {
  const record = pass.journal.records.get(task.key);
  const previous = record?.state === 'up' || record?.busy ? record.task : record?.previous;
  const intent: StepRecord = { ...record, state: previous ? 'modifying' : 'setting-up', task, previous, after };
  pass.journal.set(task.key, intent);
  await pass.journal.durable();
  pass.say('info', previous ? 'modifying' : 'setting up', task);
  await awaitRemovals(pass, task);
  if (!previous) return pass.call('setup', task);
  return pass.call('modify', task, { previous: await withoutSharedPatches(pass, previous, task) });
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
