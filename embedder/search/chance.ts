/** Numbers from 0 to 1 by Marsaglia's xorshift, from a fixed seed, so that plans repeat. */
export function seededChance(seed = 0): () => number {
  const state = Int32Array.of(0x2545f491 ^ Math.imul(seed, 0x9e3779b1) || 1);
  return () => {
    state[0]! ^= state[0]! << 13;
    state[0]! ^= state[0]! >>> 17;
    state[0]! ^= state[0]! << 5;
    return (state[0]! >>> 8) / 2 ** 24;
  };
}
