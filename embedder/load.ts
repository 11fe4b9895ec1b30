import { leftOf, plus } from '../model/amounts.ts';
import type { PoolMeasure } from '../model/domain.ts';
import { hasTag, NO_TAGS, subtractTags, type TagSet, tagRange, uniteTags } from '../model/tags.ts';

/** `bandwidth` is held in both directions. What one direction holds on top of that is `outbound` or `inbound`. */
export const DIRECTIONS = ['outbound', 'inbound'] as const;
export const PORT_MEASURES = ['bandwidth', ...DIRECTIONS, 'circuits'] as const;

/** Pool measures are booked on a pool and on a host, and the others on a port. */
export type Measure = PoolMeasure | (typeof PORT_MEASURES)[number];

export const isDirection = (measure: string): measure is (typeof DIRECTIONS)[number] =>
  measure === 'outbound' || measure === 'inbound';

/**
 * One thing that a plan holds. A tag is held on a whole domain, or on one port of a domain that translates.
 * What is claimed on a host is claimed on its pool as well, so a total must leave out the one or the other.
 */
export type Claim =
  | { readonly measure: Measure; readonly on: string; readonly amount: number; readonly isOnHost?: true }
  | { readonly measure: 'tag'; readonly on: string; readonly tag: number };

/** What others hold during a request's term. The embedder asks only about what its search reaches. */
export interface Booked {
  /** The most that is held at any one moment. */
  amount(measure: Measure, on: string): number;
  /** Every tag that is held at some moment. */
  tags(on: string): TagSet;
}

export const IDLE: Booked = { amount: () => 0, tags: () => NO_TAGS };

/** What is held in the busier direction of a port. A link that books both directions alike can have the rest. */
export function busiestWay(booked: Booked, port: string): number {
  return booked.amount('bandwidth', port) + Math.max(booked.amount('outbound', port), booked.amount('inbound', port));
}

/** Claims that are all held at once. */
export class Load implements Booked {
  /** By measure first, since the search asks every port about some that nobody holds. */
  readonly #amounts = new Map<Measure, Map<string, number>>();
  readonly #tags = new Map<string, TagSet>();

  constructor(claims: Iterable<Claim> = []) {
    this.add(claims);
  }

  amount(measure: Measure, on: string): number {
    return this.#amounts.get(measure)?.get(on) ?? 0;
  }

  tags(on: string): TagSet {
    return this.#tags.get(on) ?? NO_TAGS;
  }

  add(claims: Iterable<Claim>): void {
    for (const claim of claims) this.#change(claim, 1);
  }

  remove(claims: Iterable<Claim>): void {
    for (const claim of claims) this.#change(claim, -1);
  }

  #change(claim: Claim, sign: 1 | -1): void {
    if (claim.measure === 'tag') {
      this.#tags.set(claim.on, (sign > 0 ? uniteTags : subtractTags)(this.tags(claim.on), tagRange(claim.tag)));
      return;
    }
    const { measure, on, amount } = claim;
    const amounts = this.#amounts.get(measure) ?? new Map<string, number>();
    this.#amounts.set(measure, amounts.set(on, plus(measure, amounts.get(on) ?? 0, sign * amount)));
  }
}

/** Both loads at once. */
export function combined(a: Booked, b: Booked): Booked {
  return {
    amount: (measure, on) => plus(measure, a.amount(measure, on), b.amount(measure, on)),
    tags: (on) => uniteTags(a.tags(on), b.tags(on)),
  };
}

/** What `claims` hold over and above `others`. Each list names a resource once. */
export function claimsBeyond(claims: readonly Claim[], others: readonly Claim[]): Claim[] {
  const held = new Load(others);
  return claims.flatMap((claim): Claim[] => {
    if (claim.measure === 'tag') return hasTag(held.tags(claim.on), claim.tag) ? [] : [claim];
    const amount = leftOf(claim.measure, claim.amount, held.amount(claim.measure, claim.on));
    return amount > 0 ? [{ ...claim, amount }] : [];
  });
}

/** Whether the load holds that tag, or any of that resource. */
export function touches(load: Load, claim: Claim): boolean {
  return claim.measure === 'tag' ? hasTag(load.tags(claim.on), claim.tag) : load.amount(claim.measure, claim.on) > 0;
}

/** The same claims, with each resource named once. */
export function merged(claims: readonly Claim[]): Claim[] {
  const load = new Load(claims);
  const once = new Map(
    claims.map((claim) => [`${claim.measure} ${claim.measure === 'tag' && claim.tag} ${claim.on}`, claim]),
  );
  return [...once.values()].map((claim) =>
    claim.measure === 'tag' ? claim : { ...claim, amount: load.amount(claim.measure, claim.on) },
  );
}
