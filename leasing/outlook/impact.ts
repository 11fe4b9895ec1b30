import { isDeepStrictEqual } from 'node:util';
import { addTo } from '../../model/collections.ts';
import type { Plan } from '../../model/plan.ts';
import type { Journal } from '../broker/journal.ts';
import { repaired } from '../broker/modify.ts';
import { isDenial } from '../denial.ts';
import { type Interval, isRunning, overlaps } from '../lease.ts';
import { type Pace, pacer, SMALL_SHARE } from '../pace.ts';
import { elementsUsedBy } from '../scheduler/outages.ts';
import { Schedule } from '../scheduler/schedule.ts';
import { Scheduler, type World } from '../scheduler/scheduler.ts';
import { quickThenLong, type Searcher, unexplained } from '../searcher.ts';
import type { Slice } from '../slice.ts';

export const EFFECTS = ['backup', 'rerouted', 'lost'] as const;

export interface Impact {
  readonly slices: readonly {
    readonly id: string;
    readonly owner: string;
    readonly effect: (typeof EFFECTS)[number];
  }[];
  /** The slices of which only a backup path is hit. Their traffic goes on as it is. */
  readonly backupsHit: readonly string[];
}

/** A copy of the schedule in which elements can be failed. It runs the real repair, so its answers are the real ones. */
export class Rehearsal {
  readonly #schedule = new Schedule<Slice>();
  /** By element. */
  readonly #users = new Map<string, Slice[]>();
  /** The slices of the last question as they really are, to be put back before the next. */
  #moved: readonly Slice[] = [];

  private constructor(
    private readonly world: World,
    private readonly now: number,
    private readonly searcher: Searcher,
    private readonly pace: Pace,
  ) {}

  /** As of every acknowledged write. The copy is made a little at a time, and later writes leave it alone. */
  static async of(journal: Journal, searcher: Searcher, signal?: AbortSignal): Promise<Rehearsal> {
    await journal.sync();
    const { world, now } = journal.draft().scheduler;
    const rehearsal = new Rehearsal(world, now, searcher, pacer(SMALL_SHARE, signal));
    for (const slice of journal.view.schedule.oldestFirst()) {
      rehearsal.#schedule.put(slice.id, slice);
      if (slice.run) for (const element of elementsUsedBy(slice.plan)) addTo(rehearsal.#users, element, slice);
      await rehearsal.pace();
    }
    return rehearsal;
  }

  /** What becomes of the slices that use the elements during the window. They compete for the room that is left. */
  async impactOf(elements: readonly string[], window: Interval): Promise<Impact> {
    for (const slice of this.#moved) {
      this.#schedule.put(slice.id, slice);
      await this.pace();
    }
    const hit = [...new Set(elements.flatMap((element) => this.#users.get(element) ?? []))]
      .filter(({ run }) => run && overlaps(run, window))
      .sort((a, b) => a.position - b.position);
    this.#moved = hit;
    const [slices, backupsHit]: [Impact['slices'][number][], string[]] = [[], []];
    const world = { ...this.world, failed: new Set([...this.world.failed, ...elements]) };
    for (const slice of hit) {
      const { id, owner, plan } = slice;
      // A reservation moves at once, and a running slice when the window begins.
      const now = isRunning(slice) ? Math.max(this.now, window.start) : this.now;
      const scheduler = new Scheduler(this.#schedule, world, now, (changed) => changed);
      const after = await quickThenLong(this.searcher, (search) =>
        repaired({ scheduler }, slice, unexplained(search), elements),
      );
      if (!carriesTraffic(plan, elements)) backupsHit.push(id);
      else slices.push({ id, owner, effect: isDenial(after) ? 'lost' : effectOf(plan, after.plan) });
      await this.pace();
    }
    return { slices, backupsHit };
  }

  /** Each element whose failure alone would lose slices, with their ids. Those that lose the most come first. */
  async singleFailures(window: Interval): Promise<{ element: string; lost: string[] }[]> {
    const { substrate } = this.world;
    const lostTo = new Map<string, string[]>();
    for (const [element, users] of this.#users) {
      // The two ends of a wire carry the same slices, and have the same effect on them.
      const port = substrate.portOf(element);
      const peers = port ? substrate.wiring.peersOf(port) : [];
      const twin = peers.find(({ id }) => lostTo.has(id) && this.#users.get(id)?.length === users.length);
      const known = twin && peers.length === 1 && substrate.wiring.peersOf(twin).length === 1 && lostTo.get(twin.id);
      const lost = async (): Promise<string[]> =>
        (await this.impactOf([element], window)).slices.filter(({ effect }) => effect === 'lost').map(({ id }) => id);
      lostTo.set(element, known || (await lost()));
    }
    const failures = [...lostTo].map(([element, lost]) => ({ element, lost }));
    return failures.filter(({ lost }) => lost.length > 0).sort((a, b) => b.lost.length - a.lost.length);
  }
}

function carriesTraffic(plan: Plan, elements: readonly string[]): boolean {
  if (!plan.links.some(({ backup }) => backup)) return true;
  const used = elementsUsedBy({ ...plan, links: plan.links.map(({ backup: _, ...link }) => link) });
  return elements.some((element) => used.has(element));
}

/** `backup` if no node moves, and every link either stays or takes the path that was booked for this. */
function effectOf(before: Plan, after: Plan): 'backup' | 'rerouted' {
  const old = new Map(before.links.map((link) => [link.id, link]));
  const isReady = after.links.every(({ id, paths }) =>
    [old.get(id)?.paths, [old.get(id)?.backup]].some((booked) => isDeepStrictEqual(paths, booked)),
  );
  return isReady && isDeepStrictEqual(before.nodes, after.nodes) ? 'backup' : 'rerouted';
}
