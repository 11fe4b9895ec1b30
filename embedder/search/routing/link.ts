import type { Path } from '../../../model/plan.ts';
import { endOf } from '../../formulation/kept.ts';
import { adopt, isStar } from '../../verify/ends.ts';
import { backjump, Conflict, type Decision, type Task } from '../backjump.ts';
import { type Layout, type Leg, type PendingLink, type Placement, prebuiltTag } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { routeLeg } from './leg.ts';
import { type Grounded, terminalAt, terminalsOf } from './terminals.ts';

const NO_LEGS: Layout = { keptPaths: [], legs: [] };

/** A task for each of the links whose members all have a place. */
export function routeReadyLinks(state: SearchState, links: readonly PendingLink[]): Task[] {
  return links.filter((link) => state.placed.isReady(link)).map((link) => () => routeLink(state, link));
}

/**
 * Lays out a link whose members all have a place: inside one site, as a path between two terminals, or as a star. This
 * only decides which legs the link needs. Each leg is then a decision of its own, so one can be routed again without
 * the others.
 */
function* routeLink(state: SearchState, link: PendingLink): Decision {
  const terminals = terminalsOf(state, link);
  state.budget.spend(link.ends.length);
  // With any member elsewhere, the link might have another shape.
  const members = (): Placement[] => link.units.flatMap((unit) => state.placed.of(unit));
  const stuck = (): Conflict => {
    state.noteDeadEnd(() => ({ kind: 'link', link }));
    return new Conflict().blameAll(members());
  };
  if (
    prebuiltTag(state.substrate, link, state.placed.anchorsOf(link)[0]?.pool.site) !== undefined ||
    terminals.length === 0
  )
    return yield* follow(state, link, NO_LEGS);
  if (link.kept) {
    const adopted = adopt(
      link.kept,
      terminals.map((terminal) => endOf(state.substrate, terminal)),
    );
    if (!adopted) return stuck();
    if (!isStar(link.kept)) return yield* follow(state, link, { keptPaths: adopted.paths, legs: [] });
    const root = state.substrate.domainIndexOf(link.kept.paths[0]![0]!.domain);
    const missing = adopted.missing.map((index) => terminals[index]!);
    return root === undefined ? stuck() : yield* star(state, link, missing, [root], adopted.paths);
  }
  if (terminals.length <= 2) return yield* path(state, link, terminals, members());
  if (link.requested.constraints.backup) return stuck();
  return yield* star(state, link, terminals, rootsFor(state, link, terminals), []);
}

/**
 * When a part brings a link to a new domain, checks that the domain can be joined at all. Without this, a bad domain would
 * show only once the link's last member had a place, and every choice in between would be tried in vain.
 */
export function probeLink(state: SearchState, link: PendingLink, placement: Placement): Conflict | undefined {
  const anchors = state.placed.anchorsOf(link);
  if (anchors.at(-1) !== placement || link.kept || link.requested.sharedTag !== undefined) return undefined;
  const switches = [...new Set(anchors.slice(0, -1).map(({ pool }) => pool.switch))];
  if (switches.includes(placement.pool.switch) || switches.length + link.stitches.length === 0) return undefined;
  const earlier = [
    ...link.stitches.slice(0, 2).map((stitch) => ({ ...stitch, grounds: [] })),
    ...switches.slice(0, 2).map((at) => terminalAt(state, link, at)),
  ];
  const terminals = [...earlier.slice(0, 2), terminalAt(state, link, placement.pool.switch)];
  const grounds = terminals.flatMap((terminal) => terminal.grounds);
  const asStar: Task = () => star(state, link, terminals, rootsFor(state, link, terminals), []);
  const shapes = terminals.length === 2 ? [() => path(state, link, terminals, grounds), asStar] : [asStar];
  const conflict = new Conflict();
  for (const shape of shapes) {
    const failure = backjump([shape], state.budget, () => undefined);
    if (!failure) return undefined;
    conflict.absorb(failure, state.budget);
  }
  return conflict;
}

function* follow(state: SearchState, link: PendingLink, layout: Layout): Decision {
  state.layouts[link.index] = layout;
  return yield layout.legs.map((leg) => () => routeLeg(state, leg));
}

function path(
  state: SearchState,
  link: PendingLink,
  terminals: readonly Grounded[],
  grounds: readonly Placement[],
): Decision {
  const from = terminals[0]!;
  const to = terminals[1] ?? { domain: from.domain, switch: from.switch };
  const main: Leg = { link, from, to, grounds };
  const needsBackup = link.requested.constraints.backup && from.switch !== to.switch;
  return follow(state, link, { keptPaths: [], legs: needsBackup ? [main, { ...main, protects: main }] : [main] });
}

function* star(
  state: SearchState,
  link: PendingLink,
  terminals: readonly Grounded[],
  roots: readonly number[],
  keptPaths: readonly Path[],
): Decision {
  const conflict = new Conflict();
  for (const domain of roots) {
    const choice = { domain, switch: domain };
    const root = terminals.find((terminal) => terminal.switch === domain && !terminal.stitch);
    const branches = terminals.filter((terminal) => terminal !== root);
    const legs = branches.map((to) => ({ link, from: choice, to, grounds: [choice, ...to.grounds] }));
    const failure = yield* follow(state, link, { keptPaths, legs });
    if (!failure.acquit(choice)) return failure;
    conflict.absorb(failure, state.budget);
  }
  if (roots.length === 0) state.noteDeadEnd(() => ({ kind: 'link', link }));
  // Any three terminals make it a star, and the earliest let the search jump furthest back.
  const anchors = state.placed.anchorsOf(link);
  const domains = [...new Set(anchors.map(({ pool }) => pool.site))].slice(0, 3);
  return conflict.blameAll(anchors.filter(({ pool }) => domains.includes(pool.site)));
}

/** The multipoint domains, those with the fewest wires to the terminals first. */
function rootsFor(state: SearchState, link: PendingLink, terminals: readonly Grounded[]): readonly number[] {
  const { multipointDomains } = state.substrate;
  if (multipointDomains.length < 2) return multipointDomains;
  const roots = multipointDomains.map((domain) => ({ domain, wires: 0 }));
  for (const terminal of terminals) {
    const distances = state.scratchDistances.start(terminal.switch, link.limits.bandwidth).spread();
    for (const root of roots) root.wires += Math.min(distances.wiresFrom(root.domain), state.substrate.domains.length);
  }
  return roots.sort((a, b) => a.wires - b.wires).map(({ domain }) => domain);
}
