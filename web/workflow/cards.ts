import type { Plan, Progress, Step, StepProgress } from '../api/types.ts';
import { membersName } from '../text/names.ts';

export type CardState = StepProgress['state'] | 'down';

/** One step, or the steps of a group's members in one site, which would otherwise bury the rest. */
export interface Card {
  readonly id: string;
  readonly kind: Step['kind'];
  readonly subject: string;
  readonly domain: string;
  /** The node or group that it runs on, if it is an application's step. */
  readonly host?: string;
  /** From 1. The cards of a stage can run in parallel once those before it are done. */
  readonly stage: number;
  /** The cards that it waits for, with the tags that each hands it. */
  readonly after: ReadonlyMap<string, ReadonlySet<number>>;
  readonly picks: readonly number[];
  readonly takes: readonly number[];
  readonly actions?: Step['actions'];
  /** Absent unless a controller has the slice. */
  readonly state?: CardState;
  readonly error?: string;
}

/** A group is shown in the first of these states that any member is in. */
const STATES_BY_URGENCY: readonly CardState[] = ['broken', 'tearing-down', 'modifying', 'setting-up', 'down', 'up'];

/** What a step does on its node. Its id is that, an `@` and the node's name. */
const taskOf = ({ kind, id }: Step): string => (kind === 'node' ? '' : id.replace(/@[^@]*$/, ''));

/** In the order of their stages. */
export function cardsOf({ nodes, workflow: { steps } }: Plan, progress: Progress | undefined): Card[] {
  const groups = new Map(nodes.map(({ id, group }) => [id, group]));
  const groupOf = ({ element }: Step): string | undefined => groups.get(element);
  // During a repair, one id can be in two domains.
  const keyOf = ({ id, domain }: { id: string; domain?: string }): string => `${id} ${domain}`;
  const cardIdOf = (step: Step): string => {
    const group = groupOf(step);
    return keyOf({ ...step, id: group === undefined ? step.id : `${step.kind} ${taskOf(step)} ${group}` });
  };
  const cardIds = new Map(steps.map((step) => [step.id, cardIdOf(step)]));
  const records = new Map(progress?.steps.map((record) => [keyOf(record), record]));
  const sources = new Map(
    steps.flatMap((step) =>
      step.produces.map(({ label, planned }) => {
        const tag = records.get(keyOf(step))?.tags[label] ?? planned;
        return [label, { card: cardIdOf(step), tag }];
      }),
    ),
  );

  const cards = [...Map.groupBy(steps, cardIdOf)].map(([id, members]): Omit<Card, 'stage'> => {
    const [step] = members as [Step];
    const earlier = members.flatMap(({ after }) => after).flatMap((other) => cardIds.get(other) ?? []);
    const after = new Map(earlier.filter((other) => other !== id).map((other) => [other, new Set<number>()]));
    for (const { card, tag } of step.consumes.flatMap(({ label }) => sources.get(label) ?? []))
      after.get(card)?.add(tag);
    const recorded = members.map((member) => records.get(keyOf(member)));
    const states = new Set(recorded.map((record): CardState => record?.state ?? 'down'));
    const name = membersName(step.element, groupOf(step), members.length);
    const isHosted = step.kind !== 'node' && groups.has(step.element);
    return {
      id,
      kind: step.kind,
      subject: isHosted ? taskOf(step) : name,
      host: isHosted ? name : undefined,
      domain: step.domain,
      after,
      picks: step.produces.flatMap(({ label }) => sources.get(label)?.tag ?? []),
      takes: step.consumes.flatMap(({ label, planned }) => sources.get(label)?.tag ?? planned ?? []),
      actions: step.actions,
      state: progress && STATES_BY_URGENCY.find((state) => states.has(state)),
      error: recorded.find((record) => record?.error)?.error,
    };
  });
  return inStages(cards);
}

function inStages(cards: readonly Omit<Card, 'stage'>[]): Card[] {
  const waits = cards.flatMap((card) => [...card.after.keys()].map((before) => ({ before, card })));
  const followers = Map.groupBy(waits, ({ before }) => before);
  const unmet = new Map(cards.map(({ id, after }) => [id, after.size]));
  const staged = cards.filter(({ after }) => after.size === 0).map((card): Card => ({ ...card, stage: 1 }));
  for (const { id, stage } of staged) {
    for (const { card } of followers.get(id) ?? []) {
      const left = (unmet.get(card.id) ?? 0) - 1;
      unmet.set(card.id, left);
      if (left === 0) staged.push({ ...card, stage: stage + 1 });
    }
  }
  return staged;
}
