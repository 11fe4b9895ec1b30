import { DeadlockError, findCycle } from './deadlock.ts';
import type { Direction, Model } from './model.ts';
import { countdown, type Vertex, waitsOf } from './waits.ts';

/** Moves one component, and tells whether it arrived. If not, whatever waits for it stays where it is. */
export type Act = (component: string) => Promise<boolean>;

/**
 * Moves every component in one direction, each as soon as its dependencies allow, and tells whether all arrived.
 * Once `stop` is aborted or an action throws, nothing more is started, and what is under way is waited for.
 */
export async function drive(model: Model, direction: Direction, act: Act, stop?: AbortSignal): Promise<boolean> {
  const deadlock = findCycle(model, direction);
  if (deadlock) throw new DeadlockError(deadlock);
  const vertices = waitsOf(model, direction);
  const { ready, pass } = countdown(vertices);
  const running: Promise<void>[] = [];
  const errors: unknown[] = [];
  let passed = 0;

  const move = async (vertex: Vertex): Promise<void> => {
    try {
      // Junctions wait a turn too, so that a long chain never deepens the stack.
      if (!(await (vertex.component === undefined || act(vertex.component)))) return;
      passed++;
      start(pass(vertex));
    } catch (error) {
      errors.push(error);
    }
  };
  const start = (next: readonly Vertex[]): void => {
    for (const vertex of next) if (errors.length === 0 && !stop?.aborted) running.push(move(vertex));
  };

  start(ready);
  for (const action of running) await action;
  if (errors.length > 0) throw errors[0];
  return passed === vertices.length;
}
