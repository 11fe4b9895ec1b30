import type { Quad, Term } from 'n3';
import type { Description } from '../../ontology/description.ts';
import { iri, PREFIXES, type TermName } from '../../ontology/terms.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { entail } from '../inference/infer.ts';
import { isAxiom } from '../inference/schema.ts';
import { textLiteral } from './literals.ts';
import { termFacts } from './term-facts.ts';

/** A graph as queries see it: inferred, with one spelling for each value and an IRI for each blank node. */
export interface Facts {
  /** N-Triples, in pieces, and how many characters they have in all. */
  readonly chunks: readonly string[];
  readonly size: number;
  /** The ontology's terms that occur. */
  readonly terms: ReadonlySet<string>;
  readonly subjects: ReadonlySet<string>;
  /** The resources that are referred to, but for the far ends of links. */
  readonly objects: ReadonlySet<string>;
}

export const BLANK = 'urn:selvedge:blank:';

const CHUNK_SIZE = 2 ** 20;
const MAX_SIZE = 2 ** 29;
const TYPE = iri('rdf:type');
const FAR_END = new Set([iri('topology:linkTo'), iri('topology:connectedTo')]);
// biome-ignore lint/suspicious/noControlCharactersInRegex: N-Triples cannot hold these in an IRI
const NOT_IN_IRI = /[\u0000-\u0020<>"{}|\\^`]|\p{Surrogate}/gu;
const unicodeEscape = (character: string): string =>
  character < '\ud800' ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : '\uFFFD';

/** What editors add to every name in a file, as in `a owl:NamedIndividual`. It says nothing about the thing. */
export const isDeclaration = ({ predicate, object }: Quad): boolean =>
  predicate.id === TYPE && object.id.startsWith(PREFIXES.owl);

/** `scope` keeps the blank nodes of this graph apart from those of others in the same store. */
export function factsOf({ name, graph }: Description, scope = ''): Facts {
  const terms = new Set<string>();
  const subjects = new Set<string>();
  const objects = new Set<string>();
  const written = new Map<string, string>();
  const idOf = (node: Term): string => (node.termType === 'BlankNode' ? BLANK + scope + node.value : node.id);
  const write = (id: string): string => {
    let text = written.get(id);
    if (text === undefined) {
      if (termFacts(id)) terms.add(id);
      text = `<${id.replace(NOT_IN_IRI, unicodeEscape)}>`;
      written.set(id, text);
    }
    return text;
  };
  const chunks: string[] = [];
  let text = '';
  let size = 0;
  const state = (subject: string, predicate: string, object: string): void => {
    text += `${subject} ${predicate} ${object} .\n`;
    if (text.length < CHUNK_SIZE) return;
    size += text.length;
    if (size > MAX_SIZE)
      throw new UnreadableError(
        name,
        `with what it implies, it is over ${MAX_SIZE / 2 ** 20} MiB of triples`,
        undefined,
        'too-large',
      );
    chunks.push(text);
    text = '';
  };
  let unreadable = 0;
  const stated = graph.filter((quad) => !isDeclaration(quad) && !(isAxiom(quad) && termFacts(quad.subject.id)));
  entail(stated, (subject, predicate, object) => {
    const id = idOf(subject);
    subjects.add(id);
    const { expects, read } = termFacts(predicate.id) ?? {};
    let value: string | undefined;
    if (object.termType === 'Literal')
      value = read ? read(object.value) : expects ? undefined : textLiteral(object.value);
    else if (!read) {
      value = write(idOf(object));
      if (!FAR_END.has(predicate.id) && !terms.has(object.id)) objects.add(idOf(object));
    }
    if (value !== undefined) {
      state(write(id), write(predicate.id), value);
      return;
    }
    const standIn = `<${BLANK}${scope}unreadable${unreadable++}>`;
    const statements: [TermName, string][] = [
      ['rdf:type', write(iri('sv:UnreadableValue'))],
      ['rdf:subject', write(id)],
      ['rdf:predicate', write(predicate.id)],
      ['rdf:object', textLiteral(object.value)],
      ['sv:expects', textLiteral(expects ?? 'a number or a text')],
    ];
    for (const [property, part] of statements) state(standIn, `<${iri(property)}>`, part);
  });
  return { chunks: [...chunks, text], size: size + text.length, terms, subjects, objects };
}
