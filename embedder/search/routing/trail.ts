import { ALL_TAGS, intersectTags, type TagSet } from '../../../model/tags.ts';
import type { Gate } from '../../substrate.ts';
import type { RouteQuery, Stitch, Terminal } from './query.ts';

/** A part of a route that carries one tag, which may be any of `allowed`. */
export interface Stretch {
  readonly allowed: TagSet;
  readonly gates: readonly Gate[];
  /** Where the tag is held. */
  readonly scopes: readonly number[];
}

export interface Route {
  readonly arcs: readonly number[];
  readonly stretches: readonly Stretch[];
  /** The gates on which it takes bandwidth. */
  readonly gates: readonly number[];
}

/** The beginning of a route, up to and including one gate. This file is the design's rules for stretches. */
export interface Trail {
  readonly before: Trail | undefined;
  readonly gate: Gate | undefined;
  /** Whether the gate is the first of its stretch. */
  readonly opens: boolean;
  /** The tags that are still possible on the stretch. */
  readonly tags: TagSet;
  /** The translators' own pools, until a set on the stretch binds. */
  readonly inner: TagSet | undefined;
  /** How many domains on the stretch pick their own tag. */
  readonly pickers: number;
}

const allowedOn = ({ tags, inner }: Trail): TagSet => (inner && inner !== ALL_TAGS ? intersectTags(tags, inner) : tags);

const picks = (query: RouteQuery, site: number): number => (query.books.substrate.domain(site).acceptsLabels ? 0 : 1);

/** Undefined, here and below, means that no tag stitches. */
export function startTrail(query: RouteQuery, { site, stitch }: Terminal = query.from): Trail | undefined {
  const start = {
    before: undefined,
    gate: undefined,
    opens: true,
    tags: ALL_TAGS,
    inner: ALL_TAGS,
    pickers: picks(query, site),
  };
  return stitch ? pinned(pass(query, start, stitch.gate, true, start.pickers), stitch) : start;
}

/** Whether an end has a tag to give. If not, every route would be followed to its last port only to fail there. */
export function hasTagToGive(query: RouteQuery, end: Terminal): boolean {
  const trail = startTrail(query, end);
  const isWholeStretch = query.books.substrate.domain(end.site).translates;
  return trail !== undefined && (!isWholeStretch || allowedOn(trail).length > 0);
}

export function crossArc(query: RouteQuery, trail: Trail, arc: number): Trail | undefined {
  const { substrate } = query.books;
  const left = leave(query, trail, substrate.gate(substrate.arcExit[arc]));
  const entry = substrate.gate(substrate.arcEntry[arc]);
  const entered = left && pass(query, left, entry, false, left.pickers + picks(query, entry.site));
  return entered && substrate.domain(entry.site).translates && allowedOn(entered).length === 0 ? undefined : entered;
}

export function finishTrail(query: RouteQuery, trail: Trail, arcs: readonly number[]): Route | undefined {
  const { site, stitch } = query.to;
  const last = stitch ? pinned(leave(query, trail, stitch.gate), stitch) : trail;
  if (!last) return undefined;
  const stretches = last.gate ? stretchesOf(query, last) : [{ allowed: query.localTags, gates: [], scopes: [site] }];
  if (stretches.some(({ allowed }) => allowed.length === 0)) return undefined;
  const shared = [query.from.stitch, stitch].map((end) => end?.shared && end.gate);
  const gates: number[] = [];
  for (const stretch of stretches) for (const gate of stretch.gates) if (!shared.includes(gate)) gates.push(gate.index);
  return { arcs, stretches, gates };
}

function leave(query: RouteQuery, trail: Trail, exit: Gate): Trail | undefined {
  if (trail.gate === exit) return undefined;
  const opens = !trail.gate || query.books.substrate.domain(exit.site).translates;
  return pass(query, trail, exit, opens, opens ? picks(query, exit.site) : trail.pickers);
}

function pass(query: RouteQuery, before: Trail, gate: Gate, opens: boolean, pickers: number): Trail | undefined {
  if (pickers > 1) return undefined;
  const tags = opens ? query.tagsAt(gate) : intersectTags(before.tags, query.tagsAt(gate));
  if (tags.length === 0) return undefined;
  const pools = opens ? ALL_TAGS : before.inner;
  const inner = gate.binds || !pools ? undefined : intersectTags(pools, gate.inner);
  return { before, gate, opens, tags, inner, pickers };
}

/** A tag asked for at a stitch port is what is on that wire, so it binds. */
function pinned(trail: Trail | undefined, stitch: Stitch): Trail | undefined {
  if (!trail || !stitch.tags) return trail;
  const tags = intersectTags(trail.tags, stitch.tags);
  return tags.length === 0 ? undefined : { ...trail, tags, inner: undefined };
}

function stretchesOf({ from, to }: RouteQuery, last: Trail): Stretch[] {
  const sharedScopes = [from.stitch, to.stitch].map((stitch) => stitch?.shared === 'tag' && stitch.gate.scope);
  const stretches: Stretch[] = [];
  let stretch: { allowed: TagSet; gates: Gate[]; scopes: number[] } | undefined;
  for (let trail: Trail | undefined = last; trail?.gate; trail = trail.before) {
    stretch ??= { allowed: allowedOn(trail), gates: [], scopes: [] };
    const { scope } = trail.gate;
    stretch.gates.push(trail.gate);
    if (stretch.scopes.at(-1) !== scope && !sharedScopes.includes(scope)) stretch.scopes.push(scope);
    if (!trail.opens) continue;
    stretch.gates.reverse();
    stretches.push(stretch);
    stretch = undefined;
  }
  return stretches.reverse();
}
