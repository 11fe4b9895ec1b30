import { readBoolean, readNumber, readTime, statesTimeZone } from '../../model/scalars.ts';
import { ALL_TAGS, formatTags, parseTags, subtractTags, type TagSet } from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import { spellBound, spellPattern } from '../applications/bounds.ts';

export function readTags(text: string): TagSet | undefined {
  const tags = parseTags(text);
  return tags && subtractTags(tags, ALL_TAGS).length === 0 ? tags : undefined;
}

/** Keeps the absence of a time zone, so that a rule can point it out. */
function readDateTime(text: string): string | undefined {
  const instant = readTime(text)?.toISOString();
  return statesTimeZone(text) ? instant : instant?.slice(0, -1);
}

/** A literal in N-Triples. */
export const textLiteral = (text: string): string => JSON.stringify(text.replace(/\p{Surrogate}/gu, '\uFFFD'));

/** The literal that has this id in n3, in N-Triples. */
export function literalWithId(id: string): string {
  const end = id.lastIndexOf('"');
  const tag = id.slice(end + 1);
  return textLiteral(id.slice(1, end)) + (tag.startsWith('^^') ? `^^<${tag.slice(2)}>` : tag);
}

const typed = (text: string | boolean | undefined, datatype: string): string | undefined =>
  text === undefined ? undefined : `"${text}"^^<${datatype}>`;

function numberLiteral(value: number | undefined): string | undefined {
  if (value === undefined) return undefined;
  if (Number.isInteger(value)) return typed(`${value}`, iri('xsd:integer'));
  return typed(Math.abs(value) < 1e-6 ? value.toFixed(18) : `${value}`, iri('xsd:decimal'));
}

const plain = (text: string | undefined): string | undefined => text && `"${text}"`;

function listLiteral(list: TagSet | undefined): string | undefined {
  return list && `"${formatTags(list)}"`;
}

/**
 * For each datatype, one spelling in N-Triples of the value that a text states; undefined if it states none. Real
 * files write one tag as "3736.0", 3736 and "3736", so the datatype of the literal itself is never consulted.
 */
export const LITERAL_READERS: ReadonlyMap<string, (text: string) => string | undefined> = new Map([
  [iri('xsd:decimal'), (text: string) => numberLiteral(readNumber(text))],
  [iri('sv:BitRate'), (text) => numberLiteral(readNumber(text))],
  [iri('sv:Milliseconds'), (text) => numberLiteral(readNumber(text.trim().replace(/ms$/, '')))],
  [iri('xsd:integer'), (text) => (Number.isInteger(readNumber(text)) ? numberLiteral(readNumber(text)) : undefined)],
  [iri('xsd:boolean'), (text) => typed(readBoolean(text), iri('xsd:boolean'))],
  [iri('xsd:dateTime'), (text) => typed(readDateTime(text), iri('xsd:dateTime'))],
  [iri('sv:NumberOrText'), (text) => numberLiteral(readNumber(text)) ?? textLiteral(text.trim())],
  [iri('sv:Bound'), (text) => plain(spellBound(text))],
  [iri('sv:Pattern'), (text) => plain(spellPattern(text))],
  [iri('sv:TagList'), (text) => listLiteral(readTags(text))],
  [iri('sv:NumberList'), (text) => (/\d/.test(text) ? listLiteral(parseTags(text)) : undefined)],
  [
    iri('sv:MacAddress'),
    (text) => {
      const digits = /^[\da-f]{2}([:.-]?[\da-f]{2}){5}$/i.exec(text.trim())?.[0].match(/[\da-f]{2}/gi);
      return digits ? `"${digits.join(':').toLowerCase()}"` : undefined;
    },
  ],
  // A duration that can be read has been replaced by its long form.
  [iri('sv:Duration'), () => undefined],
]);
