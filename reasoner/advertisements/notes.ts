import type { Quad } from 'n3';
import { addTo, reachable } from '../../model/collections.ts';
import { iri, irisOf, PREFIXES } from '../../ontology/terms.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
import { isAxiom, isOwnTerm, schemaOf } from '../inference/schema.ts';
import { isDeclaration } from '../sparql/facts.ts';
import { ATTACHES, type Document } from './document.ts';

const TYPE = iri('rdf:type');
const INTERFACE_OF = iri('topology:interfaceOf');
const DOMAIN = irisOf('topology:NetworkDomain', 'sv:Domain');
const FAR_END = irisOf('topology:linkTo', 'topology:connectedTo');
const IN_SHORT_FORMS = [PREFIXES.sv, PREFIXES.geo];

/** Whether a statement only defines or explains a term. */
export const isAboutTerms = (quad: Quad): boolean =>
  isAxiom(quad) ||
  isDeclaration(quad) ||
  quad.object.id === iri('rdf:Property') ||
  (quad.predicate.id === TYPE ? quad.object : quad.predicate).id.startsWith(PREFIXES.rdfs);

/** Whether a statement is in a user's own terms, and so changes nothing but what is in which class. */
export const isLabel = (quad: Quad): boolean =>
  isAboutTerms(quad) || isOwnTerm((quad.predicate.id === TYPE ? quad.object : quad.predicate).id);

/**
 * Whether a document only adds labels or short forms to things that others introduce. One such file may speak of every
 * domain in the federation, so each advertisement is read with just the part of it that concerns its own things.
 */
export function isNotes({ description: { graph } }: Document): boolean {
  const statements = graph.filter((quad) => !isAboutTerms(quad));
  const introduces = (quad: Quad): boolean => quad.predicate.id === TYPE && !isLabel(quad);
  // With an axiom that puts an own term below one of ours, what looks like a label may be a part of a network.
  const isNetwork = graph.some(
    (quad) =>
      quad.predicate.id === iri('owl:imports') ||
      (isAxiom(quad) && isDefinedTerm(quad.object.id) && !DOMAIN.has(quad.object.id)),
  );
  return (
    !isNetwork &&
    !statements.some(introduces) &&
    statements.some((quad) => isLabel(quad) || IN_SHORT_FORMS.some((start) => quad.predicate.id.startsWith(start)))
  );
}

type Note = readonly [document: Document, place: number, quad: Quad];

/** The same part of a document is always the same object, so that a group which has not changed is seen to be so. */
const parts = new WeakMap<Document, Map<string, Document>>();

/** The statements of all the documents of notes, indexed by what they speak of. */
export class Notes {
  readonly #about = new Map<string, Note[]>();
  readonly #pointingAt = new Map<string, Note[]>();

  constructor(readonly documents: readonly Document[]) {
    for (const document of documents) {
      for (const [place, quad] of document.description.graph.entries()) {
        addTo(this.#about, quad.subject.id, [document, place, quad]);
        if (quad.predicate.id !== TYPE) addTo(this.#pointingAt, quad.object.id, [document, place, quad]);
      }
    }
  }

  /** Of each document, the part that concerns what the `members` describe. */
  partsFor(members: readonly Document[]): Document[] {
    if (this.documents.length === 0) return [];
    const found = new Map<Document, Map<number, Quad>>();
    const take = (notes: readonly Note[] = [], isWanted: (quad: Quad) => boolean): Quad[] =>
      notes.flatMap(([document, place, quad]) => {
        if (!isWanted(quad)) return [];
        found.set(document, (found.get(document) ?? new Map<number, Quad>()).set(place, quad));
        return quad;
      });
    const stated = members.flatMap(({ graph }) => graph);
    const schema = schemaOf(stated);
    const isOurs = (quad: Quad): boolean =>
      !isLabel(quad) || schema.entailedBy(quad.predicate)?.forward.some(({ id }) => isDefinedTerm(id)) === true;
    const ownThingsIn = (quad: Quad): string[] =>
      !isOurs(quad) || FAR_END.has(quad.predicate.id) ? [quad.subject.id] : [quad.subject.id, quad.object.id];

    // A label may lead to another domain, as in `ex:peersWith`. So only NDL-OWL's own properties lead to more things.
    const things = reachable(stated.flatMap(ownThingsIn), (id) =>
      [
        ...take(this.#about.get(id), isOurs),
        ...take(this.#pointingAt.get(id), ({ predicate }) => predicate.id === INTERFACE_OF),
      ].flatMap(ownThingsIn),
    );
    // Labels are followed backwards and forwards, but never by turns, which would reach everything with a common label.
    const inward: Quad[] = [];
    reachable(things, (id) => {
      const quads = take(this.#pointingAt.get(id), (quad) => isLabel(quad) && !isAxiom(quad));
      for (const quad of quads) inward.push(quad);
      return quads.map(({ subject }) => subject.id);
    });
    const termsIn = ({ subject, predicate, object }: Quad): string[] => [subject.id, predicate.id, object.id];
    reachable([...things, ...stated.flatMap(termsIn), ...inward.map(({ predicate }) => predicate.id)], (id) =>
      [
        ...take(this.#about.get(id), (quad) => isLabel(quad) || id.startsWith('_:')),
        ...take(isOwnTerm(id) ? this.#pointingAt.get(id) : [], isAxiom),
      ].flatMap(termsIn),
    );
    // Files of different domains are not parts of one another because each repeats the axioms that it needs.
    const concerns = ({ graph }: Document, quads: Iterable<Quad>): boolean =>
      ![...quads].every(isAxiom) || !graph.some(({ predicate }) => ATTACHES.has(predicate.id));
    return [...found].flatMap(([document, quads]) =>
      concerns(document, quads.values()) ? partOf(document, quads) : [],
    );
  }
}

function partOf(whole: Document, quads: ReadonlyMap<number, Quad>): Document {
  const places = [...quads.keys()].sort((a, b) => a - b);
  const graph = places.map((place) => quads.get(place) as Quad);
  const known = parts.get(whole) ?? new Map<string, Document>();
  const part = known.get(places.join()) ?? { ...whole, whole, graph, description: { ...whole.description, graph } };
  parts.set(whole, known.set(places.join(), part));
  return part;
}
