import type { StepRecord } from '../../model/control-plane.ts';
import { hasTag, NO_TAGS, parseTags } from '../../model/tags.ts';
import type { IssuedLabel, Label, Outcome, Task } from '../../model/task.ts';
import { HandlerError } from '../handlers/handler.ts';
import { checkLabel, signLabel } from '../labels/tokens.ts';
import type { Pass } from './pass.ts';

export class LabelRefusedError extends HandlerError {
  constructor(label: Label, why: string) {
    super(`the label of tag ${label.tag} is refused: ${why}`, { permanent: true });
  }
}

/** The task with the tags and tokens that its producers, which are up, have issued. */
export function withIssuedLabels({ blueprint, journal }: Pass, task: Task): Task {
  const consumes = task.consumes.map((label) => {
    const producer = blueprint.producers.get(label.label);
    return { ...label, ...journal.records.get(producer?.key ?? '')?.labels?.[label.label] };
  });
  return { ...task, consumes };
}

export async function verifyConsumed(pass: Pass, task: Task): Promise<void> {
  for (const label of task.consumes) {
    const why = await doubt(pass, task, label, label.token);
    if (why) throw new LabelRefusedError(label, why);
  }
}

/** False once a key has been replaced or a stored token altered: the producer is then asked again. */
export async function tokensHold(pass: Pass, { task, labels }: StepRecord): Promise<boolean> {
  for (const label of task.produces) if (await doubt(pass, task, label, labels?.[label.label]?.token)) return false;
  return true;
}

async function doubt(pass: Pass, task: Task, label: Label, token: string | undefined): Promise<string | undefined> {
  const id = pass.blueprint.producers.get(label.label)?.step.domain;
  if (id === undefined) return undefined;
  const labelKeys = pass.domains.get(id)?.labelKeys ?? [];
  if (labelKeys.length === 0 && !pass.around.settings.requireSignatures) return undefined;
  return checkLabel(task, label, token, { id, labelKeys });
}

export class TagRefusedError extends HandlerError {}

/**
 * Books the tags that a producer really chose, and signs those that it has not. `booked` is the task as the plan has
 * it. The task that is returned has the real tags.
 */
export async function issueLabels(
  pass: Pass,
  booked: Task,
  outcome: Outcome,
): Promise<Pick<StepRecord, 'task' | 'labels'>> {
  const { plane, settings } = pass.around;
  const domain = booked.step.domain ?? '';
  const key = settings.keys.get(domain) ?? settings.keys.get(pass.domains.get(domain)?.name ?? '');
  const issued = new Map<string, IssuedLabel>();
  for (const label of booked.produces) {
    const { tag, token } = outcome.labels?.[label.label] ?? { tag: label.tag };
    if (tag !== (pass.rebooked.get(label.label) ?? label.tag)) {
      if (!hasTag(parseTags(label.allowed) ?? NO_TAGS, tag)) {
        throw new TagRefusedError(`it chose tag ${tag}, which is not among ${label.allowed}`);
      }
      const [reason] = await plane.retag(pass.assignment.claim, label.label, tag);
      if (reason) throw new TagRefusedError(`it chose tag ${tag}, which cannot be booked: ${reason.message}`);
      pass.rebooked.set(label.label, tag);
    }
    const signed = token ?? (key && (await signLabel(booked, label, tag, key)));
    issued.set(label.label, signed === undefined ? { tag } : { tag, token: signed });
  }
  const produces = booked.produces.map((label) => ({ ...label, tag: (issued.get(label.label) as IssuedLabel).tag }));
  return { task: { ...booked, produces }, labels: Object.fromEntries(issued) };
}
