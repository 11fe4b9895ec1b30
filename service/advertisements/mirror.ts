import type { AdvertisementChange } from '../../leasing/records.ts';
import type { Description } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { KnowledgeBase, Publication } from '../../reasoner/knowledge-base.ts';
import { readAdvertisement } from './sources.ts';
import { isInForce } from './stored.ts';

/** Keeps the knowledge base in step with the ledger's advertisements, whichever server wrote them. */
export class Mirror {
  #expected: { changes: readonly AdvertisementChange[]; publication: Publication } | undefined;

  constructor(
    private readonly knowledge: KnowledgeBase,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Announces this server's own write, which then need not be read and extracted a second time. */
  expect(changes: readonly AdvertisementChange[], publication: Publication): void {
    this.#expected = { changes, publication };
  }

  async apply(changes: readonly AdvertisementChange[]): Promise<void> {
    const expected = this.#expected;
    this.#expected = undefined;
    if (expected && areSame(expected.changes, changes)) return expected.publication.commit();

    const descriptions = new Map<string, Description | undefined>();
    for (const change of changes) descriptions.set(change.name, await this.#read(change));
    // What another server accepted may break this one's rules. It is left out, and stays in the ledger to be replaced.
    for (;;) {
      const publication = this.knowledge.prepare(descriptions);
      const [reason] = publication.reasons;
      if (!reason) return publication.commit();
      const name = [reason.file ?? '', ...descriptions.keys()].find((candidate) => descriptions.get(candidate));
      if (name === undefined) throw new UnreadableError(reason.file ?? 'the ledger', reason.message);
      descriptions.set(name, undefined);
      this.onError(new Error(`The advertisement ${name} is not in force: ${reason.message}`));
    }
  }

  async #read({ name, advertisement }: AdvertisementChange): Promise<Description | undefined> {
    if (!isInForce(advertisement)) return undefined;
    try {
      return await readAdvertisement(name, { name, content: advertisement.content });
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
