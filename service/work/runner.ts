import { availableParallelism } from 'node:os';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { runTask, type TaskInput, type TaskName, type TaskResult } from './tasks.ts';
import type { JobOptions, PoolSettings, Workers } from './workers.ts';

/** Callers with no token have a small pool of their own, so nothing that they send can hold up the others. */
const POOLS = {
  worker: { threads: Math.max(2, availableParallelism() - 1), heapMib: 2048 },
  public: { threads: 1, heapMib: 384, seconds: 60, isBackground: true },
} satisfies Record<string, PoolSettings>;

export type Place = 'inline' | keyof typeof POOLS;

/** Runs each task on this thread or in a pool, which it opens on first need. */
export class Runner {
  readonly #pools = new Map<Place, Promise<Workers>>();

  constructor(
    readonly rules: Rules,
    readonly usesWorkers: boolean,
  ) {}

  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    place: Place,
    options: JobOptions = {},
  ): Promise<TaskResult<Name>> {
    const { rules } = this;
    if (place === 'inline' || !this.usesWorkers) return runTask(name, input, { rules, substrate: options.substrate });
    const pool =
      this.#pools.get(place) ?? import('./workers.ts').then(({ Workers }) => new Workers(rules, POOLS[place]));
    this.#pools.set(place, pool);
    return (await pool).run(name, input, options);
  }

  async close(): Promise<void> {
    for (const pool of this.#pools.values()) await (await pool).close();
  }
}
