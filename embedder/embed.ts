import type { Embedding, Plan } from '../model/plan.ts';
import type { Request } from '../model/request.ts';
import { BoundsCheck } from './applications/unmet-bounds.ts';
import { wireApplication } from './applications/wire-application.ts';
import { warningsOf } from './assembly/warnings.ts';
import { workflowOf } from './assembly/workflow.ts';
import { resizedInPlace, withEndTags, withinAskedTags, withoutBackups } from './changes/revise.ts';
import { withCarriedPorts } from './indexing/optical.ts';
import { type Booked, IDLE } from './load.ts';
import { explain } from './refusal/explain.ts';
import { Budget } from './search/budget.ts';
import { reclaimScratch } from './search/scratch.ts';
import { solve } from './solve.ts';
import type { Substrate } from './substrate.ts';

/** Some tens of milliseconds: enough for nearly every request, and short enough for a server's event loop. */
export const QUICK_BUDGET = 1_000_000;
/** A few seconds. */
export const DEFAULT_BUDGET = 200_000_000;

export interface EmbedOptions {
  /** What other slices hold during the request's term. It leaves out the claims of `keep`. */
  readonly booked?: Booked | undefined;
  /** The slice's present plan, for a modify or a repair. Whatever is still asked for and still works stays put. */
  readonly keep?: Plan | undefined;
  /** The ids of links of `keep` that are routed again, whether or not their routes still work. */
  readonly reroute?: ReadonlySet<string> | undefined;
  /** The ids of failed domains, devices, ports, hosts and placed nodes. */
  readonly failed?: ReadonlySet<string> | undefined;
  /** In search steps. A larger budget never changes an answer other than `undecided`. */
  readonly budget?: number | undefined;
  /** False for callers that only probe: a refusal then has no diagnosis and no suggestions. */
  readonly explain?: boolean | undefined;
}

const NO_FAILURES: ReadonlySet<string> = new Set();

/** Places a request's nodes and routes its links, all or nothing. The same inputs always give the same answer. */
export function embed(substrate: Substrate, request: Request, given: EmbedOptions = {}): Embedding {
  const options = given.failed?.size ? { ...given, failed: withCarriedPorts(substrate, given.failed) } : given;
  if (!options.keep) return embedAround(substrate, request, options);
  const revised = embedKeeping(options.keep, substrate, request, options);
  return revised.outcome === 'embedded' ? withinAskedTags(substrate, request, revised) : revised;
}

function embedKeeping(old: Plan, substrate: Substrate, request: Request, options: EmbedOptions): Embedding {
  const { booked = IDLE, reroute } = options;
  const pinned = withEndTags(substrate, request, old);
  const keep = reroute?.size ? { ...old, links: old.links.filter(({ id }) => !reroute.has(id)) } : old;
  const resized = resizedInPlace(substrate, booked, request, keep);
  const inPlace = resized && embedAround(substrate, pinned, { ...options, keep: resized });
  // A link that grows in place may leave no room for the rest of the change. It is then routed again too.
  if (inPlace && inPlace.outcome !== 'infeasible') return inPlace;
  const whole = embedAround(substrate, pinned, { ...options, keep });
  const bare = whole.outcome === 'infeasible' ? withoutBackups(pinned, old, options.failed) : undefined;
  if (!bare) return whole;
  const restored = embedAround(substrate, bare.request, { ...options, keep, explain: false });
  if (restored.outcome !== 'embedded') return whole;
  return { ...restored, warnings: [...restored.warnings, ...bare.warnings] };
}

function embedAround(substrate: Substrate, request: Request, options: EmbedOptions): Embedding {
  const { booked = IDLE, keep, failed = NO_FAILURES } = options;
  reclaimScratch();
  const circumstances = { substrate, booked, keep, failed };
  const budget = new Budget(options.budget ?? DEFAULT_BUDGET);
  const { application } = request;
  const bounds = application && new BoundsCheck(request, application);
  const embeds = (resized: Request): boolean => solve(circumstances, resized, budget).outcome === 'embedded';
  const unmet = bounds?.reasons(options.explain === false ? undefined : embeds);
  if (unmet?.length) return { outcome: 'infeasible', reasons: unmet, warnings: [] };

  const result = solve(circumstances, request, budget);
  if (result.outcome === 'embedded') {
    const { nodes, links, choices } = result;
    const placed = { nodes, links, ...(application && wireApplication(application, request.nodes, nodes, keep)) };
    const workflow = workflowOf(substrate, request, placed, choices, keep);
    return { outcome: 'embedded', ...placed, workflow, warnings: warningsOf(substrate, request, result, keep) };
  }
  if (options.explain === false)
    return { outcome: result.outcome, reasons: 'reasons' in result ? result.reasons : [], warnings: [] };
  const refusal = explain(circumstances, request, result, budget);
  return bounds ? { ...refusal, reasons: refusal.reasons.map((reason) => bounds.vetted(reason)) } : refusal;
}
