import { unmetWishes } from '../embedder/verify/requested.ts';
import type { Plan } from '../model/plan.ts';
import type { Source } from '../ontology/description.ts';
import type { DryRun, Planner } from './planner.ts';

/** Pairs a request with a plan that was given for it earlier. The plan must give it all that it asks for. */
export async function recall(planner: Planner, source: Source, plan: Plan): Promise<DryRun> {
  const result = await planner.plan(source, async (request) => {
    const reasons = unmetWishes(planner.federation.substrate, request, plan);
    return reasons.length > 0 ? { outcome: 'invalid', reasons, warnings: [] } : plan;
  });
  // The plan has its warnings already.
  return result.outcome === 'embedded' ? { ...result, plan } : result;
}
