import type { Broker } from '../../leasing/broker.ts';
import type { Slice } from '../../leasing/slice.ts';
import { compareText } from '../../model/collections.ts';
import type { Desired, StepRecord } from '../../model/control-plane.ts';
import type { TaskStep } from '../../model/task.ts';
import { failuresIn } from './failures.ts';
import { desiredOf, readIntent, revisionOf } from './intent.ts';
import { readRecords } from './records.ts';
import { isPresent, readRoster } from './roster.ts';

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

export async function progressOf(broker: Broker, slice: Slice): Promise<Progress> {
  const { ledger } = broker.journal.options;
  const intent = await readIntent(ledger, slice.id);
  const desired = desiredOf(slice, intent);
  const impairedBy = failuresIn(broker, slice);
  if (!slice.provisioned) return { state: 'down', desired, controlled: false, impairedBy, steps: [] };

  const { claim, reached, records } = await readRecords(broker, slice.id);
  const isLowering = desired === 'down' || (desired === 'stopped' && records.some(({ task }) => task.node));
  const moving = isLowering ? 'tearing-down' : 'setting-up';
  return {
    state: desired !== 'down' && reached === revisionOf(slice, intent) ? desired : moving,
    desired,
    controlled: isPresent(await readRoster(ledger), claim?.holder, broker.now()),
    impairedBy,
    steps: records.map(stepProgress).sort((a, b) => compareText(a.id, b.id)),
  };
}
