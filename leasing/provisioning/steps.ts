import type { StepRecord } from '../../model/control-plane.ts';
import type { Draft } from '../broker/draft.ts';
import { digestOf } from '../broker/idempotency.ts';
import type { Reader } from '../ledger/reader.ts';

/** Stored beside the steps, whose keys are hexadecimal: the revision that was reached, until a step changes again. */
export const REACHED = 'reached';

export async function readSteps(reader: Reader, slice: string): Promise<{ reached?: string; records: StepRecord[] }> {
  const values = (await reader.list('step', { scope: slice })).map(([, value]) => value);
  return {
    reached: values.find((value) => typeof value === 'string'),
    records: values.filter((value) => typeof value !== 'string'),
  };
}

export function setStep(draft: Draft, slice: string, key: string, value: StepRecord | string | undefined): void {
  draft.set('step', digestOf(slice, key), value === undefined ? undefined : [key, value], slice);
}
