import type { Quad } from 'n3';
import { readCount } from '../../model/scalars.ts';
import { iri } from '../../ontology/terms.ts';
import { didYouMean, shown } from './names.ts';
import { whyUnmatchable } from './rule-terms.ts';

export const SH = 'http://www.w3.org/ns/shacl#';

const shacl = (names: string): Set<string> => new Set(names.split(/\s+/).map((name) => SH + name));

/** SHACL Core, and SPARQL constraints. */
const PROPERTIES = shacl(
  `targetClass targetNode targetSubjectsOf targetObjectsOf severity message deactivated property path alternativePath
  inversePath zeroOrMorePath oneOrMorePath zeroOrOnePath name description order group defaultValue class datatype
  nodeKind minCount maxCount minExclusive minInclusive maxExclusive maxInclusive minLength maxLength pattern flags
  languageIn uniqueLang equals disjoint lessThan lessThanOrEquals not and or xone node qualifiedValueShape
  qualifiedMinCount qualifiedMaxCount qualifiedValueShapesDisjoint closed ignoredProperties hasValue in sparql select
  prefixes declare prefix namespace`,
);
const VALUES = new Map([
  [`${SH}severity`, shacl('Violation Warning Info')],
  [`${SH}nodeKind`, shacl('IRI BlankNode Literal BlankNodeOrIRI BlankNodeOrLiteral IRIOrLiteral')],
]);
const COUNTS = shacl('minCount maxCount minLength maxLength qualifiedMinCount qualifiedMaxCount');
const BOUNDS = shacl('minExclusive minInclusive maxExclusive maxInclusive');

/** The value that a shape has for a term of SHACL. */
export type Stated = (id: string, name: string) => string | undefined;

/** What is wrong with one statement of a file of shapes. The library would pass it over, or check something else. */
export function faultIn({ subject, predicate: { id }, object }: Quad, stated: Stated): string | undefined {
  const name = `sh:${id.slice(SH.length)}`;
  const unmatchable = object.termType === 'NamedNode' ? whyUnmatchable(object.id, 'check') : undefined;
  if (unmatchable || !id.startsWith(SH)) return unmatchable;
  if (!PROPERTIES.has(id)) return `${name} is not supported.${didYouMean(id, PROPERTIES)}`;
  const values = VALUES.get(id);
  if (values && object.id.startsWith(SH) && !values.has(object.id))
    return `${name} cannot be ${shown(object.id)}.${didYouMean(object.id, values)}`;
  if (COUNTS.has(id) && readCount(object.value) === undefined) return `${name} must be a whole number`;
  const isText = object.termType === 'Literal' && object.datatype.id === iri('xsd:string');
  if (BOUNDS.has(id) && isText && /^\s*[-+]?\d/.test(object.value))
    return `${name} "${shown(object.value)}" is a text; write a number, with no quotes and no unit`;
  if (name === 'sh:property' && !stated(object.id, 'path')) return 'a shape under sh:property needs sh:path';
  return name === 'sh:pattern' ? faultInPattern(object.value, stated(subject.id, 'flags')) : undefined;
}

function faultInPattern(pattern: string, flags: string | undefined): string | undefined {
  try {
    return void new RegExp(pattern, flags);
  } catch (error) {
    return (error as Error).message;
  }
}
