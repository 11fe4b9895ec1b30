import { type ChildProcess, fork } from 'node:child_process';
import { packageFile } from '../../../ontology/package-file.ts';
import { type Caller, maySeeSlice } from '../../caller.ts';
import { ServiceError } from '../../errors.ts';
import { type Answer, type Change, errorOf, type Lack, type Question, type Reply } from '../messages.ts';
import { outOfMemory, QueryError } from '../query-error.ts';
import type { Snapshot } from '../snapshot.ts';
import { changesBetween, changesFor, type Holding } from './changes.ts';

const WASM_PAGES_PER_MIB = 16;

/** Callers with the same view may see the same slices. */
const viewOf = ({ role, name }: Caller): string => (role === 'user' ? `user ${name}` : role);

/**
 * A process with a copy of what one caller may see, and nothing else, so no query can reach another's slice.
 * It is not a thread, because only a process can be given a limit on WebAssembly's memory.
 */
export class QueryWorker {
  readonly #process: ChildProcess;
  readonly #exited: Promise<unknown>;
  #holding: Holding = { slices: new Map() };
  #view: string | undefined;
  #pending: { resolve(reply: Reply): void; reject(error: unknown): void } | undefined;
  #ending: { error: unknown } | undefined;

  constructor(memoryLimit: number) {
    this.#process = fork(packageFile('dist/service/sparql/worker/main.js'), [`${memoryLimit}`], {
      execArgv: [`--wasm-max-mem-pages=${memoryLimit * WASM_PAGES_PER_MIB}`, `--max-old-space-size=${memoryLimit}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#process.on('message', (reply: Reply) => this.#pending?.resolve(reply));
    this.#process.on('error', () => this.stop());
    this.#process.on('exit', (_, signal) => this.stop(signal === 'SIGABRT' ? outOfMemory(memoryLimit) : undefined));
    this.#exited = new Promise((resolve) => this.#process.on('close', resolve));
  }

  get isAlive(): boolean {
    return !this.#ending;
  }

  /** How many slices it would have to forget before it could serve this caller. */
  foreignSlices(caller: Caller): number {
    return this.#view === viewOf(caller) ? 0 : this.#holding.slices.size;
  }

  async update(snapshot: Snapshot, caller: Caller): Promise<void> {
    if (snapshot === this.#holding.snapshot && this.#view === viewOf(caller)) return;
    const visible = snapshot.slices.filter(({ owner }) => maySeeSlice(caller, owner));
    const wanted = { snapshot, slices: new Map(visible.map((slice) => [slice.id, slice])) };
    await this.#apply(changesBetween(this.#holding, wanted));
    [this.#holding, this.#view] = [wanted, viewOf(caller)];
  }

  async #apply(changes: Iterable<Change>): Promise<void> {
    try {
      for (const change of changes) {
        const { failure } = await this.#send(change);
        if (failure) throw errorOf(failure);
      }
    } catch (error) {
      // Nobody knows what it holds now.
      this.stop();
      throw error;
    }
  }

  /** Loading the slices that the query reads does not count against its time. */
  async ask(question: Question, signal?: AbortSignal): Promise<Answer> {
    signal?.throwIfAborted();
    const abandon = (): void => this.stop(signal?.reason);
    signal?.addEventListener('abort', abandon);
    try {
      for (let left = question.settings.timeLimit; ; ) {
        const start = performance.now();
        const answer = await this.#askWithin(question, left);
        if ('text' in answer) return answer;
        left -= performance.now() - start;
        await this.#apply(changesFor(answer, this.#holding));
      }
    } finally {
      signal?.removeEventListener('abort', abandon);
    }
  }

  async #askWithin(question: Question, time: number): Promise<Answer | Lack> {
    const message = `The query ran for longer than ${question.settings.timeLimit / 1000} s.`;
    const timer = setTimeout(() => this.stop(new QueryError('query-time-limit', message)), Math.max(time, 0));
    const { answer, failure, isSpent } = await this.#send(question).finally(() => clearTimeout(timer));
    if (isSpent && !(answer && 'needs' in answer)) this.stop();
    if (failure) throw errorOf(failure);
    return answer as Answer | Lack;
  }

  /** Ends it at once. What it is doing fails with `error`. */
  stop(error: unknown = new ServiceError('unavailable', 'The query worker has stopped.')): void {
    this.#ending ??= { error };
    this.#process.kill('SIGKILL');
    this.#pending?.reject(this.#ending.error);
  }

  async close(): Promise<void> {
    this.stop();
    this.#process.ref();
    await this.#exited;
  }

  /** Only while it works does it keep the program from ending. */
  async #send(message: Change | Question): Promise<Reply> {
    if (this.#ending) throw this.#ending.error;
    this.#process.ref();
    this.#process.channel?.ref();
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { resolve, reject };
        // A message can fail only because the process has ended, and its exit tells why.
        this.#process.send(message, () => {});
      });
    } finally {
      this.#pending = undefined;
      // One that has been stopped exits at once, and `close` may be waiting for that.
      if (!this.#ending) for (const handle of [this.#process, this.#process.channel]) handle?.unref();
    }
  }
}
