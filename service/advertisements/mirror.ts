import type { AdvertisementChange, StoredAdvertisement } from '../../leasing/records.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Changes } from '../../reasoner/advertisements/catalogue.ts';
import { type Document, documentOf } from '../../reasoner/advertisements/document.ts';
import type { Extraction } from '../../reasoner/advertisements/extract-groups.ts';
import type { KnowledgeBase, Publication } from '../../reasoner/knowledge-base.ts';
import type { AdvertisementCache } from './cache.ts';
import { readAdvertisement } from './sources.ts';
import { isInForce } from './stored.ts';

/** Keeps the knowledge base in step with the ledger's advertisements, whichever server wrote them. */
export class Mirror {
  #expected: { changes: readonly AdvertisementChange[]; publication: Publication } | undefined;

  constructor(
    private readonly knowledge: KnowledgeBase,
    private readonly onError: (error: unknown) => void,
    private readonly cache?: AdvertisementCache,
  ) {}

  /** Keeps what the ledger's advertisements mean for the next start. A failure costs only time then. */
  async remember(stored: readonly StoredAdvertisement[]): Promise<void> {
    await this.cache?.save(this.knowledge, stored.filter(isInForce)).catch(this.onError);
  }

  /** Announces this server's own write, which then need not be read and extracted a second time. */
  expect(changes: readonly AdvertisementChange[], publication: Publication): void {
    this.#expected = { changes, publication };
  }

  async apply(changes: readonly AdvertisementChange[]): Promise<void> {
    const expected = this.#expected;
    this.#expected = undefined;
    if (expected && areSame(expected.changes, changes)) return expected.publication.commit();

    const documents = new Map<string, Document | undefined>();
    for (const change of changes) documents.set(change.name, await this.#read(change));
    // What another server accepted may break this one's rules. It is left out, and stays in the ledger to be replaced.
    for (;;) {
      const publication = await this.#prepare(documents);
      const [reason] = publication.reasons;
      if (!reason) return publication.commit();
      const name = [reason.file ?? '', ...documents.keys()].find((candidate) => documents.get(candidate));
      if (name === undefined) throw new UnreadableError(reason.file ?? 'the ledger', reason.message);
      documents.set(name, undefined);
      this.onError(new Error(`The advertisement ${name} is not in force: ${reason.message}`));
    }
  }

  async #prepare(documents: Changes): Promise<Publication> {
    const { cache, knowledge } = this;
    const current = await knowledge.prepareAhead(documents, async (sources) => {
      // A document that is not among the changes may have been replaced since the cache looked it up.
      const known = sources.map(({ keys }) =>
        keys.every((key) => documents.has(key)) ? cache?.extraction(keys) : undefined,
      );
      const fresh = knowledge.extract(sources.filter((_, index) => !known[index])).reverse();
      return known.map((extraction) => extraction ?? (fresh.pop() as Extraction));
    });
    return current();
  }

  async #read({ name, advertisement }: AdvertisementChange): Promise<Document | undefined> {
    if (!isInForce(advertisement)) return undefined;
    try {
      const kept = this.cache?.document(advertisement);
      const document =
        kept ?? documentOf(name, await readAdvertisement(name, { name, content: advertisement.content }));
      // A file in a user's own terms was accepted for what it says of a domain, which may have been withdrawn since.
      return document.kind ? document : { ...document, kind: 'advertisement' };
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
      this.onError(error);
      return undefined;
    }
  }
}

function areSame(a: readonly AdvertisementChange[], b: readonly AdvertisementChange[]): boolean {
  const contents = new Map(a.map(({ name, advertisement }) => [name, advertisement?.content]));
  const isExpected = ({ name, advertisement }: AdvertisementChange): boolean =>
    contents.has(name) && contents.get(name) === advertisement?.content;
  return a.length === b.length && b.every(isExpected);
}
