import type { Quad_Object } from 'n3';
import type { Graph } from '../description.ts';
import { iri, PREFIXES } from '../terms.ts';

const PREFIX_OF = new Map<string, string>(Object.entries(PREFIXES).map(([prefix, namespace]) => [namespace, prefix]));

/** Flat JSON-LD with its context written out, so that any processor reads it back to the same triples. */
export function writeJsonLd(graph: Graph): string {
  // An IRI such as geo:48.2,16.4 would be misread if its scheme were declared as a prefix.
  const schemes = new Set(
    graph.flatMap(({ subject, object }) => [subject, object].map(({ id }) => id.slice(0, id.indexOf(':')))),
  );
  const context: Record<string, string> = {};
  const shorten = (id: string): string => {
    const namespace = id.slice(0, id.indexOf('#') + 1);
    const prefix = PREFIX_OF.get(namespace);
    if (!prefix || schemes.has(prefix) || id.startsWith('//', namespace.length)) return id;
    context[prefix] = namespace;
    return `${prefix}:${id.slice(namespace.length)}`;
  };
  const jsonOf = (object: Quad_Object): unknown => {
    if (object.termType !== 'Literal') return { '@id': shorten(object.id) };
    const { value, language, datatype } = object;
    if (language) return { '@value': value, '@language': language };
    if (datatype.id === iri('xsd:string')) return value;
    const isNative =
      (datatype.id === iri('xsd:integer') && /^(0|-?[1-9]\d{0,14})$/.test(value)) ||
      (datatype.id === iri('xsd:boolean') && /^(true|false)$/.test(value));
    return isNative ? JSON.parse(value) : { '@value': value, '@type': shorten(datatype.id) };
  };
  const nodes = new Map<string, Record<string, unknown>>();
  for (const { subject, predicate, object } of graph) {
    const node = nodes.get(subject.id) ?? { '@id': shorten(subject.id) };
    nodes.set(subject.id, node);
    const isType = predicate.id === iri('rdf:type') && object.termType !== 'Literal';
    const [key, value] = isType ? ['@type', shorten(object.id)] : [shorten(predicate.id), jsonOf(object)];
    const earlier = node[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else node[key] = earlier === undefined ? value : [earlier, value];
  }
  return `${JSON.stringify({ '@context': context, '@graph': [...nodes.values()] }, null, 2)}\n`;
}
