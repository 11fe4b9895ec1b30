import type { Offer } from '../../substrate.ts';
import { Conflict, type Decision } from '../backjump.ts';
import { isFree, type Part, staysApart, type Unit } from '../problem.ts';
import { probeNet, routeReadyNets } from '../routing/net.ts';
import type { SearchState } from '../state.ts';
import { type Advice, choicesFor, offersOpenTo, type Remainder } from './choices.ts';
import { headroom, liftPart, putPart, roomIn, shortfallOf } from './parts.ts';

/** Places a unit: whole in the cheapest pool if it can, else in as few pools as it takes. */
export function placeUnit(state: SearchState, unit: Unit, advice: Advice): Decision {
  const count = unit.pending.length;
  return placeRemainder(state, unit, advice, { count, maySpan: maySpan(state, unit) });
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
      failure ??= yield rest ? [() => placeRemainder(state, unit, advice, rest)] : routeReadyNets(state, unit.nets);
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

/** The placements that kept the remainder out of some pool. */
function partsInTheWay({ problem, books, budget }: SearchState, unit: Unit, remainder: Remainder): object[] {
  budget.spend(problem.units.length + unit.offers.length);
  const short = new Set(
    offersOpenTo(unit, remainder).filter((offer) => headroom(books, unit, offer) < remainder.count),
  );
  return [
    ...unit.parts,
    ...unit.rules.flatMap(({ kind, parts }) => (kind === 'together' ? parts.slice(0, 1) : parts)),
    ...problem.units.flatMap(({ parts }) =>
      parts.filter(({ offer }) => short.has(offer)).map((part) => part.room ?? part),
    ),
  ];
}
