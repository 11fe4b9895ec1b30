import { isDeepStrictEqual } from 'node:util';
import { claimsOf, limitOf } from '../../embedder/claims.ts';
import { unknownNames } from '../../embedder/formulation/bindings.ts';
import { busiestWay, Load } from '../../embedder/load.ts';
import { allowedTags } from '../../model/allowed-tags.ts';
import type { Embedding, Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink, StitchPort } from '../../model/request.ts';
import { NO_TAGS, subtractTags, type TagSet, uniteTags } from '../../model/tags.ts';
import type { Journal } from '../broker/journal.ts';
import type { Interval } from '../lease.ts';
import { type Pace, pacer, SMALL_SHARE } from '../pace.ts';
import { elementsUsedBy } from '../scheduler/outages.ts';
import { bookedIn, outOfService, place, probe, quotaReasons, refuse } from '../scheduler/placement.ts';
import { windowsInTheWay } from '../scheduler/propose.ts';
import { overSliceQuota, overTermQuota } from '../scheduler/quota.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import { wantedBy } from '../scheduler/terms.ts';
import { quickThenLong, type Searcher, unexplained } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { tagsAlong } from './free-tags.ts';

/*
 * What can be had is found by asking the embedder, so it follows every rule that a booking does. Each figure that is
 * reported was reached by a plan.
 */

/** What one link can have through an interval. */
export interface Room {
  /** False if it cannot be had at all, not even with no bandwidth. */
  readonly available: boolean;
  /** In bit/s, both ways. Infinite if nothing on the way states a limit. */
  readonly bandwidth: number;
  /** Each of its stitch ports, with the tags that can be had there at that bandwidth. */
  readonly ends: readonly { readonly id: string; readonly port: string; readonly tags: TagSet }[];
}

export interface LinkAvailability extends Room {
  readonly id: string;
  /** The term, cut wherever the answer changes. */
  readonly periods: readonly (Interval & Room)[];
}

export interface Availability extends Interval {
  readonly links: readonly LinkAvailability[];
  /** Why some link cannot be had through the whole term. */
  readonly reasons: readonly Reason[];
}

export interface Inquiry {
  readonly request: Request;
  /** Whose quota applies. */
  readonly owner?: string;
  readonly searcher: Searcher;
  readonly signal?: AbortSignal;
}

const MAX_LINKS = 100;
/** Periods times links. A term with more changes than that is cut into fewer, longer periods. */
const MAX_PIECES = 48;
/** A petabit per second. */
const NO_LIMIT = 1e15;

export async function availability(journal: Journal, inquiry: Inquiry): Promise<Availability | Refusal> {
  await journal.sync();
  const { request } = inquiry;
  const { scheduler } = journal.draft();
  const wanted = wantedBy(request, scheduler.now);
  if ('code' in wanted) return refuse('invalid', wanted);
  if (request.links.length > MAX_LINKS) {
    const message = `Availability is worked out for at most ${MAX_LINKS} links at once.`;
    return refuse('invalid', { code: 'too-many-links', message, element: request.id });
  }
  const obstacles = [
    ...unknownNames(scheduler.world.substrate, request),
    ...overSliceQuota(scheduler, inquiry),
    ...overTermQuota(scheduler, inquiry, { start: wanted.start, duration: wanted.end - wanted.start }),
  ];
  if (obstacles.length > 0) return refuse('infeasible', ...obstacles);

  const term = { start: wanted.start, end: wanted.end };
  const pace = pacer(SMALL_SHARE, inquiry.signal);
  const whole = new Survey(journal, inquiry, term, pace);
  const rooms = await whole.rooms();
  const periods: (Interval & Room)[][] = rooms.map(() => []);
  const pieces = piecesOf(journal.draft().scheduler, request, term, Math.ceil(MAX_PIECES / Math.max(1, rooms.length)));
  for (const piece of pieces) {
    const found = pieces.length === 1 ? rooms : await new Survey(journal, inquiry, piece, pace).rooms();
    for (const [index, room] of found.entries()) extend(periods[index] ?? [], { ...piece, ...room });
  }
  const links = request.links.map(({ id }, index) => ({
    id,
    ...(rooms[index] as Room),
    periods: periods[index] ?? [],
  }));
  return {
    ...term,
    links,
    reasons: links.length > 0 && links.every((link) => link.available) ? [] : await whole.reasons(),
  };
}

