import { EventEmitter } from 'node:events';
import { Parser, type Quad } from 'n3';
import { Collector } from './collector.ts';
import type { Description } from './description.ts';
import { countMatches, MAX_ESCAPES, tooManyEscapes } from './escapes.ts';
import { MAX_NESTING, type Text, withUnseenSpelled } from './text.ts';
import { UnreadableError } from './unreadable.ts';

/** Reads RDF/XML, Turtle, N-Triples or JSON-LD: the whole graph, or an `UnreadableError`. */
export async function readRdf(document: Text): Promise<Description> {
  if (document.syntax === 'turtle') return readTurtle(document);
  const collector = new Collector(document.name);
  let origins: Description['origins'];
  if (document.syntax === 'xml') (await import('./rdf-xml/read.ts')).readRdfXml(document, collector);
  else origins = await (await import('./json-ld/read.ts')).readJsonLd(document, collector);
  return { name: document.name, graph: collector.graph, lines: collector.lines, ...(origins && { origins }) };
}

/** The library's types lack its token observer. */
interface ObservedParser {
  parse(
    input: EventEmitter,
    observers: {
      onToken(token: { type: string; line: number }): void;
      onQuad(error: Error | null, quad: Quad | null): void;
    },
  ): void;
}

const DEPTH_CHANGES = new Map(
  Object.entries({ '[': 1, '(': 1, '<<': 1, '<<(': 1, ']': -1, ')': -1, '>>': -1, ')>>': -1 }),
);

const CHUNK = 2 ** 17;

/** Fed as a stream, since the parser would otherwise hold every token of the document at once. */
export function readTurtle({ name, text, base }: Text): Description {
  const collector = new Collector(name);
  const input = new EventEmitter();
  let line = 1;
  let depth = 0;
  let tokens = 0;
  (new Parser({ format: 'text/turtle', baseIRI: base }) as unknown as ObservedParser).parse(input, {
    onToken(token) {
      tokens++;
      line = token.line;
      depth += DEPTH_CHANGES.get(token.type) ?? 0;
      if (depth > MAX_NESTING) throw new UnreadableError(name, `it nests more than ${MAX_NESTING} deep`, line);
    },
    onQuad(error, quad) {
      if (error) throw error;
      if (quad) collector.add(quad, line);
    },
  });
  try {
    for (let from = 0, breaks = 0; from < text.length; from += CHUNK) {
      const [chunk, tokensBefore] = [text.slice(from, from + CHUNK), tokens];
      input.emit('data', chunk);
      // With no token in it, the whole chunk is part of one value, which the parser is going to cut into lines.
      breaks = tokens === tokensBefore ? breaks + countMatches(chunk, /[\n\r]/g) : 0;
      if (breaks > MAX_ESCAPES) throw tooManyEscapes(name, line);
    }
    input.emit('end');
    return { name, graph: collector.graph, lines: collector.lines };
  } catch (error) {
    if (error instanceof UnreadableError) throw error;
    const { message, context } = error as Error & { context?: { line?: number } };
    // The parser quotes nothing where it meets a space that Turtle does not allow, such as a no-break one.
    const quoted = (word: string): string =>
      word || (/[^\S \t]/.exec(text.split(/\r\n?|\n/)[(context?.line ?? 1) - 1] ?? '')?.[0] ?? '');
    const problem = message
      .replace(/ on line \d+\.$/, '')
      .slice(0, 200)
      .replace(/^Unexpected "(\S*)"$/, (_, word: string) => `Unexpected "${withUnseenSpelled(quoted(word))}"`);
    throw new UnreadableError(name, problem, context?.line);
  }
}
