import { pause } from '../../controller/waiting.ts';

const RETRY_AFTER_FAULT = 5000;

/** Does the work of one key, and says in how many milliseconds there is more. Undefined means only when woken. */
export type Round = (key: string) => Promise<number | undefined>;

/** Runs the rounds of each key one after another. A key that is woken during a round gets another straight after. */
export class Rounds {
  readonly #loops = new Map<string, { woken: AbortController; done?: Promise<void> }>();
  #isStopped = false;

  constructor(
    private readonly round: Round,
    private readonly onError: (error: unknown) => void,
  ) {}

  has(key: string): boolean {
    return this.#loops.has(key);
  }

  wake(key: string): void {
    const running = this.#loops.get(key);
    running?.woken.abort();
    if (running || this.#isStopped) return;
    const loop: { woken: AbortController; done?: Promise<void> } = { woken: new AbortController() };
    this.#loops.set(key, loop);
    loop.done = this.#run(key, loop);
  }

  /** Waits for the rounds under way. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const { woken } of this.#loops.values()) woken.abort();
    await Promise.all(Array.from(this.#loops.values(), ({ done }) => done));
  }

  async #run(key: string, loop: { woken: AbortController }): Promise<void> {
    while (!this.#isStopped) {
      loop.woken = new AbortController();
      const wait = await this.round(key).catch((error) => {
        this.onError(error);
        return RETRY_AFTER_FAULT;
      });
      if (wait !== undefined) await pause(wait, loop.woken.signal);
      else if (!loop.woken.signal.aborted) break;
    }
    this.#loops.delete(key);
  }
}
