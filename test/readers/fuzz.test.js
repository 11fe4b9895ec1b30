import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mutantsOf, runs } from './mutants.js';
import { READERS, sourceOf } from './readers.js';

/** What a fault of ours says when it is passed off as a fault of the input. */
const ACCIDENT =
  /Cannot read prop|is not a function|is not iterable|call stack|\[object Object\]|\bundefined\b(?! (prefix|entity))/i;

describe.each(Object.entries(READERS))('a damaged copy of %s', (_, { text, read }) => {
  it('is read, refused with reasons, or called unreadable', { timeout: 300_000 }, async () => {
    const survives = fc.asyncProperty(mutantsOf(text), async (mutant) => {
      let result;
      try {
        result = await read(sourceOf(Buffer.from(mutant)));
      } catch (error) {
        if (!['UnreadableError', 'QueryError'].includes(error.name)) throw error;
        result = { reasons: [error] };
      }
      for (const { message } of result.reasons ?? []) expect(message).not.toMatch(ACCIDENT);
    });
    await fc.assert(survives, runs(80));
  });
});
