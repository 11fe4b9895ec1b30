import type { Offer } from '../../substrate.ts';
import { Conflict, type Decision, type Task } from '../backjump.ts';
import { hostingPrice } from '../prices.ts';
import { isFree, type Part, staysApart, type Unit } from '../problem.ts';
import { probeNet, routeNet } from '../routing/net.ts';
import type { SearchState } from '../state.ts';
import { headroom, liftPart, putPart, roomIn, shortfallOf } from './parts.ts';
import { offerAtHome } from './survey.ts';

/** What steers one attempt. Neither changes what can be found, only how soon. */
export interface Advice {
  /** A good pool for each unit. It holds only while every earlier hint was followed. */
  readonly hints: Map<Unit, Offer>;
  readonly penalties: ReadonlyMap<number, number>;
}

/** The members that are still to be placed, and the pools left to them. */
interface Remainder {
  readonly count: number;
  readonly offers: readonly Offer[];
  readonly maySpan: boolean;
}

interface Choice {
  readonly offer: Offer;
  readonly count: number;
  readonly rest?: Remainder;
}

/** How many sites around its neighbours are priced for a unit's first choice. */
const NEARBY = 64;

/** Places a unit: whole in the cheapest pool if it can, else in as few pools as it takes. */
export function placeUnit(state: SearchState, unit: Unit, advice: Advice): Decision {
  const count = unit.pending.length;
  return placeRemainder(state, unit, advice, { count, offers: unit.offers, maySpan: maySpan(state, unit) });
}

function maySpan(state: SearchState, unit: Unit): boolean {
  const { group } = unit.node;
  if (!group || group.splittable !== undefined) return group?.splittable ?? true;
  const rooms = new Map<number, number>();
  for (const offer of unit.offers) {
    const isWithKept = unit.parts.length === 0 || unit.parts.some((part) => part.offer.site === offer.site);
    const room = isWithKept ? roomIn(state.books, unit, offer) : 0;
    rooms.set(offer.site, staysApart(unit) ? room : room + (rooms.get(offer.site) ?? 0));
    if (rooms.get(offer.site)! >= unit.pending.length) return false;
  }
  return true;
}

function* placeRemainder(state: SearchState, unit: Unit, advice: Advice, remainder: Remainder): Decision {
  const conflict = new Conflict();
  let hopeless: Offer | undefined;
  for (const { offer, count, rest } of choicesFor(state, unit, advice, remainder)) {
    if (offer === hopeless) continue;
    const part = { unit, offer, count, room: {} };
    let failure: Conflict | undefined;
    putPart(state.books, part);
    state.placedParts++;
    try {
      failure = probeNets(state, part);
      if (failure) hopeless = offer;
      failure ??= yield rest ? [() => placeRemainder(state, unit, advice, rest)] : linksCompletedBy(state, unit);
    } finally {
      state.placedParts--;
      liftPart(state.books, part);
    }
    const wasInTheWay = failure.acquit(part.room);
    if (!failure.acquit(part) && !wasInTheWay) return failure;
    // Putting fewer here only leaves more for elsewhere, unless that frees room or turns a path into a star.
    if (!wasInTheWay && rest && rest.count > 1) hopeless = offer;
    conflict.absorb(failure, state.budget);
  }
  state.noteDeadEnd(() => {
    const shortfall = shortfallOf(state.books, unit, remainder.count, offersOpenTo(unit, remainder));
    return { kind: 'unit', unit, shortfall };
  });
  return conflict.blameAll(partsInTheWay(state, unit, remainder));
}

function probeNets(state: SearchState, part: Part): Conflict | undefined {
  if (!isFree(part.unit)) return undefined;
  for (const net of part.unit.nets) {
    const failure = net.waiting > 0 && probeNet(state, net, part);
    if (failure) return failure;
  }
  return undefined;
}

function linksCompletedBy(state: SearchState, unit: Unit): Task[] {
  return unit.nets.filter(({ waiting }) => waiting === 0).map((net) => () => routeNet(state, net));
}

function offersOpenTo({ parts }: Unit, { offers, maySpan }: Remainder): readonly Offer[] {
  if (maySpan || parts.length === 0) return offers;
  return offers.filter(({ site }) => parts.some((part) => part.offer.site === site));
}

function* choicesFor(state: SearchState, unit: Unit, advice: Advice, remainder: Remainder): Generator<Choice> {
  const { books, budget } = state;
  const { count } = remainder;
  const offers = offersOpenTo(unit, remainder);
  const costOf = (offer: Offer, linkCost: number): number =>
    linkCost + hostingPrice(count, headroom(books, unit, offer)) + (advice.penalties.get(offer.site) ?? 0);
  const costIfRoom = (offer: Offer, linkCost: number, least: number): number =>
    roomIn(books, unit, offer) >= count ? costOf(offer, linkCost) : least;
  // The likely answer comes first, since ranking every pool is slow in a large federation.
  const hint = advice.hints.get(unit);
  const first =
    (hint && offers.includes(hint) && roomIn(books, unit, hint) >= count ? hint : undefined) ??
    offerAtHome(books, unit, offers, count) ??
    (offers.length > 1 ? state.survey.take(unit, NEARBY).cheapest(offers, costIfRoom) : undefined);
  if (first) yield { offer: first, count };
  if (hint) advice.hints.clear();

  budget.spend(10 * offers.length);
  const survey = state.survey.take(unit, offers.length > 1 ? undefined : 0);
  const ranked = offers
    .map((offer) => ({
      offer,
      room: roomIn(books, unit, offer),
      cost: costOf(offer, survey.costAt(offer.site)),
    }))
    .filter(({ room }) => room > 0)
    .sort((a, b) => a.cost - b.cost);
  for (const { offer, room } of ranked) if (room >= count && offer !== first) yield { offer, count };
  if (count === 1) return;

  // Each split takes pools in one order, the roomiest first, so that none is tried twice.
  const weight = ({ offer, room }: (typeof ranked)[number]): number =>
    Math.min(room, count) / (1 + (advice.penalties.get(offer.site) ?? 0));
  ranked.sort((a, b) => weight(b) - weight(a));
  for (const [index, { offer, room }] of ranked.entries()) {
    const later = ranked.slice(index + 1).filter((other) => remainder.maySpan || other.offer.site === offer.site);
    budget.spend(ranked.length);
    const fewest = Math.max(1, count - later.reduce((all, other) => all + other.room, 0));
    const rest = { ...remainder, offers: later.map((other) => other.offer) };
    for (let taken = Math.min(room, count - 1); taken >= fewest; taken--) {
      yield { offer, count: taken, rest: { ...rest, count: count - taken } };
    }
  }
}

/** The placements that kept the remainder out of some pool. */
function partsInTheWay({ problem, books, budget }: SearchState, unit: Unit, remainder: Remainder): object[] {
  budget.spend(problem.units.length + remainder.offers.length);
  const short = new Set(remainder.offers.filter((offer) => headroom(books, unit, offer) < remainder.count));
  return [
    ...unit.parts,
    ...unit.rules.flatMap(({ kind, parts }) => (kind === 'together' ? parts.slice(0, 1) : parts)),
    ...problem.units.flatMap(({ parts }) =>
      parts.filter(({ offer }) => short.has(offer)).map((part) => part.room ?? part),
    ),
  ];
}
