/**
 * Working arrays for one embedding. Fresh memory costs more to touch than a whole search in a large federation takes,
 * so each embedding carves its first arrays from one buffer. That is safe because `embed` is synchronous, and nothing
 * in its result points here.
 */
const buffer = new ArrayBuffer(4 * 2 ** 20);
let used = 0;

export function reclaimScratch(): void {
  used = 0;
}

function carve(bytes: number): number | undefined {
  if (used + bytes > buffer.byteLength) return undefined;
  const start = used;
  used += Math.ceil(bytes / 8) * 8;
  return start;
}

/** The contents are left over from earlier use. */
export function scratchFloats(length: number): Float64Array {
  const start = carve(8 * length);
  return start === undefined ? new Float64Array(length) : new Float64Array(buffer, start, length);
}

export function scratchInts(length: number): Int32Array {
  const start = carve(4 * length);
  return start === undefined ? new Int32Array(length) : new Int32Array(buffer, start, length);
}
