import type { Answer } from './embedding-replay.ts';
import type { EmbeddingWorkload } from './embedding-workload.ts';

export interface Score {
  readonly requests: number;
  readonly accepted: number;
  /** The CPU, GPUs and bandwidth that were accepted. */
  readonly revenue: number;
  /** Weighs each request by its lifetime, and charges bandwidth on every wire that it crosses. */
  readonly revenueToCost: number;
}

export const NO_SCORE: Score = { requests: 0, accepted: 0, revenue: 0, revenueToCost: 0 };

/** The score so far, after each answer. */
export function scoresOf({ requests }: EmbeddingWorkload, answers: readonly Answer[]): Score[] {
  let [accepted, revenue, timedRevenue, timedCost] = [0, 0, 0, 0];
  return requests.map(({ nodes, links, lifetime }, index) => {
    const answer = answers[index];
    if (answer?.accepted) {
      const cpu = nodes.reduce((sum, node) => sum + (node.cpu ?? 0) + (node.gpu ?? 0), 0);
      const worth = links.reduce((sum, { bandwidth }) => sum + bandwidth, cpu);
      const cost = links.reduce(
        (sum, { bandwidth }, link) => sum + bandwidth * ((answer.paths[link]?.length ?? 1) - 1),
        cpu,
      );
      accepted++;
      revenue += worth;
      timedRevenue += worth * lifetime;
      timedCost += cost * lifetime;
    }
    const revenueToCost = timedCost && Math.round((timedRevenue / timedCost) * 1e4) / 1e4;
    return { requests: index + 1, accepted, revenue, revenueToCost };
  });
}
