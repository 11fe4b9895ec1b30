import type { Outline } from './outline.ts';

/** The text for an engine: with the predefined prefixes, no FROM clauses, and a LIMIT of at most `mostRows`. */
export function engineText({ text, preamble, from, limit, form }: Outline, mostRows: number): string {
  const stated = text.slice(limit.start, limit.end);
  const capped = stated ? `${Math.min(Number(stated), mostRows)}` : `\nLIMIT ${mostRows} `;
  let rewritten = preamble;
  let position = 0;
  for (const { start, end } of from) {
    rewritten += `${text.slice(position, start)} `;
    position = end;
  }
  // Solutions and triples do not correspond, so a LIMIT could cut a graph short with no sign of it.
  if (form !== 'SELECT') return rewritten + text.slice(position);
  return rewritten + text.slice(position, limit.start) + capped + text.slice(limit.end);
}

let parenthesiser: Promise<(query: string) => string> | undefined;

/** Oxigraph 0.5 reads `10 - 3 - 2` as `10 - (3 - 2)`. A query written out again states every grouping. */
export async function parenthesised(query: string): Promise<string> {
  parenthesiser ??= (async () => {
    const { Parser } = await import('@traqula/parser-sparql-1-2');
    const { Generator } = await import('@traqula/generator-sparql-1-2');
    const [parser, generator] = [new Parser(), new Generator()];
    return (text: string) => generator.generate(parser.parse(text));
  })();
  return (await parenthesiser)(query);
}
