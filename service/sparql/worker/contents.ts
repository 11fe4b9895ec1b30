import { domainIndexAt } from '../../../embedder/claims.ts';
import { type Claim, Load } from '../../../embedder/load.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { federationPart } from '../../../formats/federation-graphs/federation.ts';
import {
  advertisementGraphName,
  CAPACITY_GRAPH,
  DERIVED_GRAPH,
  FEDERATION_GRAPH,
  MAINTENANCE_GRAPH,
  ONTOLOGY_GRAPH,
  SLICES_GRAPH,
} from '../../../formats/federation-graphs/names.ts';
import { addTo } from '../../../model/collections.ts';
import type { Graph } from '../../../ontology/description.ts';
import { packGraph, unpackGraph } from '../../../ontology/packed-graph.ts';
import { vocabulary } from '../../../ontology/vocabulary.ts';
import { entailedGraphOf } from '../../../reasoner/advertisements/view.ts';
import { downIn, freeCapacity } from '../graphs/capacity.ts';
import { maintenanceGraph } from '../graphs/maintenance.ts';
import type { Change } from '../messages.ts';
import type { QuadStore } from './quad-store.ts';
import { SliceGraphs } from './slice-graphs.ts';

type ChangeOf<Kind> = Extract<Change, { kind: Kind }>;
type KeyedGraph = readonly [key: string, part: Graph];

/** Keeps a store's graphs in step with the changes that the service sends. */
export class Contents {
  #substrate = new Substrate([]);
  /** For each domain whose free capacity is in the store, the claims and outages that it was worked out from. */
  readonly #claimed = new Map<string, string>();
  #now: Omit<ChangeOf<'claims'>, 'kind'> = { claims: [], failed: new Set() };
  readonly slices: SliceGraphs;

  constructor(readonly quads: QuadStore) {
    this.slices = new SliceGraphs(quads);
    quads.add(ONTOLOGY_GRAPH, packGraph(vocabulary()));
    quads.patch(SLICES_GRAPH, []);
  }

  async apply(change: Change): Promise<void> {
    if (change.kind === 'documents') this.#setDocuments(change);
    else if (change.kind === 'domains') this.#setDomains(change);
    else if (change.kind === 'claims') this.#setClaims(change);
    else if (change.kind === 'maintenance')
      this.quads.patch(MAINTENANCE_GRAPH, [['', maintenanceGraph(change.windows)]]);
    else if (change.kind === 'entries') this.slices.list(change.entries);
    else if (change.kind === 'slices') await this.slices.receive(change.slices);
    else this.slices.load(change);
    this.quads.flush();
  }

  #setDocuments({ documents }: ChangeOf<'documents'>): void {
    for (const [name, view] of documents) {
      this.quads.remove(advertisementGraphName(name));
      if (!view) continue;
      const stated = { graph: unpackGraph(view.graph), continuations: view.continuations?.map(unpackGraph) };
      this.quads.add(advertisementGraphName(name), packGraph(entailedGraphOf(stated)));
    }
  }

  #setDomains({ domains, sources, derived }: ChangeOf<'domains'>): void {
    this.quads.remove(DERIVED_GRAPH);
    if (derived) this.quads.add(DERIVED_GRAPH, derived);
    const substrate = new Substrate(domains);
    const gone = this.#substrate.domains
      .filter(({ id }) => substrate.domainIndexOf(id) === undefined)
      .map(({ id }): KeyedGraph => [id, []]);
    const summaries = domains.map(
      ({ id }, site): KeyedGraph => [id, federationPart(substrate, site, sources[site] ?? [])],
    );
    this.quads.patch(FEDERATION_GRAPH, gone.concat(summaries));
    this.quads.patch(CAPACITY_GRAPH, gone);
    this.#substrate = substrate;
    this.#claimed.clear();
  }

  #setClaims({ claims, failed }: ChangeOf<'claims'>): void {
    this.#now = { claims, failed };
    const substrate = this.#substrate;
    const bySite = new Map<number | undefined, Claim[]>();
    for (const claim of claims) {
      addTo(bySite, domainIndexAt(substrate, claim.on), claim);
    }
    const parts: KeyedGraph[] = [];
    for (const [site, domain] of substrate.domains.entries()) {
      const { id } = domain;
      const held = bySite.get(site) ?? [];
      const down = downIn(domain, failed);
      const signature = JSON.stringify([held, down]);
      if (this.#claimed.get(id) !== signature) parts.push([id, freeCapacity(substrate, site, new Load(held), down)]);
      this.#claimed.set(id, signature);
    }
    this.quads.patch(CAPACITY_GRAPH, parts);
  }

  /** The federation, and what is booked or out of service on it at this moment. */
  get current(): { substrate: Substrate; booked: Load; failed: ReadonlySet<string> } {
    return { substrate: this.#substrate, booked: new Load(this.#now.claims), failed: this.#now.failed };
  }
}
