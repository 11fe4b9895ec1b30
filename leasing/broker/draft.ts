import type { Substrate } from '../../embedder/substrate.ts';
import type { Entry } from '../ledger/reader.ts';
import { shareOfTime } from '../pace.ts';
import type { Records, Settings } from '../records.ts';
import { startWhatCan } from '../scheduler/clock.ts';
import type { QueuePass } from '../scheduler/queue.ts';
import { isLive } from '../scheduler/schedule.ts';
import { type HistoryNote, Scheduler, type World } from '../scheduler/scheduler.ts';
import { outlineOf, type Slice, type SliceEvent, type SliceOutline } from '../slice.ts';
import { overcommitted, reassess, slicesTouched } from './affected.ts';
import type { View } from './view.ts';

/**
 * One write before it is committed.
 *
 * The scheduler changes the view directly and synchronously, and `undo` then puts the view back. The changes are
 * applied again only after the commit. So nobody sees uncommitted state, and a failed commit leaves no trace.
 */
export class Draft {
  readonly scheduler: Scheduler<Slice>;
  readonly events: SliceEvent[] = [];
  /** The ids of the slices and NSI connections to delete, with all that is kept about them. */
  readonly forgotten: string[] = [];
  hasServedQueue = false;
  #takesUpQueue = false;
  readonly #entries = new Map<string, Entry>();
  readonly #before = new Map<string, Slice | undefined>();

  constructor(
    readonly view: View,
    world: World,
    now: number,
    /** The last pass over the queue, if nothing has been given back since. */
    public queuePass?: QueuePass,
  ) {
    this.scheduler = new Scheduler(view.schedule, world, now, (slice, note) => this.#record(slice, note));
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

  /** A setting with all of this write's changes. */
  setting<Kind extends keyof Settings>(kind: Kind, key: string): Settings[Kind] | undefined {
    const staged = this.#entries.get(`${kind} ${key}`);
    return staged ? (staged.value as Settings[Kind] | undefined) : this.view.settings[kind].get(key);
  }

  /** Writes a record, or deletes it. It is listed under `scope` and by `position`, and a `live` one can be listed apart. */
  set<Kind extends Exclude<keyof Records, 'slice'>>(
    kind: Kind,
    key: string,
    value: Records[Kind] | undefined,
    scope?: string,
    live = kind in this.view.settings,
    position?: number,
  ): void {
    this.#stage({ kind, key, value, scope, position, live: live && value !== undefined });
  }

  emit({ id, owner, state }: Slice, event: SliceEvent['event'], detail?: string, at = this.scheduler.now): void {
    this.events.push({ seq: this.nextPosition + this.events.length, slice: id, owner, state, event, at, detail });
  }

  /** An outline is listed by the time at which its slice was finished. */
  setOutline(outline: SliceOutline, finishedAt: number): void {
    this.set('outline', outline.id, outline, undefined, false, finishedAt);
  }

  /** A slice's own row stays, empty, so that a server which is far behind still learns that it is over. */
  forget(kind: 'slice' | 'nsi-connection', id: string): void {
    this.#stage({ kind, key: id, value: undefined, live: false });
    this.forgotten.push(id);
  }

  /** Checks the slices on which the substrate differs from `before`, or all of them. */
  review(before?: Substrate): void {
    reassess(this.scheduler, slicesTouched(this.scheduler, before));
    this.scheduler.queueMayMove = true;
  }

  /** Goes on with a pass over the queue that an earlier write left unfinished. */
  takeUp(pass: QueuePass): void {
    this.queuePass ??= pass;
    this.#takesUpQueue = true;
  }

  /** Starts whatever can start, and looks again at the slices that were short of room. */
  finish(): void {
    const { scheduler } = this;
    if (scheduler.queueMayMove) reassess(scheduler, overcommitted(scheduler, this.view.affected));
    // Only a write that gives the queue cause, or that is made for it, spends time on it.
    const hasCause = scheduler.queueMayMove || scheduler.queueHasGrown;
    const pass = startWhatCan(scheduler, hasCause || this.#takesUpQueue ? this.queuePass : undefined, shareOfTime());
    this.#takesUpQueue = false;
    this.hasServedQueue ||= pass !== undefined;
    this.queuePass = pass ?? this.queuePass;
  }

  undo(): void {
    for (const [id, slice] of this.#before) this.view.schedule.put(id, slice);
  }

  #record(changed: Slice, note?: HistoryNote): Slice {
    const slice = note ? { ...changed, revision: changed.revision + 1 } : changed;
    const { id, owner, state, position } = slice;
    if (!this.#before.has(id)) this.#before.set(id, this.view.schedule.get(id));
    this.#stage({ kind: 'slice', key: id, value: slice, live: isLive(slice), scope: owner, state, position });
    if (!isLive(slice)) this.setOutline(outlineOf(slice), note?.at ?? this.scheduler.now);
    if (note) this.emit(slice, note.event, note.detail, note.at);
    return slice;
  }

  #stage(entry: Entry): void {
    this.#entries.set(`${entry.kind} ${entry.key}`, entry);
  }
}
