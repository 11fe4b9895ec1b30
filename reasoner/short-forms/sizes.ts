import { localName } from '../../model/names.ts';
import { readBytes } from '../../model/units.ts';
import type { TermName } from '../../ontology/terms.ts';
import { vocabularyIndex } from '../../ontology/vocabulary.ts';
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

/** Spells out amounts that have a unit, and a bundled size class that is in another case or has spaces around it. */
export function expandSizes(edit: Rewrite): void {
  for (const [property, unit] of SIZE_UNITS) {
    edit.replace(property, (_, { value }) => {
      const bytes = readBytes(value);
      return bytes === undefined ? undefined : { [property]: bytes / unit };
    });
  }
  for (const property of ['compute:specificCE', 'compute:hasUnitServer'] as const) {
    edit.replace(property, (_, { id, value }) => {
      const isDescribed = edit.about(id).length > 0 || vocabularyIndex().about(id).length > 0;
      const size = isDescribed ? undefined : bundledSize(value);
      return size === undefined ? undefined : { [property]: size };
    });
  }
}
