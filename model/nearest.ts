import { distance } from 'fastest-levenshtein';

/** Edit distance takes the product of two lengths, and no real name is longer than this. */
const LONGEST_COMPARED = 300;

/** A third of the letters, and at least two; but a very short name is within two edits of any other. */
const likelySlip = (length: number): number => Math.floor(Math.min(length / 2, Math.max(2, length / 3)));

/** The first candidate whose name is nearest to a mistyped one, whatever the case, if any is within `mostEdits`. */
export function nearest<T>(
  typed: string,
  candidates: Iterable<T>,
  nameOf: (candidate: T) => string = String,
  mostEdits?: number,
): T | undefined {
  const wanted = typed.slice(0, LONGEST_COMPARED).toLowerCase();
  let least = (mostEdits ?? likelySlip(wanted.length)) + 1;
  let best: T | undefined;
  for (const candidate of candidates) {
    const name = nameOf(candidate);
    if (Math.abs(name.length - wanted.length) >= least) continue;
    const edits = distance(wanted, name.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}
