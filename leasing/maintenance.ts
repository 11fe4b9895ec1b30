import { randomUUID } from 'node:crypto';
import { placesOf } from '../model/paths.ts';
import { inBatches } from './broker/batches.ts';
import type { Draft } from './broker/draft.ts';
import type { Journal } from './broker/journal.ts';
import { protectAgain, repaired } from './broker/modify.ts';
import { type Denial, isDenial } from './denial.ts';
import { isRunning } from './lease.ts';
import { type Impact, Rehearsal } from './outlook/impact.ts';
import type { MaintenanceEffect, MaintenanceWindow } from './records.ts';
import { hits, type Outage, outageText, partsOn, timeToLeave } from './scheduler/outages.ts';
import { MINUTE } from './scheduler/policy.ts';
import { replan } from './scheduler/replan.ts';
import { type Search, unexplained } from './searcher.ts';
import type { Slice } from './slice.ts';

/** How often a slice that could not move is tried again, since others may have made room. */
const RETRY_INTERVAL = MINUTE;

/**
 * Planned work on the network. Each window remembers what every slice on its element was last told, so an owner hears
 * each thing once, however many servers share the ledger and however often they restart.
 */
export class Maintenance {
  #pass: Promise<void> = Promise.resolve();
  /** Nothing needs doing while the ledger stays at this version, until this time. */
  #quiet = { version: -1, until: 0 };
  #lastRetry = 0;

  constructor(private readonly journal: Journal) {}

  /** Those that are not over, by start. Each lists the slices that have moved for it, or that it still hits. */
  list(): MaintenanceWindow[] {
    const { settings, schedule } = this.journal.view;
    const windows = [...settings.maintenance.values()].filter(({ end }) => end > this.journal.now());
    return windows
      .sort((a, b) => a.start - b.start)
      .map((window) => {
        const told = Object.keys(window.slices).filter((id) => effectOn(window, schedule.get(id)));
        return {
          ...window,
          slices: Object.fromEntries(told.map((id) => [id, window.slices[id] as MaintenanceEffect])),
        };
      });
  }

