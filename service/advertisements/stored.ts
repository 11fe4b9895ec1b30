import type { AdvertisementChange, StoredAdvertisement } from '../../leasing/records.ts';
import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import { type Document, documentOf } from '../../reasoner/advertisements/document.ts';
import { readAdvertisement } from './sources.ts';

/** The owner of what a service opens with, as opposed to what is published to it. */
export const FILES = '(files)';
const WITHDRAWN = '(withdrawn)';

/** Stands in the ledger for what was withdrawn, so that no server's files bring it back. */
export function tombstone(name: string): StoredAdvertisement {
  return { name, owner: WITHDRAWN, content: '' };
}

export function isInForce(stored: StoredAdvertisement | undefined): stored is StoredAdvertisement {
  return stored !== undefined && stored.owner !== WITHDRAWN;
}

/** The ledger keeps text and serves it as UTF-8, so an XML declaration must not name another encoding. */
export function storedText(source: Source): string {
  return readText(source).text.replace(/^(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8)[^"']*/i, '$1UTF-8');
}

interface FileChanges {
  readonly changes: AdvertisementChange[];
  readonly documents: Map<string, Document | undefined>;
  readonly overruled: string[];
}

/** What makes `files` the ledger's files. Those of an earlier start go, and what callers did to a name stands. */
export async function fileChanges(
  stored: readonly StoredAdvertisement[],
  files: ReadonlyMap<string, Source>,
): Promise<FileChanges> {
  const { changes, documents, overruled }: FileChanges = { changes: [], documents: new Map(), overruled: [] };
  const byName = new Map(stored.map((advertisement) => [advertisement.name, advertisement]));
  for (const [name, source] of files) {
    const [before, content] = [byName.get(name), storedText(source)];
    if (before?.content === content) continue;
    if (before && before.owner !== FILES) {
      overruled.push(name);
      continue;
    }
    changes.push({ name, advertisement: { name, owner: FILES, content } });
    documents.set(name, documentOf(name, await readAdvertisement(name, source)));
  }
  for (const { name, owner } of stored) {
    if (files.has(name) || owner !== FILES) continue;
    changes.push({ name, advertisement: undefined });
    documents.set(name, undefined);
  }
  return { changes, documents, overruled };
}
