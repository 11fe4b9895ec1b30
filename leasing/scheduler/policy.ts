/** What an operator may decide about scheduling. Times are in milliseconds. */
export interface Policy {
  /** How long a ticket waits to be redeemed. */
  readonly ticketLife: number;
  /** How long before a maintenance window a running slice moves, so that its new route is up in time. */
  readonly maintenanceLead: number;
  /** Whether leases that say they are preemptible are ever suspended. */
  readonly preemption: boolean;
  /** The share of all cores that preemptible leases from the queue leave for leases that cannot wait. */
  readonly headroom: number;
  /** How fast one domain saves or restores a lease's memory, in MB/s. */
  readonly suspendRate: number;
  /** How fast memory travels when a lease resumes elsewhere, in Mbit/s. */
  readonly migrationRate: number;
  /** How fast the repository sends disk images, in Mbit/s. Absent means that they are everywhere already. */
  readonly transferRate?: number;
  /** How long a slice is kept once it is over and torn down. Absent means for good. */
  readonly keepFinished?: number;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

export const DEFAULT_POLICY: Policy = {
  ticketLife: 10 * MINUTE,
  maintenanceLead: 10 * MINUTE,
  preemption: true,
  headroom: 0.04,
  suspendRate: 32,
  migrationRate: 100,
};
