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

const MOST_EDITS = 4;
/** Letters that several names start or end with, such as `vmsite`, tell none of them apart if there are this many. */
const SHORTEST_AFFIX = 4;

const wordsOf = (name: string): string[] => name.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];

/**
 * The port, site or host that a name is a slip for. Such names are long and nearly alike, and a wrong guess moves a
 * circuit. So only the words that differ are compared, and a word that is a number or some other name is no slip.
 */
export function nearestPlace<T>(typed: string, places: readonly (readonly [name: string, place: T])[]): T | undefined {
  const wanted = typed.slice(0, LONGEST_COMPARED).toLowerCase();
  const near = places
    .filter(([name]) => Math.abs(name.length - wanted.length) <= MOST_EDITS)
    .map(([name, place]) => ({ name, place, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ edits }) => edits <= MOST_EDITS);
  if (near.length === 0) return undefined;
  const known = new Set(places.flatMap(([name]) => wordsOf(name)));
  // Hundreds of names may differ from the typed one in the same word.
  const verdicts = new Map<string, boolean>();
  const isJudgedSlip = (pair: [string, string]): boolean => {
    if (!verdicts.has(`${pair}`)) verdicts.set(`${pair}`, isSlip(...pair, known));
    return verdicts.get(`${pair}`) as boolean;
  };
  const slips = near.filter(({ name }) => differingWords(wanted, name).every(isJudgedSlip));
  const [best, ...others] = slips.sort((a, b) => a.edits - b.edits);
  return others.some(({ place, edits }) => edits === best?.edits && place !== best.place) ? undefined : best?.place;
}

/** Word against word or, if one name has more of them, all that lies between what the two start and end with. */
function differingWords(typed: string, name: string): [typed: string, meant: string][] {
  const [one, other] = [wordsOf(typed), wordsOf(name)];
  if (one.length === other.length)
    return one.flatMap((word, index) => (word === other[index] ? [] : [[word, other[index] as string]]));
  while (one.length > 0 && one[0] === other[0]) for (const words of [one, other]) words.shift();
  while (one.length > 0 && one.at(-1) === other.at(-1)) for (const words of [one, other]) words.pop();
  return [[one.join(''), other.join('')]];
}

function isSlip(typed: string, meant: string, known: ReadonlySet<string>): boolean {
  if (/\p{N}/u.test(typed + meant) || known.has(typed)) return false;
  const shared = (from: (word: string) => string): number => {
    const own = from(meant);
    let most = 0;
    for (const word of known) if (word !== meant) most = Math.max(most, commonLength(own, from(word)));
    return most >= SHORTEST_AFFIX ? most : 0;
  };
  const [start, end] = [shared((word) => word), shared((word) => [...word].reverse().join(''))];
  const stem = meant.slice(start, Math.max(start, meant.length - end));
  const keepsStem = typed.startsWith(meant.slice(0, start + stem.length)) || typed.endsWith(meant.slice(start));
  const isInAffix = keepsStem && (end === 0 || typed[0] === meant[0]) && (start === 0 || typed.at(-1) === meant.at(-1));
  const length = isInAffix || stem === '' ? meant.length : stem.length;
  const isSwap = [...typed].sort().join('') === [...meant].sort().join('') && distance(typed, meant) === 2;
  const allowed = length === 3 && meant.length === 3 ? 1 : Math.min(2, Math.floor(length / 4));
  return (isSwap ? 1 : distance(typed, meant)) <= allowed;
}

function commonLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}