  /** The windows that the slice has yet to move for, or that will take it down. */
  facedBy(slice: Slice): { window: MaintenanceWindow; effect: MaintenanceEffect }[] {
    return this.#ahead(slice).flatMap((window) => {
      const effect = effectOn(window, slice);
      return effect ? { window, effect } : [];
    });
  }

  /** A change may have taken the slice into a window. Gives the slice once it has moved, or its owner has been told. */
  async afterChange(result: Slice | Denial): Promise<Slice | Denial> {
    if (isDenial(result)) return result;
    const windows = this.#ahead(result);
    for (const window of windows) await this.#attendTo(window, [result]);
    return (windows.length > 0 && this.journal.view.schedule.get(result.id)) || result;
  }

  /** The first start after that time of a window that concerns the slice. Infinite if there is none. */
  nextStartFor(slice: string, after: number): number {
    const windows = [...this.journal.view.settings.maintenance.values()];
    return Math.min(...windows.flatMap(({ start, slices }) => (start > after && slices[slice] ? start : [])));
  }

  /** Resolves once the reservations that it hits have moved, and every owner has been told. */
  async add(outage: Outage & { readonly message?: string }): Promise<MaintenanceWindow> {
    const window = { id: randomUUID(), ...outage, slices: {} };
    await this.journal.write((draft) => draft.set('maintenance', window.id, window));
    await this.attend();
    return this.list().find(({ id }) => id === window.id) ?? window;
  }

  /** Undefined if there is no such window. */
  async cancel(id: string): Promise<MaintenanceWindow | undefined> {
    const window = await this.journal.write((draft) => {
      const window = draft.view.settings.maintenance.get(id);
      if (window) close(draft, window, 'is called off');
      return window;
    });
    if (window) await this.#afterwards(window);
    return window;
  }

  /** Does all that the windows call for by now. It costs nothing if neither the ledger nor the time calls for any. */
  attend(): Promise<void> {
    const pass = this.#pass.then(() => this.#attend());
    this.#pass = pass.catch(() => {});
    return pass;
  }

  #ahead(slice: Slice): MaintenanceWindow[] {
    const { settings } = this.journal.view;
    return [...settings.maintenance.values()].filter(
      (window) => window.end > this.journal.now() && hits(window, slice),
    );
  }

  async #afterwards({ slices }: MaintenanceWindow): Promise<void> {
    const moved = Object.keys(slices).flatMap((id) => (slices[id] === 'moved' ? { id } : []));
    await inBatches(this.journal, moved, (draft, slice, search) => protectAgain(draft, slice, search, true));
    await this.journal.review();
  }

  async #attendTo({ id }: MaintenanceWindow, slices: readonly Slice[], forecast?: Impact): Promise<void> {
    const lost = forecast && new Set(forecast.slices.flatMap(({ id, effect }) => (effect === 'lost' ? id : [])));
    await inBatches(this.journal, slices, (draft, slice, search) => attendTo(draft, id, slice, search, lost));
  }

  /** Tells running slices what lies ahead. They will compete for the way round, so it is worked out for all together. */
  async #forecast(window: MaintenanceWindow, slices: readonly Slice[]): Promise<void> {
    if (slices.length < 2) return this.#attendTo(window, slices);
    const rehearsal = await Rehearsal.of(this.journal, this.journal.options.searcher);
    await this.#attendTo(window, slices, await rehearsal.impactOf([window.element], window));
  }

  async #attend(): Promise<void> {
    const { view } = this.journal;
    const { version } = view;
    if (view.settings.maintenance.size === 0) return;
    const { now, world } = this.journal.draft().scheduler;
    if (version === this.#quiet.version && now < this.#quiet.until) return;
    const retries = now >= this.#lastRetry + RETRY_INTERVAL;
    const windows = [...view.settings.maintenance.values()].sort((a, b) => a.start - b.start);
    for (const window of windows) {
      if (window.end <= now) {
        await this.journal.write(
          (draft) => draft.view.settings.maintenance.has(window.id) && close(draft, window, 'is over'),
        );
        await this.#afterwards(window);
        continue;
      }
      const hit = view.schedule.oldestFirst().filter((slice) => hits(window, slice));
      const timeOf = (slice: Slice): number => timeToLeave(window, slice, world.policy);
      const isDue = (slice: Slice): boolean => {
        const isLastChance = this.#lastRetry < timeOf(slice);
        return now >= timeOf(slice) && (window.slices[slice.id] !== 'down' || retries || isLastChance);
      };
      await this.#attendTo(window, hit.filter(isDue).sort(byClaimToRoom(window)));
      await this.#forecast(
        window,
        hit.filter((slice) => now < timeOf(slice) && !effectOn(window, slice)),
      );
    }
    const leads = windows.map(({ start }) => start - world.policy.maintenanceLead);
    if (retries || leads.some((time) => this.#lastRetry < time && time <= now)) this.#lastRetry = now;
    const moments = [...leads, ...windows.map(({ end }) => end), this.#lastRetry + RETRY_INTERVAL];
    this.#quiet = { version, until: Math.min(...moments.filter((time) => time > now)) };
  }
}

function effectOn(window: MaintenanceWindow, slice: Slice | undefined): MaintenanceEffect | undefined {
  const told = slice && window.slices[slice.id];
  return told && (told === 'moved') !== hits(window, slice) ? told : undefined;
}

/**
 * Slices that were promised a move go first. Those with a backup go last, since their traffic is safe, and their new
 * backups must not take the only way round from others.
 */
function byClaimToRoom({ slices: told }: MaintenanceWindow): (a: Slice, b: Slice) => number {
  const rank = ({ id, plan }: Slice): number =>
    plan.links.some(({ backup }) => backup) ? 2 : told[id] === 'down' ? 1 : 0;
  return (a, b) => rank(a) - rank(b);
}

/**
 * Moves the slice if it is time. Before that, it only tells the owner whether the slice can move: by the forecast of
 * which slices are `lost`, or with none by trying this one alone.
 */
function attendTo(draft: Draft, id: string, slice: Slice, search: Search, lost?: ReadonlySet<string>): void {
  const { scheduler } = draft;
  const window = draft.setting('maintenance', id);
  if (!window || !hits(window, slice)) return;
  const plainly = unexplained(search);
  let effect: MaintenanceEffect;
  if (holdsData(slice, window.element)) {
    effect = 'down';
  } else if (scheduler.now >= timeToLeave(window, slice, scheduler.world.policy)) {
    effect = move(draft, slice, window.element, plainly) ? 'moved' : 'down';
  } else if (lost) {
    effect = lost.has(slice.id) ? 'down' : 'will-move';
  } else {
    // A slice that lost to others might well move alone.
    const wish = { request: slice.request, leave: [window.element] };
    const isStuck = window.slices[slice.id] === 'down' || 'outcome' in replan(scheduler, slice, wish, plainly);
    effect = isStuck ? 'down' : 'will-move';
  }
  if (effect === window.slices[slice.id]) return;
  draft.set('maintenance', id, { ...window, slices: { ...window.slices, [slice.id]: effect } });
  draft.emit(draft.latest(slice), 'maintenance', noticeOf(window, effect, slice));
}

/** A volume would come back empty elsewhere. To be down for a while is the lesser harm. */
function holdsData(slice: Slice, element: string): boolean {
  return (
    isRunning(slice) && slice.plan.nodes.some((node) => node.kind === 'volume' && placesOf(node).includes(element))
  );
}

/** A repair would use up a link's backup. With time to plan, such a link gets a new pair of paths if there is one. */
function move(draft: Draft, slice: Slice, element: string, search: Search): boolean {
  const onIt = partsOn(slice.plan, element);
  const guarded = slice.plan.links.flatMap(({ id, backup }) => (backup && onIt.includes(id) ? id : []));
  const choices = guarded.length > 0 ? [guarded, []] : [[]];
  return choices.some((anew) => !isDenial(repaired(draft, slice, search, [element], anew)));
}

function close(draft: Draft, window: MaintenanceWindow, how: string): void {
  draft.set('maintenance', window.id, undefined);
  for (const id of Object.keys(window.slices)) {
    const slice = draft.view.schedule.get(id);
    if (slice && hits(window, slice)) draft.emit(slice, 'maintenance', `The maintenance of ${window.element} ${how}.`);
  }
}

const CONSEQUENCES: Readonly<Record<MaintenanceEffect, string>> = {
  moved: 'The slice has moved off it.',
  'will-move': 'The slice will move off it shortly before, and keep the tags at its ends.',
  down: 'The slice cannot move off it. It is kept, and what it has there will be down for that time.',
};

/** What the owner of a slice is told. */
export function noticeOf(window: MaintenanceWindow, effect: MaintenanceEffect, { plan }: Slice): string {
  const losesDisks = effect === 'will-move' && plan.nodes.some((node) => placesOf(node).includes(window.element));
  const loss = losesDisks ? ' Its machines there will be made anew, so save what is on their disks.' : '';
  return `${outageText(window)}${window.message ? ` (${window.message})` : ''}. ${CONSEQUENCES[effect]}${loss}`;
}
