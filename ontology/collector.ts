import { DataFactory, type Quad, type Quad_Object, type Quad_Predicate, type Quad_Subject, type Term } from 'n3';
import { countMatches, MAX_ESCAPES, tooManyEscapes } from './escapes.ts';
import { UnreadableError } from './unreadable.ts';

/** Three times what 10,000 domains state. */
const MAX_TRIPLES = 5_000_000;
/** A long prefix would otherwise make gigabytes of names from a small file. */
const LONGEST_IRI = 8192;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that no IRI may hold
const NOT_IN_IRI = /[\u0000-\u0020<>"{}|\\^`]/g;

/** Gathers what a parser finds into a graph that holds each term once, which saves memory and speeds up look-ups. */
export class Collector {
  readonly graph: Quad[] = [];
  /** The line of each named subject's first statement. */
  readonly lines = new Map<string, number>();
  readonly #terms = new Map<string, Term>();
  #blanks = 0;

  constructor(private readonly name: string) {}

  add(quad: Quad, line?: number): void {
    const subject = this.#shared<Quad_Subject>(quad.subject);
    const predicate = this.#shared<Quad_Predicate>(quad.predicate);
    if (this.graph.push(DataFactory.quad(subject, predicate, this.#shared<Quad_Object>(quad.object))) > MAX_TRIPLES) {
      throw new UnreadableError(this.name, `it has more than ${MAX_TRIPLES} triples`, undefined, 'too-large');
    }
    if (line && subject.termType === 'NamedNode' && !this.lines.has(subject.id)) this.lines.set(subject.id, line);
  }

  #shared<T extends Term>(node: T): T {
    if (node.id.length > LONGEST_IRI && node.termType === 'NamedNode') {
      throw new UnreadableError(this.name, `an IRI has more than ${LONGEST_IRI} characters`, undefined, 'too-large');
    }
    if (node.id.length > MAX_ESCAPES && countMatches(node.id, /[\p{Cc}"&<>\\]/gu) > MAX_ESCAPES)
      throw tooManyEscapes(this.name);
    let shared = this.#terms.get(node.id);
    if (!shared) {
      shared = this.#normalised(node);
      this.#terms.set(node.id, shared);
    }
    return shared as T;
  }

  /**
   * Numbers blank nodes in order of appearance, so that a document always gives the same graph, and percent-encodes
   * what RDF/XML lets people type in a name but the other syntaxes cannot write.
   */
  #normalised(node: Term): Term {
    if (node.termType === 'Literal') return node;
    if (node.termType === 'BlankNode') return DataFactory.blankNode(`b${this.#blanks++}`);
    if (node.termType === 'NamedNode') return DataFactory.namedNode(node.id.replace(NOT_IN_IRI, encodeURIComponent));
    throw new UnreadableError(this.name, 'triple terms (RDF 1.2) are not supported');
  }
}
