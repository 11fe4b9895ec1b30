import { claimsOf } from '../embedder/claims.ts';
import { embed } from '../embedder/embed.ts';
import { type Claim, Load } from '../embedder/load.ts';
import type { Substrate } from '../embedder/substrate.ts';
import { Admission } from './admission.ts';
import { type EmbeddingWorkload, type Id, requestOf, substrateOf } from './embedding-workload.ts';

/** An online broker has no use for a proof that a request is infeasible, so it gives up much sooner than `embed`. */
const onlineBudget = ({ wires }: Substrate): number => 110_000 + 800 * wires.length;

/** One line of the trace. `hosts` follows the request's nodes, and `paths` its links. */
export type Answer =
  | { readonly id: Id; readonly accepted: false }
  | { readonly id: Id; readonly accepted: true; readonly hosts: Id[]; readonly paths: Id[][] };

export interface ReplayOptions {
  /** Search steps for each request. */
  readonly budget?: number;
  /** Accepts every request for which a plan is found, as a server does, and leaves `Admission` out. */
  readonly acceptAll?: boolean;
}

/** Answers each request as it arrives, with no look-ahead, and frees what it holds when its lifetime ends. */
export function* replayEmbeddings(workload: EmbeddingWorkload, options: ReplayOptions = {}): Generator<Answer> {
  const substrate = substrateOf(workload.substrate);
  const budget = options.budget ?? onlineBudget(substrate);
  const admission = new Admission();
  const hosts = new Map(substrate.domains.map(({ id }, index) => [id, workload.substrate.nodes[index]?.id]));
  const hostOf = ({ domain }: { domain: string }): Id => hosts.get(domain) as Id;
  const booked = new Load();
  /** The last to leave comes first. */
  const live: { end: number; claims: Claim[] }[] = [];
  for (const request of workload.requests) {
    const { id, arrival, lifetime } = request;
    while ((live.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= arrival) booked.remove(live.pop()?.claims ?? []);
    const isTried = admission.admits(request) || options.acceptAll || live.length === 0;
    const plan = isTried ? embed(substrate, requestOf(request), { booked, budget, explain: false }) : undefined;
    admission.record(plan?.outcome === 'embedded');
    if (plan?.outcome !== 'embedded') {
      yield { id, accepted: false };
      continue;
    }
    const [end, claims] = [arrival + lifetime, claimsOf(substrate, plan)];
    booked.add(claims);
    live.splice(live.findLastIndex((other) => other.end > end) + 1, 0, { end, claims });
    yield {
      id,
      accepted: true,
      hosts: plan.nodes.map(hostOf),
      paths: plan.links.map(({ paths }) => paths.flat().map(hostOf)),
    };
  }
}
