import { ANONYMOUS, type Caller } from '../../caller.ts';
import { ServiceError } from '../../errors.ts';
import type { Snapshots } from '../snapshot.ts';
import { QueryWorker } from './query-worker.ts';

const MOST_WORKERS = 4;
/** One worker is always left for the others. */
const MOST_FOR_ONE_CALLER = MOST_WORKERS - 1;
const MOST_WAITING_FOR_ONE_CALLER = 256;
/** Past this, a new worker is better than making one forget another caller's slices. */
const MOST_SLICES_TO_FORGET = 20;
const IDLE_MS = 15 * 60_000;

interface Waiter {
  readonly caller: Caller;
  resolve(worker: QueryWorker): void;
  reject(error: unknown): void;
}

/** Lends out workers. They start on need, one at a time, and end when they have long been idle. */
export class Pool {
  readonly #idle = new Map<QueryWorker, NodeJS.Timeout>();
  readonly #busy = new Map<QueryWorker, Caller>();
  readonly #waiting = new Set<Waiter>();
  #starting: QueryWorker | undefined;
  #isClosed = false;

  constructor(
    private readonly snapshots: Snapshots,
    private readonly memoryLimit: number,
  ) {}

  /** The worker holds just what the caller may see, as of now. */
  async withWorker<T>(caller: Caller, use: (worker: QueryWorker) => Promise<T>): Promise<T> {
    if ([...this.#waiting].filter((other) => other.caller.name === caller.name).length >= MOST_WAITING_FOR_ONE_CALLER) {
      throw new ServiceError('unavailable', `${MOST_WAITING_FOR_ONE_CALLER} of your queries are waiting already.`);
    }
    const worker = await new Promise<QueryWorker>((resolve, reject) => {
      this.#waiting.add({ caller, resolve, reject });
      this.#dispatch();
    });
    try {
      await worker.update(await this.snapshots.current(), caller);
      return await use(worker);
    } finally {
      this.#busy.delete(worker);
      this.#rest(worker);
      // The next query should not have to wait for all the graphs to load.
      if (this.#idle.size + this.#busy.size === 0 && !this.#starting && !this.#isClosed) void this.#start();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#dispatch();
    const workers = [...this.#idle.keys(), ...this.#busy.keys(), this.#starting];
    for (const worker of this.#idle.keys()) this.#wake(worker);
    await Promise.all(workers.map((worker) => worker?.close()));
  }

  #dispatch(): void {
    if (this.#isClosed) {
      this.#refuseAll(new ServiceError('unavailable', 'The service is closing.'));
      return;
    }
    for (const worker of this.#idle.keys()) if (!worker.isAlive) this.#wake(worker);
    for (const waiter of this.#waiting) {
      const { caller } = waiter;
      if ([...this.#busy.values()].filter(({ name }) => name === caller.name).length >= MOST_FOR_ONE_CALLER) continue;
      const hasRoom = this.#idle.size + this.#busy.size < MOST_WORKERS;
      const [worker] = [...this.#idle.keys()].sort((a, b) => a.foreignSlices(caller) - b.foreignSlices(caller));
      if (worker && (!hasRoom || worker.foreignSlices(caller) <= MOST_SLICES_TO_FORGET)) {
        this.#waiting.delete(waiter);
        this.#wake(worker);
        this.#busy.set(worker, caller);
        waiter.resolve(worker);
      } else if (hasRoom && !this.#starting) void this.#start();
    }
  }

  /** It loads on nobody's behalf, so whoever waits gets the first worker that is ready, new or not. */
  async #start(): Promise<void> {
    const worker = new QueryWorker(this.memoryLimit);
    this.#starting = worker;
    try {
      await worker.update(await this.snapshots.current(), ANONYMOUS);
    } catch (error) {
      worker.stop();
      this.#refuseAll(error);
    }
    this.#starting = undefined;
    this.#rest(worker);
  }

  #rest(worker: QueryWorker): void {
    const retire = (): void => {
      worker.stop();
      this.#dispatch();
    };
    if (worker.isAlive) this.#idle.set(worker, setTimeout(retire, IDLE_MS).unref());
    this.#dispatch();
  }

  #wake(worker: QueryWorker): void {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
  }

  #refuseAll(error: unknown): void {
    for (const { reject } of this.#waiting) reject(error);
    this.#waiting.clear();
  }
}
