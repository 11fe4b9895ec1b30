import { readFileSync } from 'node:fs';
import jsonld from 'jsonld';
import type { Quad } from 'n3';
import { localName } from '../../model/names.ts';
import { nearest } from '../../model/nearest.ts';
import type { Collector } from '../collector.ts';
import type { Origins } from '../description.ts';
import { type Json, type Path, parseJson } from '../json.ts';
import { packageFile } from '../package-file.ts';
import { CONTEXT_IRI, iri, PREFIXES } from '../terms.ts';
import type { Text } from '../text.ts';
import { UnreadableError } from '../unreadable.ts';
import { spellOutCleared } from './cleared.ts';
import { indexObjects } from './origins.ts';
import { type Expanded, triplesOf } from './triples.ts';

const context: { '@context': object } = JSON.parse(readFileSync(packageFile('ontology/context.jsonld'), 'utf8'));
const NAMESPACES = new Map<string, string>(Object.entries(PREFIXES).map(([prefix, namespace]) => [namespace, prefix]));

async function documentLoader(url: string): Promise<object> {
  if (url !== CONTEXT_IRI) throw new Error('remote');
  // The tag lets the library keep the processed context between documents.
  return { documentUrl: url, document: structuredClone(context), tag: 'static' };
}

interface Event {
  readonly code: string;
  readonly details: Record<string, unknown>;
}

interface Failure {
  readonly message: string;
  readonly details?: {
    readonly url?: string;
    readonly event?: Event;
  };
}

/** It makes an error of whatever expansion would drop. The library's types lack it. */
const { safeEventHandler } = jsonld as unknown as { safeEventHandler: unknown };

/** The library takes an id with a space for a relative one. The collector escapes it, as in RDF/XML. */
function allowSpacesInIds({ event, next }: { event: Event; next(): void }): void {
  if (event.code !== 'relative @id reference' || !/^[a-z][\w+.-]*:/i.test(`${event.details.expandedId}`)) next();
}

export async function readJsonLd(document: Text, collector: Collector): Promise<Origins | undefined> {
  const json = parseJson(document);
  const isShortForm = keepsOurKeys(Object(json.value)['@context']) && document.text.split('@context', 3).length === 2;
  if (isShortForm) spellOutCleared(json, document.name);
  const indexed = isShortForm ? indexObjects(json.value) : [];
  // It tells an editor how to complete the document, and means nothing here.
  if (!Array.isArray(json.value)) delete (json.value as { $schema?: unknown }).$schema;
  const options = { base: document.base, documentLoader, eventHandler: [allowSpacesInIds, safeEventHandler] };
  const expanded = await jsonld.expand(json.value as object, options as object).catch((failure: Failure) => {
    throw explain(failure, document.name, json);
  });
  const { quads, indexes } = triplesOf(expanded as Expanded[]);
  const paths = new Map<string, Path>();
  for (const quad of quads) {
    const word = misreadWord(quad, document.base);
    if (word !== undefined) throw unknownWord(word, document.name, json);
    collector.add(quad, json.idLines.get(localName(quad.subject.id)));
    const path = indexed[Number(indexes.get(quad.subject.id))];
    if (path) paths.set((collector.graph.at(-1) as Quad).subject.id, path);
  }
  return isShortForm ? { text: document.text, paths } : undefined;
}

/** Whether a context is the bundled one, with at most a base and prefixes of its writer's after it. */
function keepsOurKeys(stated: unknown): boolean {
  const [first, ...additions] = [stated].flat();
  const isHarmless = ([key, value]: [string, unknown]): boolean =>
    key === '@base' || (typeof value === 'string' && /[#/:]$/.test(value) && !(key in context['@context']));
  return first === CONTEXT_IRI && additions.every((more) => Object.entries(Object(more)).every(isHarmless));
}

/** JSON-LD makes an IRI of a mistyped type, of a prefix used as a key, and of a name whose prefix is not declared. */
function misreadWord({ predicate, object }: Quad, base: string): string | undefined {
  const isType = predicate.id === iri('rdf:type');
  const { id } = isType ? object : predicate;
  if (Object.hasOwn(PREFIXES, id.slice(0, id.indexOf(':')))) return id;
  const isBareWord = isType && base.startsWith('selvedge:') && /^selvedge:\/\w+$/.test(id);
  return isBareWord ? localName(id) : NAMESPACES.get(id);
}

function unknownWord(word: string, name: string, { wordLines }: Json): UnreadableError {
  const typed = word.slice(0, 80);
  const terms = Object.entries(context['@context']).flatMap(([term, meaning]) => (NAMESPACES.has(meaning) ? [] : term));
  const meant = nearest(typed, terms);
  const hint = meant === typed ? `; add "${CONTEXT_IRI}" to "@context"` : meant ? `; did you mean "${meant}"?` : '';
  return new UnreadableError(
    name,
    `"${typed}" is not a key or type of the document's context${hint}`,
    wordLines.get(word),
  );
}

function explain(failure: Failure, name: string, json: Json): UnreadableError {
  if (failure instanceof RangeError) return new UnreadableError(name, 'the terms of its context nest too deeply');
  const { message, details } = failure;
  if (details?.url) {
    const problem = `the context <${details.url}> is never fetched; write it out, or use "${CONTEXT_IRI}"`;
    return new UnreadableError(name, problem, json.wordLines.get('@context'));
  }
  const event = details?.event;
  if (event?.code === 'invalid property') return unknownWord(String(event.details.property), name, json);
  if (event?.code === 'relative @type reference') return unknownWord(String(event.details.type), name, json);
  const id = event?.details.id;
  if (typeof id === 'string')
    return new UnreadableError(name, `"${id.slice(0, 80)}" cannot be an id`, json.idLines.get(localName(id)));
  const problem = event ? `it holds something that states nothing (${event.code})` : message.replace(/\.$/, '');
  return new UnreadableError(name, problem.slice(0, 300));
}