/**
 * Cuts the term where a booking or a maintenance window begins or ends. A busy network has too many such moments. Those
 * of the ports that the request would take if it were alone are then cut first, since they matter most.
 */
function piecesOf(scheduler: Scheduler<Slice>, request: Request, term: Interval, most: number): Interval[] {
  const { schedule, world } = scheduler;
  const alone = probe(
    scheduler,
    withBandwidths(request, () => 0),
  );
  const way = alone.outcome === 'embedded' ? [...elementsUsedBy(alone)] : [];
  const ports = way.filter((element) => world.substrate.portOf(element));
  const leases = [...schedule.leases()];
  const neighbours = leases.filter(({ plan }) => ports.some((port) => elementsUsedBy(plan).has(port)));
  const runsOf = (some: readonly Slice[]): Interval[] => some.flatMap(({ run }) => run ?? []);

  const cuts = new Set([term.start]);
  for (const intervals of [
    world.outages.filter(({ element }) => way.includes(element)),
    runsOf(neighbours),
    world.outages,
    runsOf(leases),
  ]) {
    const times = new Set(intervals.flatMap(({ start, end }) => [start, end]));
    const inside = [...times].filter((time) => time > term.start && time < term.end && !cuts.has(time));
    const step = Math.ceil((inside.length + 1) / (most - cuts.size + 1));
    for (const [index, time] of inside.sort((a, b) => a - b).entries()) if ((index + 1) % step === 0) cuts.add(time);
  }
  const starts = [...cuts].sort((a, b) => a - b);
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? term.end }));
}

function extend(periods: (Interval & Room)[], next: Interval & Room): void {
  const last = periods.at(-1);
  const joined = last && { ...next, start: last.start };
  if (joined && isDeepStrictEqual(joined, { ...last, end: next.end })) periods[periods.length - 1] = joined;
  else periods.push(next);
}

/** A request with the bandwidths that are being tried, and a plan for it. */
interface Trial {
  readonly request: Request;
  readonly plan: Plan;
}

/** Finds what the links of one request can have through one interval. */
class Survey {
  constructor(
    private readonly journal: Journal,
    private readonly inquiry: Inquiry,
    private readonly window: Interval,
    private readonly pace: Pace,
  ) {}

