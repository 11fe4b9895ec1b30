import { Substrate } from '../embedder/substrate.ts';
import { withDerivedClasses } from '../formats/federation-graphs/derived.ts';
import type { Domain } from '../model/domain.ts';
import { localName } from '../model/names.ts';
import type { Graph, Source } from '../ontology/description.ts';
import type { Changes } from '../reasoner/advertisements/catalogue.ts';
import { type Document, documentOf } from '../reasoner/advertisements/document.ts';
import { extractGroups } from '../reasoner/advertisements/extract-groups.ts';
import { KnowledgeBase, type Publication } from '../reasoner/knowledge-base.ts';
import type { Rules } from '../reasoner/validation/rules.ts';
import { advertisementSource, readAdvertisement } from './advertisements/sources.ts';
import { packGroup, unpackDocument } from './work/advertisements.ts';
import type { RunTask } from './work/tasks.ts';

/** Past either of these, an advertisement takes long enough for other callers to notice. */
const MOST_INLINE_BYTES = 128 * 1024;
const MOST_INLINE_TRIPLES = 3000;

interface Indexed {
  readonly domains: readonly Domain[];
  /** The domains as advertised, and the same with the classes that rules put them in. */
  readonly advertised: Substrate;
  readonly substrate: Substrate;
  readonly derived: Graph;
}

/** The advertisements in force: what they say, and the index that the embedder searches. */
export class Federation {
  readonly knowledge: KnowledgeBase;
  #indexed: Indexed | undefined;

  constructor(
    private readonly rules: Rules,
    private readonly inWorker?: RunTask,
  ) {
    this.knowledge = new KnowledgeBase(rules);
  }

  /** Reads what may be published as `key`; in a worker, if it is long. */
  async read(key: string, source: Source): Promise<Document> {
    if (!this.inWorker || source.content.length <= MOST_INLINE_BYTES) {
      return documentOf(key, await readAdvertisement(key, source));
    }
    return unpackDocument(await this.inWorker('readAdvertisement', { key, source: advertisementSource(key, source) }));
  }

  /** Extracts the domains that the changes touch; in a worker, if their documents are large. */
  prepare(changes: Changes, { inline = false } = {}): Promise<() => Publication> {
    return this.knowledge.prepareAhead(changes, async (groups) => {
      const triples = groups.flatMap(({ graphs }) => graphs).reduce((sum, { length }) => sum + length, 0);
      if (inline || !this.inWorker || triples <= MOST_INLINE_TRIPLES) return extractGroups(groups, this.rules);
      return this.inWorker('extract', groups.map(packGroup));
    });
  }

  /** Indexed on the first use after a change, so a run of publications costs one index. */
  get substrate(): Substrate {
    return this.#current().substrate;
  }

  /** What the operator's rules derive from the advertisements. */
  get derived(): Graph {
    return this.#current().derived;
  }

  #current(): Indexed {
    const { domains } = this.knowledge;
    if (this.#indexed?.domains === domains) return this.#indexed;
    const advertised = new Substrate(domains, this.#indexed?.advertised);
    this.#indexed = { domains, advertised, ...withDerivedClasses(this.knowledge, advertised) };
    return this.#indexed;
  }

  /** What people call a domain, also one that has been withdrawn. */
  nameOf(id: string): string {
    return this.substrate.findDomain(id)?.name ?? localName(id);
  }
}
