import type { Booked } from '../../embedder/load.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import type { Embedding, Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Policy } from '../scheduler/policy.ts';
import type { AdvertisementChange } from './records.ts';

export interface SearchOptions {
  readonly booked: Booked;
  readonly keep?: Plan;
  readonly failed: ReadonlySet<string>;
}

export interface BrokerOptions {
  readonly ledger: Ledger;
  /** The federation as it stands. */
  readonly substrate: () => Substrate;
  /** The search steps to spend under the lock; with 0, `search` is asked at once. The default is `QUICK_BUDGET`. */
  readonly quickBudget?: (request: Request) => number;
  /** Embeds what the quick budget could not settle. Other bookings go on meanwhile. */
  readonly search: (substrate: Substrate, request: Request, options: SearchOptions) => Promise<Embedding>;
  /** Told of the ledger's advertisements, at first and as they change, before anything is decided. Must not call the broker. */
  readonly onAdvertisements?: (changes: readonly AdvertisementChange[]) => Promise<void> | void;
  /** Told of faults in the background. */
  readonly onError?: (error: unknown) => void;
  readonly clock?: () => number;
  readonly policy?: Partial<Policy>;
  /** For a process that only looks after tokens or quotas: it neither polls nor moves any lease along. */
  readonly passive?: boolean;
}
