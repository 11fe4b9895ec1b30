import { localName } from '../../model/names.ts';
import type { RequestNode } from '../../model/request.ts';
import type { Step } from '../../model/workflow.ts';
import type { Names } from './names.ts';

/** With more waits than this for each step involved, the steps meet at one barrier. */
const MOST_DIRECT_WAITS = 100;

type Awaited = Pick<Step, 'id' | 'domain'>;

/**
 * What the members of each node wait for, given each node's steps. Every member of one large group waiting for every
 * member of another would take room quadratic in their size, so those go through `barriers`.
 */
export function dependenciesOf(
  nodes: readonly RequestNode[],
  stepsOf: ReadonlyMap<string, readonly Awaited[]>,
  names: Names,
): { awaited: Map<string, string[]>; barriers: Step[] } {
  const barriers: Step[] = [];
  const gather = (name: string, element: string, steps: readonly Awaited[], waiting: number): readonly Awaited[] => {
    const [first] = steps;
    if (!first || waiting * steps.length <= MOST_DIRECT_WAITS * (waiting + steps.length)) return steps;
    const id = names.step(`${localName(element)}:${name}`, element);
    const after = steps.map((step) => step.id);
    barriers.push({ id, kind: 'barrier', element, domain: first.domain, after, produces: [], consumes: [] });
    return barriers.slice(-1);
  };
  const sizeOf = (id: string): number => stepsOf.get(id)?.length ?? 0;

  const waitingFor = new Map<string, number>();
  for (const { id, dependsOn } of nodes) {
    for (const other of dependsOn) waitingFor.set(other, (waitingFor.get(other) ?? 0) + sizeOf(id));
  }
  const ends = new Map([...waitingFor].map(([id, waiting]) => [id, gather('up', id, stepsOf.get(id) ?? [], waiting)]));
  const awaited = new Map<string, string[]>();
  for (const { id, dependsOn } of nodes) {
    const steps = dependsOn.flatMap((other) => ends.get(other) ?? []);
    awaited.set(
      id,
      gather('due', id, steps, sizeOf(id)).map((step) => step.id),
    );
  }
  return { awaited, barriers };
}
