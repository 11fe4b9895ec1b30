import { compareText } from '../../model/collections.ts';
import type { Desired, StepRecord } from '../../model/control-plane.ts';
import type { TaskStep } from '../../model/task.ts';
import type { Journal } from '../broker/journal.ts';
import type { Slice } from '../slice.ts';
import { failuresIn } from './failures.ts';
import { desiredOf, readIntent, revisionOf } from './intent.ts';
import { isPresent, readRoster } from './roster.ts';
import { readSteps } from './steps.ts';

/** How far a slice has been provisioned, as its owner sees it. */
export interface Progress {
  /** `down` also while no controller has begun. */
  readonly state: Desired | 'setting-up' | 'tearing-down';
  readonly desired: Desired;
  /** Whether a controller is looking after it. */
  readonly controlled: boolean;
  /** Failed domains and ports that its plan still uses, because no other way was found. */
  readonly impairedBy: readonly string[];
  /** A step that is not listed is down. */
  readonly steps: readonly StepProgress[];
}

export interface StepProgress extends TaskStep, Pick<StepRecord, 'state' | 'failures' | 'error' | 'output'> {
  readonly key: string;
  /** By label. */
  readonly tags: Readonly<Record<string, number>>;
}

export function stepProgress({ task, state, failures, error, output }: StepRecord): StepProgress {
  const { id, kind, element, domain } = task.step;
  const tags = Object.fromEntries([...task.consumes, ...task.produces].map(({ label, tag }) => [label, tag]));
  return { id, key: task.key, kind, element, domain, state, tags, failures, error, output };
}

export async function progressOf(journal: Journal, slice: Slice): Promise<Progress> {
  const { reader } = journal;
  const intent = await readIntent(reader, slice.id);
  const desired = desiredOf(slice, intent);
  const impairedBy = failuresIn(journal, slice);
  if (!slice.provisioned) return { state: 'down', desired, controlled: false, impairedBy, steps: [] };

  const claim = await reader.get('claim', slice.id);
  const { reached, records } = await readSteps(reader, slice.id);
  const isLowering = desired === 'down' || (desired === 'stopped' && records.some(({ task }) => task.node));
  const moving = isLowering ? 'tearing-down' : 'setting-up';
  const hasArrived =
    desired === 'down' ? slice.state === 'active' && records.length === 0 : reached === revisionOf(slice, intent);
  return {
    state: hasArrived ? desired : moving,
    desired,
    controlled: isPresent(await readRoster(reader), claim?.holder, journal.now()),
    impairedBy,
    steps: records.map(stepProgress).sort((a, b) => compareText(a.id, b.id)),
  };
}
