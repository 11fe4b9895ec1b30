import type { Plan } from '../model/plan.ts';
import type { Reason } from '../model/reason.ts';
import type { TaskStep } from '../model/task.ts';
import { drive } from './model/drive.ts';
import type { Direction } from './model/model.ts';
import type { Settings } from './settings.ts';
import { blueprintOf, type DesiredStep } from './slice/blueprint.ts';
import { type Domains, flawOf, modelOf } from './slice/slice-model.ts';

export interface Rehearsal {
  /** Why a controller would refuse the slice. */
  readonly flaw?: Reason;
  readonly actions: readonly { readonly action: Direction; readonly step: TaskStep }[];
}

/** One order in which a controller could bring a plan up and down again. No handler is called. */
export async function rehearse(plan: Plan, settings: Settings, domains: Domains): Promise<Rehearsal> {
  const { parts } = blueprintOf(
    { claim: { slice: 'rehearsal' }, desired: 'up', plan, term: { start: '', end: '' }, boot: {}, incarnations: {} },
    settings.components,
  );
  const flaw = flawOf([...parts.values()], settings, domains);
  if (flaw) return { flaw, actions: [] };
  const model = modelOf([...parts.values()], settings, domains);
  const actions: Rehearsal['actions'][number][] = [];
  for (const action of ['setup', 'teardown'] as const) {
    await drive(
      model,
      action,
      async (key) => actions.push({ action, step: (parts.get(key) as DesiredStep).task.step }) > 0,
    );
  }
  return { actions };
}

/** The domains that the settings name and nobody advertises. A misspelt one would match nothing, silently. */
export function unknownDomains({ handlers, components, guards, keys }: Settings, domains: Domains): string[] {
  const selectors = [
    ...handlers.map((entry) => entry.for),
    ...components.flatMap(({ after, before }) => [after, before]),
    ...guards.flatMap(({ on, by }) => [on, by]),
  ];
  const known = new Set([...domains].flatMap(([id, { name }]) => [id, name]));
  const named = new Set([...selectors.flatMap((selector) => selector?.domain ?? []), ...keys.keys()]);
  return [...named].filter((name) => !known.has(name));
}
