import type { Claim } from '../../embedder/load.ts';
import type { Broker } from '../../leasing/broker.ts';
import type { Slice } from '../../leasing/slice.ts';
import type { Domain } from '../../model/domain.ts';
import { type PackedGraph, packGraph } from '../../ontology/packed-graph.ts';
import type { View } from '../../reasoner/advertisements/view.ts';
import type { Federation } from '../federation.ts';
import type { PublicWindow } from './graphs/maintenance.ts';

/** The advertisements in force, and what they mean. */
export interface Advertised {
  readonly views: ReadonlyMap<string, View>;
  /** What the operator's rules derive, if they derive anything. */
  readonly derived: PackedGraph | undefined;
  readonly domains: readonly Domain[];
  /** For each domain in turn, the names of its documents. */
  readonly sources: readonly (readonly string[])[];
}

/** All that can be queried at one moment. What has not changed is the same object as in the snapshot before. */
export interface Snapshot {
  readonly advertised: Advertised;
  readonly claims: readonly Claim[];
  /** What has failed, or is under maintenance now. */
  readonly failed: ReadonlySet<string>;
  readonly maintenance: readonly PublicWindow[];
  readonly slices: readonly Slice[];
}

/** Takes snapshots only when a query asks, so writes cost the same whether anyone queries or not. */
export class Snapshots {
  #last: { snapshot: Snapshot; version: number | undefined; until: number } | undefined;

  constructor(
    private readonly federation: Federation,
    private readonly broker?: Broker,
  ) {}

  /** As of every write that any server has acknowledged. */
  async current(): Promise<Snapshot> {
    const { broker, federation } = this;
    await broker?.sync();
    const [last, now, version] = [this.#last, broker?.now() ?? 0, broker?.version];
    const isAdvertised = last?.snapshot.advertised.domains === federation.substrate.domains;
    if (isAdvertised && last.version === version && now < last.until) return last.snapshot;

    const slices = [...(broker?.liveSlices() ?? [])];
    const snapshot = {
      advertised: isAdvertised ? last.snapshot.advertised : advertisedIn(federation),
      claims: broker?.claimsDuring({ start: now, end: now + 1 }) ?? [],
      failed: broker?.outOfService({ start: now, end: now + 1 }) ?? new Set<string>(),
      maintenance: broker?.maintenance.list().map(({ slices: _, ...window }) => window) ?? [],
      slices,
    };
    // A ticket's term can begin with no write, and so can maintenance. What is free changes then.
    const turns = [
      ...slices.map(({ run }) => run?.start ?? 0),
      ...snapshot.maintenance.flatMap(({ start, end }) => [start, end]),
    ];
    const until = turns.reduce((first, time) => (time > now ? Math.min(first, time) : first), Infinity);
    this.#last = { snapshot, version, until };
    return snapshot;
  }
}

function advertisedIn({ knowledge, substrate: { domains }, derived }: Federation): Advertised {
  return {
    views: knowledge.views(),
    derived: derived.length > 0 ? packGraph(derived) : undefined,
    domains,
    sources: domains.map(({ id }) => knowledge.documentsOf(id)),
  };
}
