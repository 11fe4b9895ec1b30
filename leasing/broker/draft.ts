import type { Entry } from '../ledger/reader.ts';
import type { Records } from '../records.ts';
import { finishTurn } from '../scheduler/clock.ts';
import { isLive } from '../scheduler/schedule.ts';
import { type Note, Turn, type World } from '../scheduler/turn.ts';
import type { Slice, SliceEvent } from '../slice.ts';
import { reassess } from './affected.ts';
import type { View } from './view.ts';

/**
 * One write in the making. The scheduler works on the view itself, without pause, and is then undone: so nobody sees
 * a change before it is committed, and a commit that fails, or whose outcome is unknown, leaves the view as it was.
 */
export class Draft {
  readonly turn: Turn<Slice>;
  readonly events: SliceEvent[] = [];
  readonly #entries = new Map<string, Entry>();
  readonly #before = new Map<string, Slice | undefined>();

  constructor(
    readonly view: View,
    world: World,
    now: number,
  ) {
    this.turn = new Turn(view.schedule, world, now, (slice, note) => this.#record(slice, note));
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  /** Greater than the position of everything written before. */
  get nextPosition(): number {
    return this.view.version + 1;
  }

  /** The slice with all of this write's changes. */
  latest(slice: Slice): Slice {
    return (this.#entries.get(`slice ${slice.id}`)?.value as Slice | undefined) ?? slice;
  }

  /** Writes a record, or deletes it. `scope` is what it is listed under. */
  set<Kind extends Exclude<keyof Records, 'slice'>>(
    kind: Kind,
    key: string,
    value: Records[Kind] | undefined,
    scope?: string,
  ): void {
    this.#stage({ kind, key, value, scope, live: value !== undefined && kind in this.view.settings });
  }

  emit({ id, owner, state }: Slice, event: SliceEvent['event'], detail?: string, at = this.turn.now): void {
    this.events.push({ seq: this.nextPosition + this.events.length, slice: id, owner, state, event, at, detail });
  }

  /** Checks every slice against the substrate. */
  review(): void {
    reassess(
      this.turn,
      Array.from(this.view.schedule.leases(), ({ id }) => id),
    );
    this.turn.stirred = true;
  }

  /** Starts whatever can start, and looks again at the slices that were short of room. */
  finish(): void {
    if (this.turn.stirred) reassess(this.turn, this.view.affected);
    finishTurn(this.turn);
  }

  undo(): void {
    for (const [id, slice] of this.#before) this.view.schedule.put(id, slice);
  }

  #record(changed: Slice, note?: Note): Slice {
    const slice = note ? { ...changed, revision: changed.revision + 1 } : changed;
    const { id, owner, state, position } = slice;
    if (!this.#before.has(id)) this.#before.set(id, this.view.schedule.get(id));
    this.#stage({ kind: 'slice', key: id, value: slice, live: isLive(slice), scope: owner, state, position });
    if (note) this.emit(slice, note.event, note.detail, note.at);
    return slice;
  }

  #stage(entry: Entry): void {
    this.#entries.set(`${entry.kind} ${entry.key}`, entry);
  }
}
