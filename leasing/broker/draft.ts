import type { Entry } from '../ledger/reader.ts';
import { finishTurn } from '../scheduler/clock.ts';
import { isLive } from '../scheduler/schedule.ts';
import { type Note, Turn, type World } from '../scheduler/turn.ts';
import type { Slice, SliceEvent } from '../slice.ts';
import { reassess } from './affected.ts';
import type { Settings } from './records.ts';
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

  /** Writes a record that stays on disk, or deletes it. */
  set(kind: string, key: string, value: unknown, scope?: string): void {
    this.#stage({ kind, key, value, scope, live: false });
  }

  setSetting<Kind extends keyof Settings>(kind: Kind, key: string, value: Settings[Kind] | undefined): void {
    this.#stage({ kind, key, value, live: value !== undefined });
  }

  emit({ id, owner, state }: Slice, note: Pick<SliceEvent, 'event' | 'at' | 'detail'>): void {
    this.events.push({ seq: this.nextPosition + this.events.length, slice: id, owner, state, ...note });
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
    if (note) this.emit(slice, note);
    return slice;
  }

  #stage(entry: Entry): void {
    this.#entries.set(`${entry.kind} ${entry.key}`, entry);
  }
}
