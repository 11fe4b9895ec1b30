import { setFlagsFromString } from 'node:v8';
import { noAdvertisement, readAdvertisementFiles, readAdvertisements } from '../../service/advertisements/sources.ts';
import { RefusedError } from '../../service/errors.ts';
import { Planner } from '../../service/planner.ts';

export interface FederationOptions {
  readonly ads?: readonly string[];
  readonly rules?: string;
  readonly budget?: number;
}

/**
 * V8 recompiles code once it has run for a while, which takes a third of a short command's CPU time and comes too late
 * to repay it. It now waits ten to thirty times as long, so large inputs still get the faster code.
 */
function delayOptimisation(): void {
  setFlagsFromString('--wasm-tiering-budget=50000000');
  // After Node 20 this flag is gone, and a cheaper compiler comes first.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=800000');
}

/** A planner over the `--ads` files, with no ledger and no threads, for a command that answers once and ends. */
export async function openPlanner({ ads = [], rules, budget }: FederationOptions): Promise<Planner> {
  delayOptimisation();
  const planner = new Planner({ rules, budget, workers: false });
  const descriptions = await readAdvertisements(await readAdvertisementFiles(ads));
  const publication = planner.federation.knowledge.prepare(descriptions);
  const { reasons } = publication;
  if (reasons.length > 0) throw new RefusedError({ outcome: 'invalid', reasons, warnings: [] });
  publication.commit();
  if (ads.length > 0 && planner.federation.knowledge.domains.length === 0) throw noAdvertisement(ads);
  return planner;
}
