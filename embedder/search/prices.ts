/**
 * Resources cost more as they run out, so that today's plan leaves room for tomorrow's. Every price is a share of
 * something, so units and scale do not matter.
 */

/** What crossing a wire costs even at no bandwidth: it uses up a tag, and gives a controller one more step. */
const WIRE = 0.01;

export function wirePrice(bandwidth: number, spare: number): number {
  return bandwidth === 0 ? WIRE : WIRE + bandwidth / spare;
}

export function poolPrice(amount: number, free: number): number {
  return amount === 0 ? 0 : amount / free;
}
