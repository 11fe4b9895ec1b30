import type { Outcome, Task, TaskStep } from '../../model/task.ts';

/**
 * Provisions steps in one or more domains. Every method may be called again with the same task, by another process,
 * and must then change nothing more. `handlerContract` checks this.
 */
export interface Handler {
  /** A step that it declines goes to the next handler that matches. */
  accepts?(step: TaskStep): boolean;
  setup(task: Task, call: Call): Promise<Outcome>;
  /** Makes what exists under `task.key` match the task. `call.previous` is what it matched before. */
  modify(task: Task, call: Call): Promise<Outcome>;
  /** Removes whatever exists under `task.key`, be it whole, half-made or nothing. */
  teardown(task: Task, call: Call): Promise<void>;
  /** Changes nothing. */
  probe(task: Task, call: Call): Promise<Finding>;
}

export const ACTIONS = ['setup', 'modify', 'teardown', 'probe'] as const;
export type Action = (typeof ACTIONS)[number];

export interface Call {
  /** Rises when another controller takes the slice over. A call with a lower one than already seen is stale. */
  readonly fence: number;
  readonly previous?: Task;
  /** Of a teardown: the lease's state (`closed`, `suspended`, ...), `stopped`, or `replaced`. */
  readonly cause?: string;
  readonly signal: AbortSignal;
}

export interface Finding extends Outcome {
  /** `up` only if what exists is whole and matches the task; `down` if nothing exists. */
  readonly state: 'up' | 'partial' | 'down';
  /** The task's node, ports or domain, where they are found broken. */
  readonly failed?: readonly string[];
}

/** Any error that a handler throws is retried. This one can say more. */
export class HandlerError extends Error {
  override readonly name = 'HandlerError';

  constructor(
    message: string,
    readonly details: {
      /** Trying again cannot help. */
      readonly permanent?: boolean;
      /** The task's node, ports or domain that are at fault, to be marked failed and routed around. */
      readonly failed?: readonly string[];
      /** If nothing can take their place yet, the slice waits for something that can, and is not rolled back. */
      readonly awaitRepair?: boolean;
    } = {},
  ) {
    super(message);
  }
}
