import { setFlagsFromString } from 'node:v8';
import { RefusedError } from '../errors.ts';
import { byFileName, readAdvertisements } from '../federation.ts';
import { readSources } from '../files.ts';
import { Planner } from '../planner.ts';
import { UsageError } from './io.ts';

export interface FederationOptions {
  readonly ads?: readonly string[];
  readonly rules?: string;
  readonly budget?: number;
}

/**
 * V8 recompiles WebAssembly code once it has run a while, which costs a short command half of its CPU time and gains it
 * nothing. This is about thirty times the default while, so large inputs still get the faster code.
 */
const PATIENT_COMPILER = '--wasm-tiering-budget=50000000';

/** A planner over the `--ads` files, with no ledger and no threads, for a command that answers once and ends. */
export async function openPlanner({ ads = [], rules, budget }: FederationOptions): Promise<Planner> {
  setFlagsFromString(PATIENT_COMPILER);
  const planner = new Planner({ rules, budget, workers: false });
  const descriptions = await readAdvertisements(byFileName(await readSources(ads)));
  const publication = planner.federation.knowledge.prepare(descriptions);
  const { reasons } = publication;
  if (reasons.length > 0) throw new RefusedError({ outcome: 'invalid', reasons, warnings: [] });
  publication.commit();
  if (ads.length > 0 && planner.federation.knowledge.domains.length === 0) {
    throw new UsageError(`${ads.join(', ')}: no domain is advertised there`);
  }
  return planner;
}
