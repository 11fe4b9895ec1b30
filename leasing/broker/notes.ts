import type { Filter } from '../ledger/reader.ts';
import type { NoteKind, Records } from '../records.ts';
import type { Journal } from './journal.ts';

/** A record to store, or with no value to delete. */
export type Note = {
  readonly [Kind in NoteKind]: {
    readonly kind: Kind;
    readonly key: string;
    readonly value: Records[Kind] | undefined;
    /** What it is listed under. */
    readonly scope?: string;
    /** Whether it is among the unfinished ones, which can be listed without reading the rest. */
    readonly live?: boolean;
    /** When it was finished. An NSI connection is kept as long after that as a slice is. */
    readonly finishedAt?: number;
  };
}[NoteKind];

export interface NoteReader {
  get<Kind extends NoteKind>(kind: Kind, key: string): Promise<Records[Kind] | undefined>;
  list<Kind extends NoteKind>(kind: Kind, filter: Pick<Filter, 'scope' | 'live'>): Promise<Records[Kind][]>;
}

/** What the doors keep in the ledger about their own protocols. */
export class Notes implements NoteReader {
  constructor(private readonly journal: Journal) {}

  get: NoteReader['get'] = (kind, key) => this.journal.reader.get(kind, key);

  list: NoteReader['list'] = (kind, filter) => this.journal.reader.list(kind, filter);

  async write(...notes: readonly Note[]): Promise<void> {
    await this.change(async () => ({ notes }));
  }

  /** Runs `decide` under the ledger's lock, so that what it reads still holds when its notes are written. */
  change<Decision extends { readonly notes: readonly Note[] }>(
    decide: (reader: NoteReader) => Promise<Decision>,
  ): Promise<Decision> {
    return this.journal.write((draft, decision: Decision) => {
      for (const { kind, key, value, scope, live, finishedAt } of decision.notes)
        draft.set(kind, key, value, scope, live, finishedAt);
      return decision;
    }, decide);
  }
}
