import type { Plan } from './plan.ts';
import type { Reason } from './reason.ts';
import type { Request } from './request.ts';
import type { Boot, Outcome, Task } from './task.ts';

/** All that a controller asks of the service. A call with a claim throws `ClaimLostError` once it is fenced out. */
export interface ControlPlane {
  /** Keeps the controller's claims for `seconds`, and waits up to a third of that for slices that need a look. */
  poll(controller: string, ask: Poll, signal: AbortSignal): Promise<Work>;
  /** Gives up all the controller's claims. */
  leave(controller: string): Promise<void>;
  /** Undefined if another controller has the slice, or it needs none. */
  claim(controller: string, slice: string): Promise<Assignment | undefined>;
  /** Stores the entry durably, whole or not at all. */
  record(claim: Claim, entry: Entry): Promise<void>;
  /** Says that a revision has been reached. With `clean`, nothing else is left, and what was given up is free. */
  settle(claim: Claim, revision: string, clean: boolean): Promise<void>;
  /** Books a producer's real tag, or returns why not. */
  retag(claim: Claim, label: string, tag: number): Promise<readonly Reason[]>;
  /** What the steps other than `key`, of any slice, have recorded that they do with these patches. */
  patches(claim: Claim, key: string, ids: readonly string[]): Promise<PatchUse>;
  /** Marks nodes, ports or domains failed, and tells whether the slice was repaired. */
  report(claim: Claim, failed: readonly string[], message: string): Promise<boolean>;
  /** Gives up on a step of that revision. A modification that asked for it is undone; a slice that was never up fails. */
  fail(claim: Claim, revision: string, reason: Reason): Promise<void>;
  /** Extends the lease if that is due, or returns why not. */
  renew(claim: Claim): Promise<readonly Reason[]>;
}

export const MAX_CLAIM_SECONDS = 300;

export interface PatchUse {
  readonly needed: readonly string[];
  /** Those that a step is giving up, and so may be removing right now. */
  readonly leaving: readonly string[];
}

export interface Poll {
  readonly seconds: number;
  /** The cursor of the last answer. */
  readonly after?: Cursor;
}

/** How far a controller has heard of events, and of controllers that have gone. */
export interface Cursor {
  readonly seq: number;
  readonly departures: number;
}

export interface Work {
  readonly cursor: Cursor;
  /** Slices of which something else is desired now. */
  readonly changed: readonly string[];
  /** Slices that may be without a controller. */
  readonly unclaimed: readonly string[];
}

export interface Claim {
  readonly controller: string;
  readonly slice: string;
  readonly fence: number;
}

/** `stopped` has its circuits up and its nodes down. */
export type Desired = 'up' | 'stopped' | 'down';

/** A slice's desired state, and its actual state as far as the ledger knows. */
export interface Assignment {
  readonly claim: Claim;
  readonly desired: Desired;
  /** Names this desired state, so that reaching it is not taken for reaching a later one. */
  readonly revision: string;
  readonly leaseState: string;
  readonly term: Task['term'];
  /** Milliseconds until renewal is due, if the request asks for it. */
  readonly renewIn?: number;
  readonly plan: Plan;
  /** The request's id, which its settings for the whole slice name, and all of its settings. */
  readonly asked?: Pick<Request, 'id' | 'settings'> & { readonly portsByLink?: Readonly<Record<string, string[]>> };
  /** By node. */
  readonly boot: Readonly<Record<string, Boot>>;
  /** By node, how often it has been ordered anew: by a restart, or because it failed. */
  readonly incarnations: Readonly<Record<string, number>>;
  readonly domains: readonly DomainFacts[];
  /** Domains and ports that are marked failed. */
  readonly failed: readonly string[];
  /** The plan still uses one of those, for want of another way. Each claim looks for one again. */
  readonly impaired: boolean;
  /** It has been up as a whole, so no fault ends its lease. */
  readonly wasUp: boolean;
  /** Nodes that are no longer wanted, and whose room stays booked beside the plan's until they are torn down. */
  readonly spared: readonly string[];
  readonly records: readonly StepRecord[];
}

export interface DomainFacts {
  readonly id: string;
  readonly name: string;
  /** Public JWKs, as advertised. */
  readonly labelKeys: readonly string[];
  /** In a domain of several switches: the switch of each port and pool that the plan uses. */
  readonly devices?: Readonly<Record<string, string>>;
  /** Its ports that have no tag on their wire. */
  readonly untagged?: readonly string[];
}

export const STEP_STATES = ['setting-up', 'up', 'modifying', 'broken', 'tearing-down'] as const;

/** Written before an action and again after it. A step that is down has no record. */
export interface StepRecord extends Outcome {
  readonly state: (typeof STEP_STATES)[number];
  readonly task: Task;
  /** While modifying, the task that was last up. */
  readonly previous?: Task;
  /** The keys of the steps that it came after, for teardown when the workflow no longer has them. */
  readonly after: readonly string[];
  /** Failed attempts in a row, and the last one's error. */
  readonly failures?: number;
  readonly error?: string;
}

export interface Entry {
  readonly put: readonly StepRecord[];
  /** The keys of steps that are down. */
  readonly remove: readonly string[];
}

export class ClaimLostError extends Error {
  override readonly name = 'ClaimLostError';

  constructor(slice: string) {
    super(`Slice ${slice} has been taken over by another controller.`);
  }
}

/** The service will not work with this controller as it is set up, so asking again is no use. */
export class RejectedError extends Error {
  override readonly name = 'RejectedError';
}
