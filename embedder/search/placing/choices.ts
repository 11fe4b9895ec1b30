import type { Offer } from '../../substrate.ts';
import { hostingPrice } from '../prices.ts';
import type { Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { headroom, roomIn } from './parts.ts';
import { offerAtHome } from './survey.ts';

/** What steers one attempt. Neither changes what can be found, only how soon. */
export interface Advice {
  /** A good pool for each unit. It holds only while every earlier hint was followed. */
  readonly hints: Map<Unit, Offer>;
  readonly penalties: ReadonlyMap<number, number>;
}

/** A pool in the one order in which a split takes them, so that no split is tried twice. */
interface Queued {
  readonly offer: Offer;
  readonly next: Queued | undefined;
  /** How many members it and those after it have room for: in all, and in any one of them. */
  readonly room: number;
  readonly mostInOne: number;
}

/** The members that are still to be placed. Once a split has begun, only the pools in its `queue` are left to them. */
export interface Remainder {
  readonly count: number;
  readonly maySpan: boolean;
  readonly queue?: Queued;
}

export interface Choice {
  readonly offer: Offer;
  readonly count: number;
  readonly rest?: Remainder;
}

/** How many sites around its neighbours are priced for a unit's first choice. */
const NEARBY = 64;

export function offersOpenTo({ parts, offers }: Unit, { queue, maySpan }: Remainder): readonly Offer[] {
  const queued: Offer[] = [];
  for (let entry = queue; entry; entry = entry.next) queued.push(entry.offer);
  const left = queue ? queued : offers;
  if (maySpan || parts.length === 0) return left;
  return left.filter(({ site }) => parts.some((part) => part.offer.site === site));
}

/** The remainder whole in each pool that holds it, the cheapest first; then each way to begin a split. */
export function* choicesFor(state: SearchState, unit: Unit, advice: Advice, remainder: Remainder): Generator<Choice> {
  const { count, queue } = remainder;
  if (queue && queue.mostInOne < count) return yield* splits(state, unit, remainder, queue);
  const offers = offersOpenTo(unit, remainder);
  const costOf = (offer: Offer, linkCost: number): number =>
    linkCost + hostingPrice(count, headroom(state.books, unit, offer)) + (advice.penalties.get(offer.site) ?? 0);
  const roomOf = (offer: Offer): number => roomIn(state.books, unit, offer);

  // The likely answer comes first, since ranking every pool is slow in a large federation.
  const hint = advice.hints.get(unit);
  const nearest = (): Offer | undefined =>
    state.survey
      .take(unit, NEARBY)
      .cheapest(offers, (offer, linkCost, least) => (roomOf(offer) >= count ? costOf(offer, linkCost) : least));
  const first =
    (hint && offers.includes(hint) && roomOf(hint) >= count ? hint : undefined) ??
    offerAtHome(state.books, unit, offers, count) ??
    (offers.length > 1 ? nearest() : undefined);
  if (first) yield { offer: first, count };
  if (hint) advice.hints.clear();

  state.budget.spend(10 * offers.length);
  const survey = state.survey.take(unit, offers.length > 1 ? undefined : 0);
  const ranked = offers
    .map((offer) => ({ offer, room: roomOf(offer), cost: costOf(offer, survey.costAt(offer.site)) }))
    .filter(({ room }) => room > 0)
    .sort((a, b) => a.cost - b.cost);
  for (const { offer, room } of ranked) if (room >= count && offer !== first) yield { offer, count };
  if (count === 1) return;

  const weight = ({ offer, room }: (typeof ranked)[number]): number =>
    Math.min(room, count) / (1 + (advice.penalties.get(offer.site) ?? 0));
  const roomiestFirst = ranked
    .sort((a, b) => weight(b) - weight(a))
    .reduceRight<Queued | undefined>(
      (next, { offer, room }) => ({
        offer,
        next,
        room: room + (next?.room ?? 0),
        mostInOne: Math.max(room, next?.mostInOne ?? 0),
      }),
      undefined,
    );
  yield* splits(state, unit, remainder, roomiestFirst);
}

function* splits(
  state: SearchState,
  unit: Unit,
  { count, maySpan }: Remainder,
  queue: Queued | undefined,
): Generator<Choice> {
  for (let entry = queue; entry?.next && entry.room >= count; entry = entry.next) {
    const { offer, next } = entry;
    state.budget.spend(10);
    const isOpen = maySpan || unit.parts.length === 0 || unit.parts.some((part) => part.offer.site === offer.site);
    const most = isOpen ? Math.min(roomIn(state.books, unit, offer), count - 1) : 0;
    const roomAfter = maySpan ? next.room : roomBeside(state, unit, offer);
    for (let taken = most; taken >= Math.max(1, count - roomAfter); taken--) {
      yield { offer, count: taken, rest: { count: count - taken, maySpan, queue: next } };
    }
  }
}

/** The room in the site's other pools. */
function roomBeside({ books, substrate }: SearchState, unit: Unit, offer: Offer): number {
  const others = substrate
    .offersAt(offer.site)
    .filter((other) => other !== offer && other.pool.kind === offer.pool.kind);
  return others.reduce((room, other) => room + roomIn(books, unit, other), 0);
}
