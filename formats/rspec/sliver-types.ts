import { readFileSync } from 'node:fs';
import type { Resources } from '../../model/domain.ts';
import { asIri } from '../../model/urn.ts';
import { packageFile } from '../../ontology/package-file.ts';
import { iri, PREFIXES, type TermName } from '../../ontology/terms.ts';
import { readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';

export interface SliverType {
  readonly name: string;
  readonly kind: 'vm' | 'bare-metal';
  /** The IRI of its size. Absent means the site's unit server. */
  readonly size?: string;
  /** The measures of a size that the vocabulary does not have. */
  readonly resources?: Resources;
}

/** Where a size that only an RSpec names has its IRI. */
export const SLIVER_TYPE = 'urn:selvedge:sliver-type:';

const loaded = new Map<string, ReadonlyMap<string, SliverType>>();

/** By name in lower case. Of several names for one size, the first is the one written. */
export function sliverTypes(): ReadonlyMap<string, SliverType> {
  const file = process.env.SELVEDGE_SLIVER_TYPES || packageFile('formats/rspec/sliver-types.json');
  const types = loaded.get(file) ?? load(file);
  loaded.set(file, types);
  return types;
}

export const sliverTypeNamed = (name = ''): SliverType | undefined => sliverTypes().get(name.trim().toLowerCase());

function load(file: string): Map<string, SliverType> {
  try {
    const entries = Object.entries(JSON.parse(readText({ name: file, content: readFileSync(file) }).text));
    return new Map(entries.map(([name, entry]) => [name.toLowerCase(), sliverType(name, Object(entry))]));
  } catch (error) {
    if (error instanceof UnreadableError) throw error;
    throw new UnreadableError(file, `it is no table of sliver types: ${(error as Error).message}`);
  }
}

function sliverType(name: string, { kind, size }: Readonly<Record<string, unknown>>): SliverType {
  if (kind !== 'vm' && kind !== 'bare-metal') throw new Error(`the kind of "${name}" must be "vm" or "bare-metal"`);
  if (size === undefined) return { name, kind };
  if (typeof size === 'string') {
    return {
      name,
      kind,
      size: Object.hasOwn(PREFIXES, size.split(':')[0] ?? '') ? iri(size as TermName) : asIri(size),
    };
  }
  const measures = Object.entries(Object(size));
  const isMeasure = ([key, value]: [string, unknown]): boolean =>
    ['cores', 'memory', 'disk'].includes(key) && Number.isSafeInteger(value) && Number(value) >= 0;
  if (measures.length === 0 || !measures.every(isMeasure)) {
    throw new Error(`the size of "${name}" must be a class, or whole numbers named cores, memory and disk`);
  }
  return { name, kind, size: SLIVER_TYPE + encodeURIComponent(name), resources: size as Resources };
}
