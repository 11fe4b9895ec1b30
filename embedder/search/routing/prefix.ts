import { innerAfter } from '../../../model/allowed-tags.ts';
import { canJoin } from '../../../model/services.ts';
import { ALL_TAGS, intersectTags, subtractTags, type TagSet } from '../../../model/tags.ts';
import type { IndexedPort } from '../../substrate.ts';
import type { RouteQuery, Stitch, Terminal } from './query.ts';
import type { Route, Stretch } from './route.ts';

/**
 * The beginning of a route, up to and including one port.
 *
 * A route is built one port at a time, and each port narrows the tags that its stretch can still carry. A prefix exists
 * only while some tag remains and at most one domain on the stretch picks its own. Prefixes never change, so the search
 * backtracks by dropping one.
 */
export interface RoutePrefix {
  readonly before: RoutePrefix | undefined;
  readonly port: IndexedPort | undefined;
  /** Whether the port is the first of its stretch. */
  readonly opens: boolean;
  /** The tags that are still possible on the stretch. */
  readonly tags: TagSet;
  /** The translators' own pools, until a set on the stretch binds. */
  readonly inner: TagSet | undefined;
  /** How many domains on the stretch pick their own tag. */
  readonly pickers: number;
}

const allowedOn = ({ tags, inner }: RoutePrefix): TagSet =>
  inner && inner !== ALL_TAGS ? intersectTags(tags, inner) : tags;

/** Whether each tag on which `other` could go on is open to `prefix` too, provided that it is among its `tags`. */
export function carriesAsMuch(prefix: RoutePrefix, other: RoutePrefix): boolean {
  if (prefix.pickers > other.pickers) return false;
  if (!prefix.inner) return true;
  return other.inner !== undefined && subtractTags(other.inner, prefix.inner).length === 0;
}

const picks = (query: RouteQuery, domain: number): number =>
  query.available.substrate.domain(domain).acceptsLabels ? 0 : 1;

/** Undefined, here and below, means that no tag stitches. */
export function startPrefix(query: RouteQuery, { domain, stitch }: Terminal = query.from): RoutePrefix | undefined {
  const start = {
    before: undefined,
    port: undefined,
    opens: true,
    tags: ALL_TAGS,
    inner: ALL_TAGS,
    pickers: picks(query, domain),
  };
  return stitch ? pinned(pass(query, start, stitch.port, true, start.pickers), stitch) : start;
}

/** Whether an end has a tag to give. If not, every route would be followed to its last port only to fail there. */
export function hasTagToGive(query: RouteQuery, end: Terminal): boolean {
  const prefix = startPrefix(query, end);
  const isWholeStretch = query.available.substrate.switch(end.switch).translates;
  return prefix !== undefined && (!isWholeStretch || allowedOn(prefix).length > 0);
}

export function crossArc(query: RouteQuery, prefix: RoutePrefix, arc: number): RoutePrefix | undefined {
  const { substrate } = query.available;
  const left = leave(query, prefix, substrate.port(substrate.arcExit[arc]));
  const entry = substrate.port(substrate.arcEntry[arc]);
  const pickers = substrate.isInner(arc) ? 0 : picks(query, entry.domain);
  const entered = left && pass(query, left, entry, false, left.pickers + pickers);
  return entered && substrate.switch(entry.switch).translates && allowedOn(entered).length === 0 ? undefined : entered;
}

export function finishPrefix(query: RouteQuery, prefix: RoutePrefix, arcs: readonly number[]): Route | undefined {
  const { switch: at, stitch } = query.to;
  const last = stitch ? pinned(leave(query, prefix, stitch.port), stitch) : prefix;
  if (!last) return undefined;
  const stretches = last.port ? stretchesOf(query, last) : [{ allowed: query.localTags, ports: [], scopes: [at] }];
  if (stretches.some(({ allowed }) => allowed.length === 0)) return undefined;
  const shared = [query.from.stitch, stitch].map((end) => end?.isShared && end.port);
  const ports: number[] = [];
  for (const stretch of stretches) for (const port of stretch.ports) if (!shared.includes(port)) ports.push(port.index);
  const beginsAtPort = query.from.stitch !== undefined && !query.from.stitch.isShared;
  return { arcs, cost: arcs.reduce((sum, arc) => sum + query.costs[arc]!, 0), stretches, ports, beginsAtPort };
}

function leave(query: RouteQuery, prefix: RoutePrefix, exit: IndexedPort): RoutePrefix | undefined {
  const { translates } = query.available.substrate.switch(exit.switch);
  // A translator can join two tags of one port, where the link has both of its ends there.
  if (prefix.port === exit && !(translates && exit === query.from.stitch?.port)) return undefined;
  if (prefix.port && !canJoin(prefix.port.advertised, exit.advertised)) return undefined;
  const opens = !prefix.port || translates;
  return pass(query, prefix, exit, opens, opens ? picks(query, exit.domain) : prefix.pickers);
}

function pass(
  query: RouteQuery,
  before: RoutePrefix,
  port: IndexedPort,
  opens: boolean,
  pickers: number,
): RoutePrefix | undefined {
  if (pickers > 1) return undefined;
  const tags = opens ? query.tagsAt(port) : intersectTags(before.tags, query.tagsAt(port));
  if (tags.length === 0) return undefined;
  const inner = innerAfter(opens ? ALL_TAGS : before.inner, port);
  return { before, port, opens, tags, inner, pickers };
}

/** A tag asked for at a stitch port is what is on that wire, so it binds. */
function pinned(prefix: RoutePrefix | undefined, stitch: Stitch): RoutePrefix | undefined {
  if (!prefix || !stitch.tags) return prefix;
  const tags = intersectTags(prefix.tags, stitch.tags);
  return tags.length === 0 ? undefined : { ...prefix, tags, inner: stitch.isUnasked ? prefix.inner : undefined };
}

function stretchesOf({ from, to }: RouteQuery, last: RoutePrefix): Stretch[] {
  const sharedScopes = [from, to].map(({ switch: at, stitch, branch }) =>
    branch?.isHeld && branch.tag !== undefined ? at : stitch?.isShared && stitch.port.scope,
  );
  const stretches: Stretch[] = [];
  let stretch: { allowed: TagSet; ports: IndexedPort[]; scopes: number[] } | undefined;
  for (let prefix: RoutePrefix | undefined = last; prefix?.port; prefix = prefix.before) {
    stretch ??= { allowed: allowedOn(prefix), ports: [], scopes: [] };
    const { scope } = prefix.port;
    stretch.ports.push(prefix.port);
    if (stretch.scopes.at(-1) !== scope && !sharedScopes.includes(scope)) stretch.scopes.push(scope);
    if (!prefix.opens) continue;
    stretch.ports.reverse();
    stretches.push(stretch);
    stretch = undefined;
  }
  return stretches.reverse();
}
