/** The life of a lease: in each state, the events that may happen and the state that each leads to. */
const TRANSITIONS = {
  /** Promised in every domain, until it is redeemed or lapses. */
  ticketed: {
    redeem: 'reserved',
    enqueue: 'queued',
    renew: 'ticketed',
    modify: 'ticketed',
    repair: 'ticketed',
    affect: 'ticketed',
    lapse: 'lapsed',
    close: 'closed',
  },
  /** A best-effort lease that waits for room, and holds nothing. */
  queued: { schedule: 'reserved', modify: 'queued', expire: 'expired', close: 'closed' },
  /** Redeemed, and waiting for its term. */
  reserved: {
    start: 'active',
    delay: 'reserved',
    move: 'reserved',
    renew: 'reserved',
    modify: 'reserved',
    repair: 'reserved',
    affect: 'reserved',
    preempt: 'reserved',
    reprieve: 'reserved',
    expire: 'expired',
    close: 'closed',
    fail: 'failed',
  },
  active: {
    renew: 'active',
    modify: 'active',
    repair: 'active',
    retag: 'active',
    undo: 'active',
    stall: 'active',
    affect: 'active',
    preempt: 'active',
    reprieve: 'active',
    suspend: 'suspending',
    expire: 'expired',
    close: 'closed',
    fail: 'failed',
  },
  /** Saving its memory, and still holding everything. */
  suspending: { vacate: 'suspended', affect: 'suspending', close: 'closed', fail: 'failed' },
  /** In the queue again, for the rest of its duration. */
  suspended: { resume: 'active', expire: 'expired', close: 'closed', fail: 'failed' },
  lapsed: {},
  expired: {},
  closed: {},
  failed: {},
} as const;

export type LeaseState = keyof typeof TRANSITIONS;
export type LeaseEvent = { [State in LeaseState]: keyof (typeof TRANSITIONS)[State] }[LeaseState];

export const LEASE_STATES = Object.keys(TRANSITIONS) as readonly LeaseState[];

/** Undefined if the event cannot happen in that state. */
export function stateAfter(state: LeaseState, event: LeaseEvent): LeaseState | undefined {
  const transitions: Partial<Record<LeaseEvent, LeaseState>> = TRANSITIONS[state];
  return transitions[event];
}

const FINAL = new Set(LEASE_STATES.filter((state) => Object.keys(TRANSITIONS[state]).length === 0));

export function isFinal(state: LeaseState): boolean {
  return FINAL.has(state);
}
