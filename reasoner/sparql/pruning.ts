import { namesOf } from './bundled-queries.ts';

/** A branch on one line, as in `UNION { ?id a:b/c:d ?value FILTER (…) }`, with the triples that it begins with. */
const BRANCH = /^ *UNION \{ ([^{}|()!]*?) (?:(?:FILTER|BIND|OPTIONAL) [^{}]*(?:\{[^{}]*\} )?)?\}\n/;

/** In triples, a property that is not optional, or a class that follows `a`. */
const NEEDED = /(?<=\ba )[\w-]+:[\w-]+|[\w-]+:[\w-]+(?=\/| \?)/g;

interface Line {
  readonly text: string;
  /** The line matches nothing unless all of these terms occur. */
  readonly needs: readonly string[];
}

const linesOfQuery = new Map<string, readonly Line[]>();

/**
 * A bundled query without those branches that need a class or a property that does not occur. Reading a query takes
 * the engine longer than answering it about a small document, and most documents use few of the terms asked for.
 */
export function pruned(query: string, occurs: (term: string) => boolean): string {
  let lines = linesOfQuery.get(query);
  if (!lines) {
    const resolve = namesOf(query);
    const needsOf = (line: string): string[] =>
      (BRANCH.exec(line)?.[1]?.match(NEEDED) ?? []).flatMap((name) => resolve(name) ?? []);
    lines = query.split(/^/m).map((text) => ({ text, needs: needsOf(text) }));
    linesOfQuery.set(query, lines);
  }
  let kept = '';
  for (const { text, needs } of lines) if (needs.every(occurs)) kept += text;
  return kept;
}
