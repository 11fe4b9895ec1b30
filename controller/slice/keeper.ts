import { type Assignment, ClaimLostError } from '../../model/control-plane.ts';
import { describeError } from '../notice.ts';
import { backoff } from '../settings.ts';
import { pause, sharedAbort } from '../waiting.ts';
import { inspect } from './inspect.ts';
import { Pass, type Surroundings } from './pass.ts';
import { type Arrival, reconcile } from './reconcile.ts';
import { renewWhenDue } from './renewal.ts';

/** Looks after one slice, pass after pass, until it is down or someone else's. Each pass starts from the ledger. */
export class Keeper {
  #outdated = sharedAbort();
  #abandoned = sharedAbort();
  #stopped = false;

  constructor(
    private readonly around: Surroundings,
    private readonly slice: string,
    private readonly claim: () => Promise<Assignment | undefined>,
  ) {}

  /** What is desired may have changed. */
  wake(): void {
    this.#outdated.abort();
  }

  /** Gives up the calls under way, because another controller may be about to take over. */
  abandon(): void {
    this.#abandoned.abort(new Error('The controller let go of the slice.'));
    this.wake();
  }

  stop(): void {
    this.#stopped = true;
    this.wake();
  }

  async run(): Promise<void> {
    const { settings, notify } = this.around;
    for (let setbacks = 0; !this.#stopped; ) {
      this.#outdated = sharedAbort();
      this.#abandoned = sharedAbort();
      const { signal } = this.#outdated;
      let arrival: Arrival = 'short';
      let isOver = false;
      let renewalDue = Infinity;
      try {
        const assignment = await this.claim();
        renewalDue = Date.now() + (assignment?.renewIn ?? Infinity);
        if (assignment)
          arrival = await this.#serve(new Pass(this.around, assignment, this.#outdated, this.#abandoned.signal));
        isOver = !assignment || (assignment.desired === 'down' && arrival === 'reached');
      } catch (error) {
        notify({ level: 'warn', message: describeError(error), slice: this.slice });
        isOver = error instanceof ClaimLostError;
      }
      if (isOver && !signal.aborted) return;
      setbacks = arrival === 'reached' || signal.aborted ? 0 : setbacks + 1;
      // Only a pass renews the lease, so waiting out a provider's fault must not let it expire.
      const untilRenewal = renewalDue > Date.now() ? renewalDue - Date.now() : Infinity;
      if (setbacks > 0) await pause(Math.min(backoff(settings, setbacks), untilRenewal), signal);
    }
  }

  /** Returns when the slice is down, or needs another pass. */
  async #serve(pass: Pass): Promise<Arrival> {
    const { desired } = pass.assignment;
    const { signal } = pass.outdated;
    const ended = new AbortController();
    const renewal = renewWhenDue(pass, ended.signal);
    try {
      const arrival = await reconcile(pass);
      if (arrival === 'reached') pass.say('info', `the slice is ${desired}`);
      if (arrival === 'impaired') pass.say('warn', 'the slice still has parts that are marked failed');
      if (arrival === 'short' || desired === 'down') return arrival;
      do await pause(this.around.settings.probeSeconds * 1000, signal);
      while ((await inspect(pass)) && arrival === 'reached' && !signal.aborted);
      return 'reached';
    } finally {
      ended.abort();
      await renewal;
    }
  }
}
