import { localName } from '../../model/names.ts';
import { readBytes } from '../../model/units.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { vocabularyIndex } from '../../ontology/vocabulary.ts';
import { RESOURCE_TYPES } from '../resource-types.ts';
import type { Rewrite } from './rewrite.ts';

/** The bytes in the unit of each property that is an amount of memory or disk. */
export const SIZE_UNITS: ReadonlyMap<TermName, number> = new Map([
  ['compute:memoryCapacity', 1e6],
  ['storage:storageCapacity', 1e9],
  ['sv:imageSize', 1e6],
  ['sv:extraDisk', 1e9],
]);

const folded = (id: string): string =>
  localName(id.replaceAll('%20', ' '))
    .toLowerCase()
    .replace(/[\s._-]/g, '');

let bundled: Map<string, string> | undefined;

function bundledSize(name: string): string | undefined {
  const vocabulary = vocabularyIndex();
  const isSize = (id: string): boolean => vocabulary.text(id, 'compute:numCPUCores') !== undefined;
  bundled ??= new Map(
    vocabulary
      .subjects()
      .filter(isSize)
      .map((id) => [folded(id), id]),
  );
  return bundled.get(folded(name));
}

/** By the words that the short form and a plan have for them. */
const KINDS = new Map<string, TermName>([
  ['vm', RESOURCE_TYPES.vm],
  ['baremetal', RESOURCE_TYPES['bare-metal']],
  ['storage', RESOURCE_TYPES.volume],
  ['volume', RESOURCE_TYPES.volume],
]);

/** An IRI with a fragment was written in full, and is somebody's own class. */
function bundledKind(name: string): string | undefined {
  const kind = name.includes('#') ? undefined : KINDS.get(folded(name));
  return kind && iri(kind);
}

/** Spells out amounts that have a unit, and a bundled size or resource type that is in another case or has spaces. */
export function expandSizes(edit: Rewrite): void {
  for (const [property, unit] of SIZE_UNITS) {
    edit.replace(property, (_, { value }) => {
      const bytes = readBytes(value);
      return bytes === undefined ? undefined : { [property]: bytes / unit };
    });
  }
  for (const [property, meaningOf] of [
    ['compute:specificCE', bundledSize],
    ['compute:hasUnitServer', bundledSize],
    ['domain:hasResourceType', bundledKind],
  ] as const) {
    edit.replace(property, (_, { id, value }) => {
      const isDescribed = edit.about(id).length > 0 || vocabularyIndex().about(id).length > 0;
      const meant = isDescribed ? undefined : meaningOf(value);
      return meant === undefined ? undefined : { [property]: meant };
    });
  }
}
