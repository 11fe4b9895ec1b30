import type { Entry } from '../ledger/reader.ts';
import type { Records, Settings } from '../records.ts';
import { Schedule } from '../scheduler/schedule.ts';
import type { Slice } from '../slice.ts';
import { isFinal } from '../states.ts';

/** What one server knows of the ledger: all that is live, and only what has been committed. */
export class View {
  version = 0;
  readonly schedule = new Schedule<Slice>();
  readonly settings: { readonly [Kind in keyof Settings]: Map<string, Settings[Kind]> } = {
    advertisement: new Map(),
    'domain-owner': new Map(),
    token: new Map(),
    quota: new Map(),
    failure: new Map(),
    maintenance: new Map(),
  };
  readonly kinds = ['slice', ...Object.keys(this.settings)] as readonly (keyof Records)[];
  /** The ids of the slices of which the advertisements no longer hold something. */
  readonly affected = new Set<string>();
  readonly #idsByName = new Map<string, string>();

  /** The unfinished slice of that name. */
  named(name: string): Slice | undefined {
    const slice = this.schedule.get(this.#idsByName.get(name) ?? '');
    return slice && !isFinal(slice.state) ? slice : undefined;
  }

  affectedSlices(): Slice[] {
    return [...this.affected].flatMap((id) => this.schedule.get(id) ?? []).sort((a, b) => a.position - b.position);
  }

  absorb({ kind, key, value }: Entry): void {
    if (kind === 'slice') {
      this.#absorbSlice(key, value as Slice | undefined);
      return;
    }
    const values: Map<string, unknown> | undefined = this.settings[kind as keyof Settings];
    if (value === undefined) values?.delete(key);
    else values?.set(key, value);
  }

  #absorbSlice(id: string, slice: Slice | undefined): void {
    const name = (slice ?? this.schedule.get(id))?.name;
    this.schedule.put(id, slice);
    if (slice?.run && slice.reasons.length > 0) this.affected.add(id);
    else this.affected.delete(id);
    if (name === undefined) return;
    if (slice && !isFinal(slice.state)) this.#idsByName.set(name, id);
    else if (this.#idsByName.get(name) === id) this.#idsByName.delete(name);
  }
}
