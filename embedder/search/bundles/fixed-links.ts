import { bookedRates } from '../../../model/paths.ts';
import { hasVolume, isUnit, type PendingLink } from '../problem.ts';
import type { Terminal } from '../routing/query.ts';

/** A link whose ends are known before anything is placed. */
export interface FixedLink {
  readonly link: PendingLink;
  /** In the order of the link's ends. Nodes may attach through any port here, which only makes routing easier. */
  readonly terminals: readonly Terminal[];
}

/** Undefined if the link needs no new route from end to end, or the search has a choice of where it ends. */
export function withFixedEnds(link: PendingLink): FixedLink | undefined {
  if (link.kept || link.requested.sharedTag !== undefined || hasVolume(link)) return undefined;
  const terminals = new Map<unknown, Terminal>();
  for (const end of link.ends) {
    if (!isUnit(end)) terminals.set(end, end);
    else {
      const open = end.pending.length > 0 ? end.pools : [];
      if (open.some((pool) => pool.switch !== open[0]?.switch)) return undefined;
      for (const pool of [...end.kept.map(({ pool }) => pool), ...open])
        terminals.set(pool.switch, { domain: pool.site, switch: pool.switch });
    }
  }
  return terminals.size > 1 ? { link, terminals: [...terminals.values()] } : undefined;
}

/** What a link sends along its route, and against it. */
export const ratesOf = ({ limits }: PendingLink): readonly [number, number] => bookedRates(limits);
