import type { Offer, Substrate } from '../../substrate.ts';
import { isUnit, type Net, type Part } from '../problem.ts';
import type { SearchState } from '../state.ts';
import type { Terminal } from './query.ts';

/** A terminal, and the placements that put it there. */
export interface Grounded extends Terminal {
  readonly grounds: readonly Part[];
}

/** Where a link ends as things stand: once in each site that holds a member, and at each stitch port. */
export function terminalsOf(state: SearchState, net: Net): Grounded[] {
  const terminals: Grounded[] = [];
  const seen = new Set<number>();
  for (const end of net.ends) {
    if (!isUnit(end)) terminals.push({ ...end, grounds: [] });
    else {
      for (const { offer } of end.parts) {
        if (!seen.has(offer.site)) terminals.push(terminalAt(state, net, offer.site));
        seen.add(offer.site);
      }
    }
  }
  return terminals;
}

export function terminalAt({ substrate, problem }: SearchState, net: Net, site: number): Grounded {
  const grounds = net.anchors.filter(({ offer }) => offer.site === site);
  const choices = grounds.map(({ offer }) => attachmentsOf(substrate, offer, problem.openflow));
  return { site, gates: anyOf(choices), grounds };
}

type Attachments = ReadonlySet<number> | undefined;

function anyOf(choices: readonly Attachments[]): Attachments {
  if (choices.length === 1) return choices[0];
  return choices.includes(undefined) ? undefined : new Set(choices.flatMap((gates) => [...gates!]));
}

const known = [new WeakMap<Offer, Attachments>(), new WeakMap<Offer, Attachments>()] as const;

/** The gates through which a pool's nodes reach other domains; undefined if that is all of the site's. */
function attachmentsOf(substrate: Substrate, offer: Offer, openflow: boolean): Attachments {
  const cache = known[openflow ? 1 : 0];
  if (cache.has(offer)) return cache.get(offer);
  const { firstArc, arcExit } = substrate;
  const wired = [...new Set(arcExit.subarray(firstArc[offer.site], firstArc[offer.site + 1]))].map((gate) =>
    substrate.gate(gate),
  );
  // A device with no wire of its own hangs behind the site's switch, whose ports hold no pool.
  const own = wired.filter(({ port }) => port.pools.includes(offer.pool.id));
  const reachable = own.length > 0 ? own : wired.filter(({ port }) => port.pools.length === 0);
  const candidates = reachable.length > 0 ? reachable : wired;
  const matching = candidates.filter(({ port }) => port.openflow === openflow);
  const gates = matching.length > 0 || openflow ? matching : candidates;
  cache.set(offer, gates.length === wired.length ? undefined : new Set(gates.map(({ index }) => index)));
  return cache.get(offer);
}
