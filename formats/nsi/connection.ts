import type { XmlElement } from '../../ontology/xml.ts';

/** Who a message is between, and which call it answers. The two agents do not swap places in a callback. */
export interface Header {
  readonly correlationId: string;
  readonly requester: string;
  readonly provider: string;
  readonly replyTo?: string;
}

/** An `inclusion` or an `exclusion`: values of one type, listed or between bounds. */
export interface Selection {
  readonly type: string;
  readonly conditions: readonly { readonly test: 'lt' | 'lte' | 'gt' | 'gte' | 'eq'; readonly value: string }[];
}

/** Where a connection runs. An STP is a port's id, with its VLANs after `?vlan=`. */
export interface Course {
  readonly source: string;
  readonly destination: string;
  readonly directionality: string;
  readonly symmetricPath?: boolean;
  /** The explicit route: STPs to pass, in order. */
  readonly route: readonly string[];
  readonly parameters: readonly { readonly type: string; readonly value: string }[];
  readonly inclusions: readonly Selection[];
  readonly exclusions: readonly Selection[];
}

/** One version of a connection. Times are in milliseconds. */
export interface Criteria {
  readonly version: number;
  readonly serviceType: string;
  /** Absent means at once. */
  readonly start?: number;
  readonly end: number;
  /** In Mbit/s. */
  readonly capacity: number;
  readonly course: Course;
}

export const CHANGES = ['reserve', 'reserveCommit', 'reserveAbort', 'provision', 'release', 'terminate'] as const;
export type Change = (typeof CHANGES)[number];

/** A call that has been acknowledged and has no result yet. */
export interface Pending {
  readonly change: Change;
  readonly header: Header;
  /** What a `reserve` asks for. */
  readonly criteria?: Criteria;
}

/** NSI's view of one slice, as the ledger keeps it. */
export interface Connection {
  readonly id: string;
  readonly owner: string;
  /** That of the latest call that gave a `replyTo`, which is where notifications go. */
  readonly header: Header;
  readonly globalReservationId?: string;
  readonly description?: string;
  readonly slice?: string;
  readonly reservation:
    | 'ReserveStart'
    | 'ReserveChecking'
    | 'ReserveHeld'
    | 'ReserveFailed'
    | 'ReserveCommitting'
    | 'ReserveAborting'
    | 'ReserveTimeout';
  readonly provision: 'Released' | 'Provisioning' | 'Provisioned' | 'Releasing';
  readonly lifecycle: 'Created' | 'Failed' | 'PassedEndTime' | 'Terminating' | 'Terminated';
  readonly committed?: Criteria;
  /** The version that waits to be committed. */
  readonly held?: { readonly criteria: Criteria; readonly since: number; readonly until: number };
  /** Present while the circuit carries traffic: the version that is set up, and the domains and ports that it uses. */
  readonly dataPlane?: { readonly version: number; readonly elements: readonly string[] };
  /** The `errorEvent` that was sent for the present trouble, so that it is sent once. */
  readonly trouble?: string;
  /** Oldest first. */
  readonly pending: readonly Pending[];
  /** How many there have been, which is also the id of the latest. */
  readonly results: number;
  readonly notifications: number;
  /** Rises with every write. */
  readonly revision: number;
  readonly modifiedAt: number;
}

/** A result or a notification, kept for the queries that ask for them again. */
export interface Report {
  readonly kind: 'result' | 'notification';
  readonly number: number;
  readonly at: number;
  readonly correlationId: string;
  readonly body: XmlElement;
}

/** A message that the requester has yet to take. */
export interface Callback {
  readonly key: string;
  /** Callbacks of one queue are sent in order. It is the id of their connection, if they have one. */
  readonly queue: string;
  readonly order: number;
  readonly since: number;
  readonly isNotification: boolean;
  readonly header: Header;
  readonly body: XmlElement;
}
