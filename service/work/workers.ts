import { serialize } from 'node:v8';
import pLimit, { type LimitFunction } from 'p-limit';
import { Piscina } from 'piscina';
import type { Substrate } from '../../embedder/substrate.ts';
import { packageFile } from '../../ontology/package-file.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { ServiceError } from '../errors.ts';
import type { TaskInput, TaskName, TaskResult } from './tasks.ts';
import { portable } from './triples.ts';
import type { Job, PackedDomains, Reply, WorkerData } from './worker.ts';

export interface PoolSettings {
  readonly threads: number;
  readonly heapMib: number;
  /** Its threads give way to all others. */
  readonly isBackground?: boolean;
  /** The longest that one job may run. */
  readonly seconds?: number;
}

export interface JobOptions {
  readonly substrate?: Substrate;
  /** Takes the job out of the queue, or stops its thread. */
  readonly signal?: AbortSignal;
}

const MOST_WAITING = 256;
const IDLE_MS = 60_000;

/** Threads for the jobs that would hold up other callers. They start on need and end when idle. */
export class Workers {
  readonly #pool: Piscina<Job, Reply>;
  readonly #packed = new WeakMap<Substrate, PackedDomains>();
  /** Jobs wait here and not in Piscina, which strands its queue when every thread has run out of memory. */
  readonly #inTurn: LimitFunction;
  #jobs = 0;
  #versions = 0;
  #isClosed = false;

  constructor(
    rules: Rules,
    private readonly settings: PoolSettings,
  ) {
    const { threads, heapMib, isBackground = false } = settings;
    this.#inTurn = pLimit(threads);
    this.#pool = new Piscina({
      filename: packageFile('dist/service/work/worker.js'),
      workerData: { rules, isBackground } satisfies WorkerData,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: heapMib },
    });
    // A thread that fails between jobs is replaced on need. Unheard, it would end the process.
    this.#pool.on('error', () => {});
  }

  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    { substrate, signal }: JobOptions = {},
  ): Promise<TaskResult<Name>> {
    if (this.#jobs >= this.settings.threads + MOST_WAITING) {
      throw new ServiceError('unavailable', `${MOST_WAITING} large or hard requests are waiting already.`);
    }
    const job = { name, input: portable(input), domains: substrate && this.#pack(substrate) };
    this.#jobs++;
    const reply = await this.#queue(job, signal).finally(() => this.#jobs--);
    if ('unreadable' in reply) throw new UnreadableError(...reply.unreadable);
    return reply.result as TaskResult<Name>;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#pool.destroy();
  }

  /** An abandoned job is let go at once. It may hold megabytes, and its turn may be a long time coming. */
  #queue(job: Job | undefined, signal?: AbortSignal): Promise<Reply> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const drop = (): void => {
        job = undefined;
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', drop);
      this.#inTurn(async () => job && resolve(await this.#start(job, signal)))
        .catch(reject)
        .finally(() => signal?.removeEventListener('abort', drop));
    });
  }

  async #start(job: Job, caller?: AbortSignal): Promise<Reply> {
    if (this.#isClosed) throw new ServiceError('unavailable', 'The service is closing.');
    const { heapMib, seconds } = this.settings;
    const timeout = seconds === undefined ? undefined : AbortSignal.timeout(seconds * 1000);
    const signal = AbortSignal.any([caller, timeout].filter((signal) => signal !== undefined));
    return this.#pool.run(job, { signal }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY' && !timeout?.aborted) throw error;
      const limit = timeout?.aborted ? `${seconds} s` : `${heapMib} MiB of memory`;
      throw new UnreadableError('request', `it needs more than ${limit}`, undefined, 'too-large');
    });
  }

  #pack(substrate: Substrate): PackedDomains {
    let packed = this.#packed.get(substrate);
    if (!packed) {
      const bytes = serialize(substrate.domains);
      packed = { version: ++this.#versions, bytes: new Uint8Array(new SharedArrayBuffer(bytes.length)) };
      packed.bytes.set(bytes);
      this.#packed.set(substrate, packed);
    }
    return packed;
  }
}
