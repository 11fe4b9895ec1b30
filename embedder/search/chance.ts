/** Numbers from 0 to 1 by Marsaglia's xorshift, always from the same seed, so that plans repeat. */
export function seededChance(): () => number {
  const state = Int32Array.of(0x2545f491);
  return () => {
    state[0]! ^= state[0]! << 13;
    state[0]! ^= state[0]! >>> 17;
    state[0]! ^= state[0]! << 5;
    return (state[0]! >>> 8) / 2 ** 24;
  };
}
