import { DataFactory, type Literal, type Quad, type Quad_Object, type Quad_Subject } from 'n3';
import { iri, term } from '../terms.ts';

const { blankNode, literal, namedNode, quad } = DataFactory;

/** An object of an expanded JSON-LD document: a node, a value or a list. */
export interface Expanded {
  readonly '@id'?: string;
  readonly '@type'?: string | readonly string[];
  readonly '@index'?: string;
  readonly '@value'?: unknown;
  readonly '@language'?: string;
  readonly '@list'?: readonly Expanded[];
  readonly '@reverse'?: Readonly<Record<string, readonly Expanded[]>>;
  readonly [property: string]: unknown;
}

/**
 * The triples of an expanded document in the order written, with named graphs merged. The library's own conversion
 * sorts them, and takes time quadratic in the length of an array. `indexes` has each resource's first `@index`.
 */
export function triplesOf(document: readonly Expanded[]): { quads: Quad[]; indexes: Map<string, string> } {
  const quads: Quad[] = [];
  const indexes = new Map<string, string>();
  let blanks = 0;
  const resource = (id: string | undefined): Quad_Subject =>
    id === undefined
      ? blankNode(`new${blanks++}`)
      : id.startsWith('_:')
        ? blankNode(`old${id.slice(2)}`)
        : namedNode(id);

  function describe(node: Expanded, subject: Quad_Subject = resource(node['@id'])): Quad_Subject {
    if (node['@index'] !== undefined && !indexes.has(subject.id)) indexes.set(subject.id, node['@index']);
    for (const type of [node['@type'] ?? []].flat()) quads.push(quad(subject, term('rdf:type'), resource(type)));
    for (const [key, values] of Object.entries(node) as [string, readonly Expanded[]][]) {
      if (key === '@graph' || key === '@included') for (const inner of values) describe(inner);
      else if (!key.startsWith('@')) for (const value of values) state(subject, key, value);
    }
    for (const [property, others] of Object.entries(node['@reverse'] ?? {})) {
      for (const other of others) quads.push(quad(describe(other), namedNode(property), subject));
    }
    return subject;
  }

  function state(subject: Quad_Subject, property: string, value: Expanded): void {
    const add = (object: Quad_Object): number => quads.push(quad(subject, namedNode(property), object));
    if ('@value' in value) add(literalOf(value));
    else if (value['@list']) add(listOf(value['@list']));
    else {
      const object = resource(value['@id']);
      add(object);
      describe(value, object);
    }
  }

  function listOf(items: readonly Expanded[]): Quad_Object {
    return items.reduceRight<Quad_Object>((rest, item) => {
      const cell = resource(undefined);
      state(cell, iri('rdf:first'), item);
      quads.push(quad(cell, term('rdf:rest'), rest));
      return cell;
    }, term('rdf:nil'));
  }

  for (const node of document) describe(node);
  return { quads, indexes };
}

function literalOf({ '@value': value, '@type': type, '@language': language }: Expanded): Literal {
  if (type === '@json') return literal(JSON.stringify(value), term('rdf:JSON'));
  if (typeof type === 'string') return literal(String(value), namedNode(type));
  if (typeof value === 'string') return literal(value, language);
  if (typeof value === 'boolean') return literal(`${value}`, term('xsd:boolean'));
  return literal(`${value}`, term(Number.isSafeInteger(value) ? 'xsd:integer' : 'xsd:double'));
}
