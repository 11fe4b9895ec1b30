import fc from 'fast-check';

const WORDS = [
  ...['', ' ', '0', '-1', '1.5', '4095', '1e400', '9007199254740993', 'NaN', 'true', 'null', '[]', '{}', '[[1]]', '""'],
  ...['__proto__', 'constructor', '@id', '@list', '@type', '_:b', '#', '%', '%zz', 'a b', ':', '/', 'urn:', 'http://['],
  ...['é', '😀', '\\ud800', '\\u0000', '&#10;', '&amp;', '&', '<', '>', '"', '\\', '\n', '$x', '1-', '9999:99:99'],
];

/** Each edit is `(text, place, other, word) => text`. Most keep the syntax whole, so as to reach what reads the meaning. */
const swapping = (pattern, choose) => (text, place, other, word) => {
  const found = [...text.matchAll(pattern)];
  if (found.length === 0) return text;
  const [{ 0: own, index }, [another]] = [found[place % found.length], found[other % found.length]];
  return text.slice(0, index) + choose({ own, another, word }) + text.slice(index + own.length);
};
const VALUE = /(?<=(?:: |=| )")[^"\n]*(?=")|(?<=>)[^<>\n]+(?=<)|(?<= )[\d.]+/g;
const EDITS = [
  swapping(VALUE, ({ word }) => word),
  swapping(VALUE, ({ own, word }) => own + word),
  swapping(VALUE, ({ another }) => another),
  swapping(/"[^"\n]*"/g, ({ word }) => word),
  swapping(/[\w:@]+/g, ({ another }) => another),
  swapping(/ [\w:]+="[^"]*"|"[\w@]+": [^,{[\n]+,|<[^<>]+\/>/g, () => ''),
  swapping(/.*\n/g, () => ''),
  swapping(/.*\n/g, ({ own, another }) => own + another),
  (text, place) => text.slice(0, place % (text.length + 1)),
];

const place = fc.noBias(fc.nat(10_000));
const edit = fc.tuple(fc.noBias(fc.nat(EDITS.length - 1)), place, place, fc.noBias(fc.constantFrom(...WORDS)));
/** Copies of a text with one or two things wrong. */
export const mutantsOf = (text) =>
  fc
    .array(edit, { minLength: 1, maxLength: 2 })
    .map((edits) => edits.reduce((mutant, [kind, ...choices]) => EDITS[kind](mutant, ...choices), text));

/** Set FUZZ_RUNS for a longer hunt. */
export const runs = (usual) => ({ seed: 10, numRuns: Number(process.env.FUZZ_RUNS ?? usual) });
