import { type Claim, Load } from '../../../embedder/load.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { addTo } from '../../../model/collections.ts';
import type { Graph } from '../../../ontology/description.ts';
import { vocabulary } from '../../../ontology/vocabulary.ts';
import { infer } from '../../../reasoner/inference/infer.ts';
import { expandAdvertisement } from '../../../reasoner/short-forms/advertisement.ts';
import { graphOf } from '../../work/triples.ts';
import { freeCapacity } from '../graphs/capacity.ts';
import { domainSummary } from '../graphs/federation.ts';
import {
  advertisementGraphName,
  CAPACITY_GRAPH,
  FEDERATION_GRAPH,
  manifestGraphName,
  ONTOLOGY_GRAPH,
  requestGraphName,
  SLICES_GRAPH,
} from '../graphs/names.ts';
import type { Change } from '../messages.ts';
import type { QuadStore } from './quad-store.ts';

type ChangeOf<Kind> = Extract<Change, { kind: Kind }>;
type KeyedGraph = readonly [key: string, part: Graph];

/** Keeps a store's graphs in step with the changes that the service sends. */
export class Contents {
  #substrate = new Substrate([]);
  /** For each domain whose free capacity is in the store, the claims that it was worked out from. */
  readonly #claimed = new Map<string, string>();

  constructor(private readonly quads: QuadStore) {
    quads.replace(ONTOLOGY_GRAPH, vocabulary());
    quads.patch(SLICES_GRAPH, []);
  }

  async apply(change: Change): Promise<void> {
    if (change.kind === 'documents') this.#setDocuments(change);
    else if (change.kind === 'domains') this.#setDomains(change);
    else if (change.kind === 'claims') this.#setClaims(change);
    else await this.#setSlices(change);
  }

  #setDocuments({ documents }: ChangeOf<'documents'>): void {
    for (const [name, triples] of documents) {
      const graph = triples === undefined ? undefined : infer(expandAdvertisement(graphOf(triples)));
      this.quads.replace(advertisementGraphName(name), graph);
    }
  }

  #setDomains({ domains, sources }: ChangeOf<'domains'>): void {
    const substrate = new Substrate(domains);
    const gone = this.#substrate.domains
      .filter(({ id }) => substrate.domainIndexOf(id) === undefined)
      .map(({ id }): KeyedGraph => [id, []]);
    const summaries = domains.map(
      ({ id }, site): KeyedGraph => [id, domainSummary(substrate, site, sources[site] ?? [])],
    );
    this.quads.patch(FEDERATION_GRAPH, gone.concat(summaries));
    this.quads.patch(CAPACITY_GRAPH, gone);
    this.#substrate = substrate;
    this.#claimed.clear();
  }

  #setClaims({ claims }: ChangeOf<'claims'>): void {
    const substrate = this.#substrate;
    const bySite = new Map<number | undefined, Claim[]>();
    for (const claim of claims) {
      const { on } = claim;
      addTo(bySite, substrate.domainIndexOf(on) ?? substrate.portOf(on)?.domain ?? substrate.poolOf(on)?.site, claim);
    }
    const parts: KeyedGraph[] = [];
    for (const [site, { id }] of substrate.domains.entries()) {
      const held = bySite.get(site) ?? [];
      const signature = JSON.stringify(held);
      if (this.#claimed.get(id) !== signature) parts.push([id, freeCapacity(substrate, site, new Load(held))]);
      this.#claimed.set(id, signature);
    }
    this.quads.patch(CAPACITY_GRAPH, parts);
  }

  async #setSlices({ slices }: ChangeOf<'slices'>): Promise<void> {
    const { sliceGraphs } = await import('../graphs/slice.ts');
    const entries: KeyedGraph[] = [];
    for (const [id, slice] of slices) {
      const { entry = [], request, manifest } = slice ? await sliceGraphs(slice) : {};
      this.quads.replace(requestGraphName(id), request && infer(request));
      this.quads.replace(manifestGraphName(id), manifest && infer(manifest));
      entries.push([id, entry]);
    }
    this.quads.patch(SLICES_GRAPH, entries);
  }
}
