import { Parser, type Quad } from 'n3';
import { Collector } from './collector.ts';
import type { Description } from './description.ts';
import type { Text } from './text.ts';
import { UnreadableError } from './unreadable.ts';

/** Reads RDF/XML, Turtle, N-Triples or JSON-LD: the whole graph, or an `UnreadableError`. */
export async function readRdf(document: Text): Promise<Description> {
  const collector = new Collector(document.name);
  if (document.syntax === 'xml') (await import('./rdf-xml/read.ts')).readRdfXml(document, collector);
  else if (document.syntax === 'json') await (await import('./json-ld/read.ts')).readJsonLd(document, collector);
  else await readTurtle(document, collector);
  return { name: document.name, graph: collector.graph, lines: collector.lines };
}

/** The library's types lack its token observer. */
interface ObservedParser {
  parse(
    text: string,
    observers: {
      onToken(token: { line: number }): void;
      onQuad(error: (Error & { context?: { line?: number } }) | null, quad: Quad | null): void;
    },
  ): void;
}

/** By callback, since the parser would otherwise hold every token of the document at once. */
function readTurtle({ name, text, base }: Text, collector: Collector): Promise<void> {
  return new Promise((resolve, reject) => {
    let line = 1;
    let hasFailed = false;
    (new Parser({ format: 'text/turtle', baseIRI: base }) as unknown as ObservedParser).parse(text, {
      onToken(token) {
        line = token.line;
      },
      onQuad(error, quad) {
        if (hasFailed) return;
        try {
          if (error) {
            const problem = error.message.replace(/ on line \d+\.$/, '').slice(0, 200);
            throw new UnreadableError(name, problem, error.context?.line);
          }
          if (quad) collector.add(quad, line);
          else resolve();
        } catch (failure) {
          hasFailed = true;
          reject(failure);
        }
      },
    });
  });
}
