import { adopt, endOf } from '../../verify/ends.ts';
import { adviseApart, waitingMates } from '../apart/advise.ts';
import { backjump, Conflict, type Decision, type Task } from '../backjump.ts';
import { type Leg, type PendingLink, type Placement, prebuiltTag } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { extendTree, probeTree, routeTree } from '../trees/tree.ts';
import { legsBetween, routeLeg } from './leg.ts';
import { type Grounded, placementsOf, terminalAt, terminalsOf } from './terminals.ts';

/** A task for each of the links whose members all have a place. */
export function routeReadyLinks(state: SearchState, links: readonly PendingLink[]): Task[] {
  return links.filter((link) => state.placed.isReady(link)).map((link) => () => routeLink(state, link));
}

/**
 * Lays out a link whose members all have a place: inside one site, as a path between two terminals, or as a tree. This
 * only decides which legs the link needs. Each leg is then a decision of its own, so one can be routed again without
 * the others.
 */
function* routeLink(state: SearchState, link: PendingLink): Decision {
  const { substrate } = state;
  const terminals = terminalsOf(state, link);
  state.budget.spend(link.ends.length);
  state.layouts[link.index] = { terminals, keptPaths: [], legs: [] };
  if (terminals.length === 0 || prebuiltTag(substrate, link, state.placed.anchorsOf(link)[0]?.pool.site) !== undefined)
    return yield [];
  if (link.kept) {
    const adopted = adopt(
      substrate,
      link.kept,
      terminals.map((terminal) => endOf(substrate, terminal)),
    );
    if (!adopted) return shapeless(state, link, 'limits');
    state.layouts[link.index] = { terminals, keptPaths: adopted.paths, legs: [] };
    const missing = adopted.missing.map((index) => terminals[index]!);
    return missing.length === 0 ? yield [] : yield* extendTree(state, link, terminals, missing, adopted.paths);
  }
  if (terminals.length <= 2) return yield* routePath(state, link, terminals);
  return link.requested.constraints.backup
    ? shapeless(state, link, 'protected')
    : yield* routeTree(state, link, terminals);
}

function* routePath(state: SearchState, link: PendingLink, terminals: readonly Grounded[]): Decision {
  // With any member elsewhere, the link might have another shape.
  const legs = pathLegs(link, terminals, placementsOf(state, link));
  let advice = state.advice.get(link);
  if (!advice) {
    const party = [...legs, ...waitingMates(state, link)];
    const found = party.length > 1 ? adviseApart(state, party) : undefined;
    // A pair that fails is left to its legs, which find out what stands in the way.
    if (found === 'none' && party.length > legs.length) {
      state.noteDeadEnd(() => ({ kind: 'apart', legs: party }));
      return new Conflict().blameAll([...state.routed, ...party.flatMap((leg) => placementsOf(state, leg.link))]);
    }
    advice = found === 'none' ? undefined : found;
  }
  for (const [index, leg] of legs.entries()) leg.advised = advice?.[index]?.arcs;
  state.layouts[link.index] = { terminals, keptPaths: [], legs };
  return yield legs.map((leg) => () => routeLeg(state, leg));
}

function pathLegs(link: PendingLink, terminals: readonly Grounded[], grounds: readonly object[]): Leg[] {
  const from = terminals[0]!;
  const to = terminals[1] ?? { domain: from.domain, switch: from.switch };
  return legsBetween({ link, from, to, limits: link.limits, grounds });
}

function shapeless(state: SearchState, link: PendingLink, cause: 'protected' | 'limits'): Conflict {
  state.noteDeadEnd(() => ({ kind: 'link', link, cause }));
  return new Conflict().blameAll(placementsOf(state, link));
}

/**
 * When a placement brings a link to a new switch, checks that the switch can be joined at all. Without this, a bad site
 * would show only once the link's last member had a place, and every choice in between would be tried in vain.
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
  const asPath = pathLegs(link, terminals, grounds).map(
    (leg): Task =>
      () =>
        routeLeg(state, leg),
  );
  const asTree = [() => probeTree(state, link, terminals)];
  const conflict = new Conflict();
  for (const tasks of terminals.length === 2 ? [asPath, asTree] : [asTree]) {
    const failure = backjump(tasks, state.budget, () => undefined);
    if (!failure) return undefined;
    conflict.absorb(failure, state.budget);
  }
  return conflict;
}
