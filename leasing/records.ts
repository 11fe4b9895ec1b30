import type { Callback, Connection, Report } from '../formats/nsi/connection.ts';
import type { StepRecord } from '../model/control-plane.ts';
import type { Plan } from '../model/plan.ts';
import type { Request } from '../model/request.ts';
import type { Login } from '../model/task.ts';
import type { Outage } from './scheduler/outages.ts';
import type { Quota } from './scheduler/quota.ts';
import type { Slice, SliceOutline } from './slice.ts';

/** Every kind of record in the ledger. All are stored as JSON, which later releases must still read. */
export interface Records extends Settings {
  /** By id. */
  readonly slice: Slice;
  /** By id, for each slice that is over and torn down. */
  readonly outline: SliceOutline;
  /** By a digest of the owner and an idempotency key. */
  readonly receipt: { readonly digest: string; readonly slice: string };
  /** By slice. */
  readonly claim: ControllerClaim;
  /** By slice. */
  readonly intent: Intent;
  /** By slice, oldest first. */
  readonly changes: readonly PendingChange[];
  /** By a digest of the slice and the step's key. The key `reached` holds the revision that a controller reached. */
  readonly step: readonly [key: string, value: StepRecord | string];
  /** By a digest of the slice and the node. */
  readonly 'failed-node': NodeFailure;
  /** There is one, under the key `controllers`. */
  readonly roster: Roster;
  /** By the URN of a GENI slice. */
  readonly aggregate: GeniNote;
  /** By id, and listed under its owner. */
  readonly 'nsi-connection': Connection;
  /** By a digest of the owner and a correlation id. Like the next two, it is listed under its connection. */
  readonly 'nsi-call': { readonly digest: string; readonly connection: string };
  readonly 'nsi-report': Report;
  readonly 'nsi-callback': Callback;
}

/** The kinds of record, besides slices, that every server keeps in memory. */
export interface Settings {
  readonly advertisement: StoredAdvertisement;
  readonly 'domain-owner': DomainOwner;
  readonly token: Token;
  readonly quota: OwnerQuota;
  readonly failure: Failure;
  /** By id. */
  readonly maintenance: MaintenanceWindow;
}

/** The kinds of record that a door keeps for itself. The broker stores them and does not read them. */
export type NoteKind = 'aggregate' | 'nsi-connection' | 'nsi-call' | 'nsi-report' | 'nsi-callback';

export interface StoredAdvertisement {
  readonly name: string;
  readonly owner: string;
  /** The document, as it was published. */
  readonly content: string;
}

export interface AdvertisementChange {
  readonly name: string;
  /** Undefined if it was withdrawn. */
  readonly advertisement: StoredAdvertisement | undefined;
}

/** Whose a domain was when it last carried slices. It outlasts the advertisement, so no stranger can stand in. */
export interface DomainOwner {
  readonly domain: string;
  readonly owner: string;
  /** Every name of the domain, its ports and its pools. */
  readonly names: readonly string[];
}

export interface Token {
  readonly id: string;
  readonly hash: string;
  /** The owner whom it stands for. */
  readonly name: string;
  readonly role: 'provider' | 'user' | 'operator';
  readonly created: number;
  readonly expires?: number;
  readonly revoked?: number;
}

export interface OwnerQuota {
  /** `*` stands for every owner who has none of their own. */
  readonly owner: string;
  readonly quota: Quota;
}

/** A domain or port that no new plan uses until an operator clears it. */
export interface Failure {
  readonly element: string;
  readonly message: string;
  readonly since: number;
}

export const MAINTENANCE_EFFECTS = ['moved', 'will-move', 'down'] as const;
export type MaintenanceEffect = (typeof MAINTENANCE_EFFECTS)[number];

export interface MaintenanceWindow extends Outage {
  readonly id: string;
  readonly message?: string;
  /** By slice, what its owner was last told. */
  readonly slices: Readonly<Record<string, MaintenanceEffect>>;
}

/** A failed node. It names its slice too, because a node's id means something only there. */
export interface NodeFailure extends Failure {
  readonly slice: string;
  /** How often it has been replaced since it was last cleared. */
  readonly times: number;
}

/** One controller's right to act on a slice. The fence rises with each new holder, which shuts out the old one. */
export interface ControllerClaim {
  readonly holder: string;
  readonly fence: number;
}

/** What is wanted of a slice besides what its lease says. */
export interface Intent {
  readonly stopped: boolean;
  /** The slice keeps its booking, and nothing of it is set up. */
  readonly released?: boolean;
  /** By node, how often it has been ordered anew. */
  readonly incarnations: Readonly<Record<string, number>>;
  /** For every machine of the slice. */
  readonly logins?: readonly Login[];
}

/** The controllers at work. One heartbeat keeps all of a controller's claims, however many slices it has. */
export interface Roster {
  readonly present: readonly { readonly name: string; readonly until: number }[];
  /** Rises when one leaves or falls silent, which tells the others to look for its slices. */
  readonly departures: number;
}

/** What the GENI aggregate keeps beside a lease. It outlives a lease that fails. */
export interface GeniNote {
  readonly id: string;
  /** The aggregates that stitcher has sent its request to so far. */
  readonly legs?: readonly string[];
  readonly shutDown?: boolean;
}

/** A modification that a controller has yet to carry out, kept as the difference that it made. */
export interface PendingChange {
  /** The elements of the request that it adds, removes or alters. */
  readonly edited: readonly string[];
  /** Those, and the elements that they refer to. */
  readonly mentioned: readonly string[];
  /** The placed nodes and links whose steps it adds, removes or alters. */
  readonly rebuilt: readonly string[];
  /** The request before it, with only the edited elements; and the plan, with only the rebuilt ones. */
  readonly request: Request;
  readonly plan: Plan;
  /** Lines of the slice's document, which is N-Triples. */
  readonly addedLines: readonly string[];
  readonly removedLines: readonly string[];
}
