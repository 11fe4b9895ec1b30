import type { PatchUse, StepRecord } from '../../model/control-plane.ts';
import { patchesOf } from '../../model/layers.ts';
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

export async function readReached(reader: Reader, slice: string): Promise<string | undefined> {
  const [, revision] = (await reader.get('step', digestOf(slice, REACHED))) ?? [];
  return typeof revision === 'string' ? revision : undefined;
}

export function setStep(draft: Draft, slice: string, key: string, value: StepRecord | string | undefined): void {
  const hasPatches =
    typeof value === 'object' && patchesOf(value.task.step).length + patchesOf(value.previous?.step).length > 0;
  draft.set('step', digestOf(slice, key), value === undefined ? undefined : [key, value], slice, hasPatches);
}

/** The steps with patches are the live ones, so they are found without reading those of every slice. */
export async function readPatchUse(reader: Reader, exceptKey: string, ids: readonly string[]): Promise<PatchUse> {
  const [needed, leaving] = [new Set<string>(), new Set<string>()];
  for (const [key, record] of await reader.list('step', { live: true })) {
    if (key === exceptKey || typeof record === 'string') continue;
    const [now, before] = [patchesOf(record.task.step), patchesOf(record.previous?.step)];
    for (const id of now.concat(before))
      (record.state !== 'tearing-down' && now.includes(id) ? needed : leaving).add(id);
  }
  return { needed: ids.filter((id) => needed.has(id)), leaving: ids.filter((id) => leaving.has(id)) };
}
