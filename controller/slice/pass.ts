import type { LimitFunction } from 'p-limit';
import type { Assignment, ControlPlane, DomainFacts } from '../../model/control-plane.ts';
import type { Reason } from '../../model/reason.ts';
import type { Task } from '../../model/task.ts';
import { checkedAnswer, findingSchema, outcomeSchema } from '../handlers/answers.ts';
import { type Action, type Call, type Handler, HandlerError } from '../handlers/handler.ts';
import { describeError, type Notice } from '../notice.ts';
import type { Settings } from '../settings.ts';
import { withTimeout } from '../waiting.ts';
import { type Blueprint, blueprintOf } from './blueprint.ts';
import { Journal } from './journal.ts';
import { handlerFor } from './slice-model.ts';

/** What all of a controller's slices share. */
export interface Surroundings {
  readonly plane: ControlPlane;
  readonly settings: Settings;
  readonly notify: (notice: Notice) => void;
  /** Bounds the steps that are being acted on. */
  readonly turn: LimitFunction;
}

/** One attempt to bring a slice from what the ledger says of it to what is desired. */
export class Pass {
  readonly blueprint: Blueprint;
  readonly journal: Journal;
  readonly domains: ReadonlyMap<string, DomainFacts>;
  readonly failed: ReadonlySet<string>;
  /** By label, the tags that this pass has booked in place of the assignment's. */
  readonly rebooked = new Map<string, number>();
  /** Set when a provider could not be told of a renewal. Its step is still up, and the next pass tells it again. */
  isBehind = false;

  /**
   * @param outdated Aborted when the assignment no longer holds: nothing more is started.
   * @param abandoned Aborted when the claim cannot be relied on: calls under way are given up too.
   */
  constructor(
    readonly around: Surroundings,
    readonly assignment: Assignment,
    readonly outdated: AbortController,
    readonly abandoned: AbortSignal,
  ) {
    this.blueprint = blueprintOf(assignment, around.settings.components);
    this.journal = new Journal(around.plane, assignment.claim, assignment.records);
    this.domains = new Map(assignment.domains.map((domain) => [domain.id, domain]));
    this.failed = new Set(assignment.failed);
  }

  /** Whatever goes wrong in the handler is thrown as a HandlerError, so that it is told from a fault of the service. */
  async call<A extends Action>(
    action: A,
    task: Task,
    more: Pick<Call, 'previous' | 'cause'> = {},
  ): Promise<Awaited<ReturnType<Handler[A]>>> {
    const handler = handlerFor(task.step, this.around.settings, this.domains);
    if (!handler) throw new HandlerError('no handler is configured for it');
    const { fence } = this.assignment.claim;
    try {
      const result = await withTimeout<unknown>(this.around.settings.timeoutSeconds, this.abandoned, async (signal) =>
        handler[action](task, { ...more, fence, signal }),
      );
      const answer: unknown = JSON.parse(JSON.stringify((action !== 'teardown' && result) || {}));
      return checkedAnswer(action === 'probe' ? findingSchema : outcomeSchema, answer) as Awaited<
        ReturnType<Handler[A]>
      >;
    } catch (error) {
      this.abandoned.throwIfAborted();
      throw error instanceof HandlerError ? error : new HandlerError(describeError(error));
    }
  }

  /** Reports those of `suspects` that are the task's own and not yet marked. If the slice is repaired, the pass ends. */
  async blame(task: Task, suspects: readonly string[] = [], message: string): Promise<boolean> {
    const ports = [...task.produces, ...task.consumes].flatMap((label) => label.ports.map(({ port }) => port));
    const own = new Set([task.node?.id, task.step.domain, ...ports]);
    const failed = suspects.filter((id) => own.has(id) && !this.failed.has(id));
    if (failed.length === 0) return false;
    this.say('warn', `marking ${failed.join(', ')} failed: ${message}`, task);
    await this.journal.durable();
    const repaired = await this.around.plane.report(this.assignment.claim, failed, message);
    if (repaired) this.outdated.abort();
    return repaired;
  }

  /** Gives up. The service then undoes the change that is to blame, ends the lease, or leaves it to the next pass. */
  async fail(reason: Reason): Promise<void> {
    const { wasUp } = this.assignment;
    this.say('warn', `${wasUp ? 'keeping what is up' : 'rolling back'}: ${reason.message}`);
    if (!wasUp) this.outdated.abort();
    await this.journal.durable();
    await this.around.plane.fail(this.assignment.claim, this.assignment.revision, reason);
  }

  say(level: Notice['level'], message: string, task?: Task): void {
    this.around.notify({ level, message, slice: this.assignment.claim.slice, step: task?.step });
  }
}
