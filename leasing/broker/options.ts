import type { Substrate } from '../../embedder/substrate.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { AdvertisementChange } from '../records.ts';
import type { Policy } from '../scheduler/policy.ts';
import type { Searcher } from '../searcher.ts';

export interface BrokerOptions {
  readonly ledger: Ledger;
  /** The federation as it stands. */
  readonly substrate: () => Substrate;
  readonly searcher: Searcher;
  /** Told of the ledger's advertisements, at first and as they change, before anything is decided. Must not call the broker. */
  readonly onAdvertisements?: (changes: readonly AdvertisementChange[]) => Promise<void> | void;
  /** Told of faults in the background. */
  readonly onError?: (error: unknown) => void;
  readonly clock?: () => number;
  readonly policy?: Partial<Policy>;
  /** Until `start`, it neither polls nor moves any lease along. */
  readonly passive?: boolean;
}
