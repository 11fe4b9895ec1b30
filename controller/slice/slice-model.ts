import type { DomainFacts } from '../../model/control-plane.ts';
import type { Reason } from '../../model/reason.ts';
import type { TaskStep } from '../../model/task.ts';
import type { Handler } from '../handlers/handler.ts';
import { type Deadlock, findDeadlock } from '../model/deadlock.ts';
import { type Dependency, inOrder, type Model } from '../model/model.ts';
import type { Selector, Settings } from '../settings.ts';
import type { DesiredStep } from './blueprint.ts';

export type Domains = ReadonlyMap<string, Pick<DomainFacts, 'name'>>;
export type Rules = Pick<Settings, 'components' | 'guards'>;

function matches({ id, kind, element, domain }: Selector, step: TaskStep, domains: Domains): boolean {
  return (
    (id === undefined || id === step.id) &&
    (kind === undefined || kind === step.kind) &&
    (element === undefined || element === step.element) &&
    (domain === undefined || domain === step.domain || domain === domains.get(step.domain ?? '')?.name)
  );
}

/** A barrier only waits, which the model does for it. */
const BARRIER: Handler = {
  setup: async () => ({}),
  modify: async () => ({}),
  teardown: async () => {},
  probe: async () => ({ state: 'up' }),
};

export function handlerFor(step: TaskStep, { handlers }: Settings, domains: Domains): Handler | undefined {
  if (step.kind === 'barrier') return BARRIER;
  return handlers.find((entry) => matches(entry.for ?? {}, step, domains) && entry.handler.accepts?.(step) !== false)
    ?.handler;
}

/** The workflow's own order and the operator's rules, as one model whose components are the parts' keys. */
export function modelOf(parts: readonly DesiredStep[], { components, guards }: Rules, domains: Domains): Model {
  const select = (selector: Selector | undefined, except?: string): string[] =>
    parts.flatMap(({ task }) =>
      selector && task.step.id !== except && matches(selector, task.step, domains) ? task.key : [],
    );
  const dependencies: Dependency[] = [
    ...parts.flatMap(({ task, after }) => (after.length > 0 ? inOrder(after, [task.key], task.step.quorum) : [])),
    ...components.flatMap(({ id, after, before }) => {
      const own = select({ id, kind: 'component' });
      return [...inOrder(select(after, id), own), ...inOrder(own, select(before, id))];
    }),
    ...guards.map((guard) => ({ ...guard, on: select(guard.on), by: select(guard.by) })),
  ];
  return { components: parts.map(({ task }) => task.key), dependencies };
}

/** As `findDeadlock`, but told in the steps' own ids. */
export function deadlockAmong(parts: readonly DesiredStep[], rules: Rules, domains: Domains): Deadlock | undefined {
  const ids = new Map(parts.map(({ task }) => [task.key, task.step.id]));
  return findDeadlock(modelOf(parts, rules, domains), (key) => ids.get(key) as string);
}

/** What would stop a slice half-way, found before anything is done. */
export function flawOf(parts: readonly DesiredStep[], settings: Settings, domains: Domains): Reason | undefined {
  const step = parts.find(({ task }) => !handlerFor(task.step, settings, domains))?.task.step;
  if (step) {
    const message = `The controller has no handler for step ${step.id}.`;
    return { code: 'no-handler', message, element: step.element, domain: step.domain };
  }
  const deadlock = deadlockAmong(parts, settings, domains);
  const first = parts.find(({ task }) => task.step.id === deadlock?.cycle[0]);
  return deadlock && { code: 'deadlock', message: deadlock.message, element: first?.task.step.element ?? '' };
}
