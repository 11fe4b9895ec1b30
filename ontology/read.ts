import {
  DataFactory,
  Parser,
  type Quad,
  type Quad_Object,
  type Quad_Predicate,
  type Quad_Subject,
  type Term,
} from 'n3';
import type { Description } from './description.ts';
import { readRdfXml } from './rdf-xml.ts';
import type { Text } from './text.ts';
import { UnreadableError } from './unreadable.ts';

/** Reads RDF/XML, Turtle, N-Triples or JSON-LD: the whole graph, or an `UnreadableError`. */
export async function readRdf(document: Text): Promise<Description> {
  const { graph, lines } = await parse(document);
  return { name: document.name, graph: normalise(document.name, graph), ...(lines && { lines }) };
}

async function parse(document: Text): Promise<Omit<Description, 'name'>> {
  if (document.syntax === 'xml') return readRdfXml(document);
  if (document.syntax === 'json') return (await import('./json-ld/read.ts')).readJsonLd(document);
  const lines = new Map<string, number>();
  return { graph: readTurtle(document, lines), lines };
}

/** Notes in `lines` where each subject's first statement is. */
export function readTurtle({ name, text, base }: Omit<Text, 'syntax'>, lines = new Map<string, number>()): Quad[] {
  let line = 1;
  const quad = (subject: Quad_Subject, predicate: Quad_Predicate, object: Quad_Object): Quad => {
    if (!lines.has(subject.value)) lines.set(subject.value, line);
    return DataFactory.quad(subject, predicate, object);
  };
  // The library's types lack its token observer.
  const parser = new Parser({ format: 'text/turtle', baseIRI: base, factory: { ...DataFactory, quad } }) as unknown as {
    parse(text: string, observers: { onToken(token: { line: number }): void }): Quad[];
  };
  try {
    return parser.parse(text, { onToken: (token) => (line = token.line) });
  } catch (error) {
    const { message, context } = error as Error & { context?: { line?: number } };
    throw new UnreadableError(name, message.replace(/ on line \d+\.$/, '').slice(0, 200), context?.line);
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that no IRI may hold
const NOT_IN_IRI = /[\u0000-\u0020<>"{}|\\^`]/g;

/**
 * Numbers blank nodes in order of appearance, so that a document always gives the same graph, and percent-encodes
 * what RDF/XML lets people type in a name but the other syntaxes cannot write.
 */
function normalise(name: string, graph: readonly Quad[]): Quad[] {
  const blanks = new Map<string, Term>();
  const clean = <T extends Term>(node: T): T => {
    if (node.termType === 'BlankNode') {
      if (!blanks.has(node.value)) blanks.set(node.value, DataFactory.blankNode(`b${blanks.size}`));
      return blanks.get(node.value) as T;
    }
    if (node.termType === 'Literal') return node;
    if (node.termType !== 'NamedNode') throw new UnreadableError(name, 'triple terms (RDF 1.2) are not supported');
    const encoded = node.value.replace(NOT_IN_IRI, encodeURIComponent);
    return encoded === node.value ? node : (DataFactory.namedNode(encoded) as T);
  };
  return graph.map(({ subject, predicate, object }) =>
    DataFactory.quad(clean(subject), clean(predicate), clean(object)),
  );
}
