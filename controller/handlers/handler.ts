import type { Peers } from '../../embedder/applications/peers.ts';
import type { PlacedNode } from '../../model/plan.ts';
import type { RequestNode } from '../../model/request.ts';
import type { Step } from '../../model/workflow.ts';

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

/** What one step of one slice should be. Plain JSON. */
export interface Task {
  /** 16 hexadecimal digits, unique to the slice, step and domain: the idempotency key, and a safe name. */
  readonly key: string;
  readonly slice: string;
  /** RFC 3339. */
  readonly term: { readonly start: string; readonly end: string };
  readonly step: TaskStep;
  readonly node?: PlacedNode & Boot;
  /** Of a node, a facet port or a process that is the source of channels. */
  readonly peers?: Peers;
  /** Of a step on a node: that node's `output.ssh`. */
  readonly ssh?: string;
  /** Of a circuit, in bit/s. */
  readonly bandwidth?: number;
  readonly produces: readonly Produced[];
  readonly consumes: readonly Consumed[];
}

/** What a machine starts with. */
export interface Boot extends Pick<RequestNode, 'image' | 'bootScript'> {
  readonly logins?: readonly Login[];
}

/** An account, with the SSH public keys that may enter it. */
export interface Login {
  readonly name: string;
  readonly keys: readonly string[];
}

/** The workflow's step without its order and labels. An operator's own component has no domain. */
export interface TaskStep extends Pick<Step, 'binding' | 'package' | 'process' | 'quorum'> {
  readonly id: string;
  readonly kind: string;
  readonly element: string;
  readonly domain?: string;
}

export interface Label {
  readonly label: string;
  readonly link: string;
  readonly tag: number;
  /** The step's own ports that carry the tag, each with the other end of its wire, if it has one. */
  readonly ports: readonly { readonly port: string; readonly peer?: string }[];
  /** A shared or storage VLAN, which exists already. */
  readonly prebuilt?: true;
}

/** `tag` is the booked one. The producer may answer with any of `allowed` instead. */
export interface Produced extends Label {
  readonly allowed: string;
  /** The ports of all domains that carry the tag, to which a signature binds it. */
  readonly stretch: readonly string[];
}

export interface Consumed extends Label {
  /** The producer's signed label, already verified. */
  readonly token?: string;
}

export interface Call {
  /** Rises when another controller takes the slice over. A call with a lower one than already seen is stale. */
  readonly fence: number;
  readonly previous?: Task;
  /** Of a teardown: the lease's state (`closed`, `suspended`, ...), `stopped`, or `replaced`. */
  readonly cause?: string;
  readonly signal: AbortSignal;
}

export interface Outcome {
  /** By label, for those produced. One that is left out has the booked tag. */
  readonly labels?: Readonly<Record<string, IssuedLabel>>;
  /** The work goes on. The step is probed until it no longer says so, however long that takes. */
  readonly busy?: boolean;
  /** Shown with the step to the slice's owner. */
  readonly output?: Readonly<Record<string, unknown>>;
}

export interface IssuedLabel {
  readonly tag: number;
  /** A JWS, where the provider signs for itself. */
  readonly token?: string;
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
