import type { Claim } from '../../embedder/load.ts';
import type { Slice } from '../../leasing/slice.ts';
import type { PackedGraph } from '../../ontology/packed-graph.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { View } from '../../reasoner/advertisements/view.ts';
import type { Needs } from '../../reasoner/sparql/needs.ts';
import { ServiceError } from '../errors.ts';
import type { ResultFormat } from './formats.ts';
import type { Entry } from './graphs/entry.ts';
import type { PublicWindow } from './graphs/maintenance.ts';
import { QueryError } from './query-error.ts';
import type { QuerySettings } from './settings.ts';
import type { Advertised } from './snapshot.ts';

/** One step in bringing a worker up to date. A document or an entry that is undefined is removed. */
export type Change =
  | {
      readonly kind: 'documents';
      readonly documents: readonly (readonly [name: string, view: View<PackedGraph> | undefined])[];
    }
  | ({ readonly kind: 'domains' } & Omit<Advertised, 'views'>)
  | { readonly kind: 'claims'; readonly claims: readonly Claim[]; readonly failed: ReadonlySet<string> }
  | { readonly kind: 'maintenance'; readonly windows: readonly PublicWindow[] }
  | { readonly kind: 'entries'; readonly entries: readonly (readonly [id: string, entry: Entry | undefined])[] }
  | { readonly kind: 'slices'; readonly slices: readonly Slice[] }
  | ({ readonly kind: 'load' } & Lack);

/** The triples of some slices that a worker must load before it can answer a query. */
export interface Lack {
  readonly needs: Needs;
  readonly ids: readonly string[];
  /** Those of them that it knows only by their entries. */
  readonly unsent: readonly string[];
}

/** The graphs that a query runs over, by their IRIs. */
export interface GraphChoice {
  readonly defaultGraphs: readonly string[];
  readonly namedGraphs: readonly string[];
}

export interface Question {
  readonly kind: 'question';
  /** What errors call the query. */
  readonly name: string;
  readonly text: string;
  /** The format for each kind of result, or why the caller accepts none. */
  readonly formats: Readonly<Record<'table' | 'graph', ResultFormat | Failure>>;
  /** Overrides the query's FROM clauses. */
  readonly graphs: GraphChoice | undefined;
  readonly settings: QuerySettings;
}

/** An error loses its class on the way from a worker, so it travels as its constructor's arguments. */
export type Failure =
  | { readonly query: ConstructorParameters<typeof QueryError> }
  | { readonly unreadable: ConstructorParameters<typeof UnreadableError> }
  | { readonly service: ConstructorParameters<typeof ServiceError> }
  | { readonly fault: string };

export interface Answer {
  readonly format: ResultFormat;
  readonly text: string;
}

export interface Reply {
  readonly answer?: Answer | Lack;
  readonly failure?: Failure;
  /** The worker is damaged or bloated, and must be replaced. */
  readonly isSpent: boolean;
}

export function failureOf(error: unknown): Failure {
  if (error instanceof QueryError) return { query: [error.code, error.message] };
  if (error instanceof UnreadableError) return { unreadable: [error.file, error.problem, error.line, error.code] };
  if (error instanceof ServiceError) return { service: [error.code, error.message] };
  return { fault: (error as Error).stack ?? `${error}` };
}

export function errorOf(failure: Failure): Error {
  if ('query' in failure) return new QueryError(...failure.query);
  if ('unreadable' in failure) return new UnreadableError(...failure.unreadable);
  if ('service' in failure) return new ServiceError(...failure.service);
  return new Error(`A query worker failed: ${failure.fault}`);
}
