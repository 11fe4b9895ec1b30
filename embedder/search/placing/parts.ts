import { POOL_MEASURES, type PoolMeasure } from '../../../model/domain.ts';
import type { Offer } from '../../substrate.ts';
import type { Books } from '../books.ts';
import type { Part, Unit } from '../problem.ts';

const MEASURES = POOL_MEASURES.length;
/** Sizes may be fractions, such as half a core, whose sums are not exact. */
const ROUNDING = 1e-9;

/** What one member takes from a pool in the `measure`th of `POOL_MEASURES`. */
export function chargeOf(unit: Unit, offer: Offer, measure: number): number {
  if (offer.capacity[measure] === Number.POSITIVE_INFINITY) return 0;
  return unit.size[measure] ?? offer.pool.unit?.[POOL_MEASURES[measure]!] ?? 0;
}

/** How many members the pool could take, unrounded. */
export function headroom(books: Books, unit: Unit, offer: Offer): number {
  let room = Number.POSITIVE_INFINITY;
  for (let measure = 0; measure < MEASURES; measure++) {
    const charge = chargeOf(unit, offer, measure);
    if (charge > 0) room = Math.min(room, books.free(offer, measure) / charge);
  }
  return room + ROUNDING;
}

/** How many members the pool can take, given the unit's together and apart rules. */
export function roomIn(books: Books, unit: Unit, offer: Offer): number {
  return Math.min(Math.floor(headroom(books, unit, offer)), roomByRules(unit, offer));
}

function roomByRules(unit: Unit, offer: Offer): number {
  let room = Number.POSITIVE_INFINITY;
  for (const { kind, parts } of unit.rules) {
    if (kind === 'apart') room = parts.some((part) => part.offer.site === offer.site) ? 0 : Math.min(room, 1);
    else if (parts.length > 0 && parts[0]!.offer.site !== offer.site) room = 0;
  }
  return room;
}

/** What the roomiest pool lacks. */
export interface Shortfall {
  readonly offer: Offer;
  readonly measure: PoolMeasure;
  readonly needed: number;
  readonly free: number;
}

/** Undefined if a pool has the room, so that only a together or apart rule can be in the way. */
export function shortfallOf(books: Books, unit: Unit, count: number, offers: readonly Offer[]): Shortfall | undefined {
  const allowed = offers.filter((offer) => roomByRules(unit, offer) >= count);
  const [offer] = allowed.sort((a, b) => headroom(books, unit, b) - headroom(books, unit, a));
  if (!offer) return undefined;
  return POOL_MEASURES.map((measure, index) => ({
    offer,
    measure,
    needed: count * chargeOf(unit, offer, index),
    free: books.free(offer, index),
  })).find(({ needed, free }) => needed > free);
}

export function putPart(books: Books, part: Part): void {
  const { unit, offer, count } = part;
  unit.parts.push(part);
  for (const rule of unit.rules) rule.parts.push(part);
  for (const net of unit.nets) {
    if (!part.isKept) net.waiting -= count;
    if (!net.anchors.some((anchor) => anchor.offer === offer)) net.anchors.push(part);
  }
  if (!part.isKept) chargeFor(books, part, count);
}

/** Undoes the latest `putPart`. */
export function liftPart(books: Books, part: Part): void {
  const { unit, count } = part;
  unit.parts.pop();
  for (const rule of unit.rules) rule.parts.pop();
  for (const net of unit.nets) {
    net.waiting += count;
    if (net.anchors.at(-1) === part) net.anchors.pop();
  }
  chargeFor(books, part, -count);
}

function chargeFor(books: Books, { unit, offer }: Part, count: number): void {
  for (let measure = 0; measure < MEASURES; measure++) {
    const charge = chargeOf(unit, offer, measure);
    if (charge > 0) books.charge(offer, measure, count * charge);
  }
}
