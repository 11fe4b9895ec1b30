import { reachable } from '../../model/collections.ts';
import { cyclesAmong } from '../../model/cycles.ts';
import type { Direction, Model } from './model.ts';
import { countdown, type Vertex, waitsOf } from './waits.ts';

export interface Deadlock {
  /** Each waits for the next, and the last is the first again. */
  readonly cycle: readonly string[];
  readonly message: string;
}

type NameOf = (component: string) => string;

/** A way for the model to get stuck: in set-up, or in a teardown that starts at any moment of set-up. */
export function findDeadlock(model: Model, nameOf: NameOf = String): Deadlock | undefined {
  return findCycle(model, 'setup', nameOf) ?? findCycle(model, 'teardown', nameOf) ?? findStuckRollback(model, nameOf);
}

export function findCycle(model: Model, direction: Direction, nameOf: NameOf = String): Deadlock | undefined {
  const vertices = waitsOf(model, direction);
  const stuck = new Set(vertices);
  const { ready, pass } = countdown(vertices);
  for (const vertex of ready) {
    stuck.delete(vertex);
    for (const next of pass(vertex)) ready.push(next);
  }
  // A quorum may pass a vertex that lies on a cycle, so only what the countdown leaves is searched.
  const round = cyclesAmong([...stuck], ({ waitsFor }) => waitsFor)[0]?.flatMap((vertex) => vertex.component ?? []);
  if (!round) return undefined;
  const cycle = [...round, round[0] as string].map(nameOf);
  const what = direction === 'setup' ? 'set-up' : 'teardown';
  return { cycle, message: `In ${what}, each of these waits for the next: ${cycle.join(' -> ')}.` };
}

/** A component that needs another to be up for its teardown is stuck if it can be set up first. */
function findStuckRollback(model: Model, nameOf: NameOf): Deadlock | undefined {
  const guards = model.dependencies.filter(({ relevant, enabled }) => relevant === 'teardown' && enabled === 'up');
  if (guards.length === 0) return undefined;
  const vertices = new Map(waitsOf(model, 'setup').map((vertex) => [vertex.component, vertex]));
  for (const guard of guards) {
    for (const on of guard.on) {
      const later = reachable(vertices.get(on)?.holdsBack ?? [], ({ holdsBack }) => holdsBack);
      const by = guard.by.find((name) => vertices.has(name) && !later.has(vertices.get(name) as Vertex));
      if (by === undefined || !vertices.has(on)) continue;
      const [held, needed] = [nameOf(by), nameOf(on)];
      const why = `${held} is torn down only while ${needed} is up, but may be set up before it`;
      return { cycle: [held, needed, held], message: `A rollback can get stuck: ${why}.` };
    }
  }
  return undefined;
}

export class DeadlockError extends Error {
  override readonly name = 'DeadlockError';

  constructor(readonly deadlock: Deadlock) {
    super(deadlock.message);
  }
}