  /** Links that compete gain equally, and then each takes what is left. So all the figures can be booked together. */
  async rooms(): Promise<Room[]> {
    const { request } = this.inquiry;
    let trial = await this.#first();
    const links = trial?.request.links ?? [];
    for (const gainers of links.length > 1 ? [links, ...links.map((link) => [link])] : [links])
      trial &&= await this.#widened(trial, new Set(gainers.map(({ id }) => id)));

    const rooms: Room[] = [];
    for (const { id, ends } of request.links) {
      const link = trial?.request.links.find((one) => one.id === id);
      const room = [];
      for (const end of request.stitchPorts.filter((end) => ends.some(({ element }) => element === end.id))) {
        const port = this.journal.options.substrate().resolvePort(end.port)?.id ?? end.port;
        room.push({ id: end.id, port, tags: trial && link ? await this.#freeTags(trial, link, end) : NO_TAGS });
      }
      const bandwidth = link?.bandwidth ?? 0;
      rooms.push({ available: !!link, bandwidth: bandwidth < NO_LIMIT ? bandwidth : Infinity, ends: room });
    }
    return rooms;
  }

  async reasons(): Promise<readonly Reason[]> {
    const request = withBandwidths(this.inquiry.request, () => 0);
    const embedding = await this.#embed(request, true);
    if (embedding.outcome === 'embedded') return [];
    return [...windowsInTheWay(this.journal.draft().scheduler, request, this.window), ...embedding.reasons];
  }

  /** The request as it stands, or with no bandwidth, or else with as many of its links as can be had. */
  async #first(): Promise<Trial | undefined> {
    const { request } = this.inquiry;
    const bare = withBandwidths(request, () => 0);
    const whole = (await this.#try(withBandwidths(request, (link) => link.bandwidth))) ?? (await this.#try(bare));
    if (whole || bare.links.length < 2) return whole;
    let part: Trial | undefined;
    for (const link of bare.links)
      part = (await this.#try(withLinks(bare, [...(part?.request.links ?? []), link]))) ?? part;
    return part;
  }

  /**
   * Adds the most bandwidth that can be added to each of these links. It jumps to what the last plan has to spare, and
   * then asks for one bit more, which ends the search or finds a wider route. If a jump falls short, it bisects.
   */
  async #widened(from: Trial, gainers: ReadonlySet<string>): Promise<Trial> {
    let [best, low, high] = [from, 0, NO_LIMIT + 1];
    for (let canJump = true; high - low > 1; ) {
      const spare: number = canJump ? Math.max(1, this.#spare(best.plan, gainers)) : Math.floor((high - low) / 2);
      const gain = Math.min(low + spare, high - 1);
      const trial = await this.#try(
        withBandwidths(from.request, ({ id, bandwidth }) =>
          Math.min(NO_LIMIT, bandwidth + (gainers.has(id) ? gain : 0)),
        ),
      );
      if (trial) [best, low] = [trial, gain];
      else [high, canJump] = [gain, false];
    }
    return best;
  }

  /** The bandwidth that each of the gainers could add on the routes that they have. */
  #spare(plan: Plan, gainers: ReadonlySet<string>): number {
    const { scheduler } = this.journal.draft();
    const { substrate } = scheduler.world;
    const [booked, own] = [bookedIn(scheduler, this.window), new Load(claimsOf(substrate, plan))];
    const links = plan.links.filter(({ id }) => gainers.has(id)).map((link) => ({ ...link, bandwidth: 1 }));
    const spares = claimsOf(substrate, { nodes: [], links }).map((uses) => {
      if (uses.measure !== 'bandwidth') return Infinity;
      const free = limitOf(substrate, 'bandwidth', uses.on) - busiestWay(booked, uses.on) - busiestWay(own, uses.on);
      return Math.floor(free / uses.amount);
    });
    return Math.min(...spares);
  }

  /** Each plan shows many tags to be free. The next is asked for one of the others, until there is no such plan. */
  async #freeTags(first: Trial, link: RequestLink, end: StitchPort): Promise<TagSet> {
    const port = this.journal.options.substrate().resolvePort(end.port);
    if (!port) return NO_TAGS;
    const offered = end.tags ?? allowedTags([port]);
    let found = NO_TAGS;
    for (let trial: Trial | undefined = first; trial; ) {
      const { scheduler } = this.journal.draft();
      const load = { substrate: scheduler.world.substrate, booked: bookedIn(scheduler, this.window) };
      const more = subtractTags(tagsAlong(load, first.request, trial, link, end), found);
      found = uniteTags(found, more);
      const tags = subtractTags(offered, found);
      if (more.length === 0 || tags.length === 0) break;
      const stitchPorts = first.request.stitchPorts.map((one) => (one.id === end.id ? { ...one, tags } : one));
      trial = await this.#try({ ...first.request, stitchPorts });
    }
    return found;
  }

  async #try(request: Request): Promise<Trial | undefined> {
    const plan = await this.#embed(request, false);
    return plan.outcome === 'embedded' ? { request, plan } : undefined;
  }

  async #embed(request: Request, explain: boolean): Promise<Embedding> {
    const { window } = this;
    await this.pace();
    return quickThenLong(this.inquiry.searcher, (search) => {
      const { scheduler } = this.journal.draft();
      const failed = outOfService(scheduler, window);
      const plan = place(scheduler, explain ? search : unexplained(search), { request, window, failed });
      const over = plan.outcome === 'embedded' ? quotaReasons(scheduler, this.inquiry, plan, window) : [];
      return over.length > 0 ? refuse('infeasible', ...over) : plan;
    });
  }
}

/** The same both ways, whatever an end says that it sends. */
function withBandwidths(request: Request, bandwidthOf: (link: RequestLink) => number): Request {
  const links = request.links.map((link) => ({
    ...link,
    bandwidth: bandwidthOf(link),
    ends: link.ends.map(({ sends: _, ...end }) => end),
  }));
  return { ...request, links };
}

function withLinks(request: Request, links: readonly RequestLink[]): Request {
  const joined = new Set(links.flatMap(({ ends }) => ends.map(({ element }) => element)));
  return {
    ...request,
    links,
    stitchPorts: request.stitchPorts.filter(({ id }) => joined.has(id)),
    application: undefined,
  };
}
