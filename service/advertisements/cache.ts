import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { StoredAdvertisement } from '../../leasing/records.ts';
import { sum } from '../../model/collections.ts';
import type { Document } from '../../reasoner/advertisements/document.ts';
import type { Extraction } from '../../reasoner/advertisements/extract-groups.ts';
import type { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { VERSION } from '../version.ts';
import { packDocument, unpackDocument } from '../work/advertisements.ts';

/** Advertisements with fewer characters in all are read again in less time than a start takes anyway. */
const LEAST_WORTH_KEEPING = 2 ** 20;

interface KeptDocument extends Pick<Document, 'kind' | 'domains'> {
  /** The rest, which is unpacked only if something asks for the document's triples. */
  readonly packed: Uint8Array;
}

/** Documents by the digest of their name and text, and extractions by the digests of their group's documents. */
interface Kept {
  readonly stamp: string;
  readonly documents: ReadonlyMap<string, KeptDocument>;
  readonly extractions: ReadonlyMap<string, Extraction>;
}

function digestOf(...parts: readonly string[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return hash.digest('base64url');
}

/** Beside a ledger that is in a folder. A database has no folder, so there it is among the user's caches. */
export function cacheFileOf({ data, database }: { data?: string; database?: string }): string | undefined {
  if (database === undefined) return data && join(data, 'advertisements.cache');
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'selvedge', `${digestOf(database)}.cache`);
}

/**
 * What advertisements meant when a server last read them, so that the next start need not work it out again. The
 * ledger stays the only record: a cache that is missing, damaged or from other code or rules is simply not used.
 */
export class AdvertisementCache {
  /** By name, for the advertisements that were looked up. */
  readonly #digests = new Map<string, { content: string; digest: string }>();

  private constructor(
    private readonly file: string,
    private kept: Kept,
  ) {}

  static async open(file: string, rules: Rules): Promise<AdvertisementCache> {
    // A rebuild of the same version may extract differently.
    const built = statSync(new URL(import.meta.url)).mtimeMs;
    const stamp = digestOf(VERSION, `${built}`, JSON.stringify(rules), process.env.SELVEDGE_SLIVER_TYPES ?? '');
    const read: Kept | undefined = await readFile(file)
      .then(deserialize)
      .catch(() => undefined);
    return new AdvertisementCache(
      file,
      read?.stamp === stamp ? read : { stamp, documents: new Map(), extractions: new Map() },
    );
  }

  document({ name, content }: StoredAdvertisement): Document | undefined {
    const kept = this.kept.documents.get(this.#digest(name, content));
    return kept && revived(name, kept);
  }

  /** What the documents of these names mean together, as they were last looked up. */
  extraction(names: readonly string[]): Extraction | undefined {
    return this.kept.extractions.get(this.#digestOfGroup(names));
  }

  /** Writes the file, unless it holds all of this already. `stored` is what the knowledge base was made from. */
  async save(knowledge: KnowledgeBase, stored: readonly StoredAdvertisement[]): Promise<void> {
    if (sum(stored.map(({ content }) => content.length)) < LEAST_WORTH_KEEPING) return;
    const documents = new Map<string, KeptDocument>();
    for (const { name, content } of stored) {
      const [document, digest] = [knowledge.document(name), this.#digest(name, content)];
      if (!document) continue;
      const { kind, domains } = document;
      documents.set(
        digest,
        this.kept.documents.get(digest) ?? { kind, domains, packed: serialize(packDocument(document)) },
      );
    }
    const extractions = new Map(
      knowledge.groups.map(({ members, ...extraction }) => [
        this.#digestOfGroup(members.map(({ key }) => key)),
        extraction,
      ]),
    );
    const hasAll = (old: ReadonlyMap<string, unknown>, now: ReadonlyMap<string, unknown>): boolean =>
      [...now.keys()].every((digest) => old.has(digest));
    if (hasAll(this.kept.documents, documents) && hasAll(this.kept.extractions, extractions)) return;
    this.kept = { ...this.kept, documents, extractions };
    await mkdir(dirname(this.file), { recursive: true });
    await writeFile(`${this.file}.${process.pid}`, serialize(this.kept), { mode: 0o600 });
    await rename(`${this.file}.${process.pid}`, this.file);
  }

  #digest(name: string, content: string): string {
    const known = this.#digests.get(name);
    const digest = known?.content === content ? known.digest : digestOf(name, content);
    this.#digests.set(name, { content, digest });
    return digest;
  }

  #digestOfGroup(names: readonly string[]): string {
    return names.map((name) => this.#digests.get(name)?.digest).join();
  }
}

function revived(key: string, { kind, domains, packed }: KeptDocument): Document {
  let whole: Document | undefined;
  const unpacked = (): Document => {
    whole ??= unpackDocument(deserialize(packed));
    return whole;
  };
  const description = {
    name: key,
    get graph() {
      return unpacked().description.graph;
    },
    get lines() {
      return unpacked().description.lines;
    },
  };
  return {
    key,
    kind,
    domains,
    description,
    get graph() {
      return unpacked().graph;
    },
  };
}
