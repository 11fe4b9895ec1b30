import { sum } from '../../../model/collections.ts';
import { usablePart } from '../../verify/constraints.ts';
import { endOf } from '../../verify/ends.ts';
import type { Advice } from '../advice.ts';
import { adviseApart, waitingMates } from '../apart/advise.ts';
import { forEachEndTag } from '../apart/end-tags.ts';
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
export function* routeLink(state: SearchState, link: PendingLink): Decision {
  const { substrate } = state;
  const terminals = terminalsOf(state, link);
  state.budget.spend(link.ends.length);
  state.layouts[link.index] = { terminals, keptPaths: [], legs: [] };
  if (terminals.length === 0 || prebuiltTag(substrate, link, state.placed.anchorsOf(link)[0]?.pool.site) !== undefined)
    return yield [];
  if (link.kept) {
    const ends = terminals.map((terminal) => endOf(substrate, terminal));
    const adopted = usablePart(substrate, link.requested, link.kept, ends);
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
  const choice = {};
  // With any member elsewhere, the link might have another shape.
  const members = placementsOf(state, link);
  const mates = waitingMates(state, link);
  const options = forEachEndTag(state, pathLeg(link, terminals, [choice, ...members])).map((main) => {
    const legs = legsBetween(main);
    const party = [...legs, ...mates];
    return {
      legs,
      party,
      advice: state.advice.get(link) ?? (party.length > 1 ? adviseApart(state, party) : undefined),
    };
  });
  const conflict = new Conflict();
  for (const { legs, party, advice } of options.sort(
    (a, b) => costOf(state, a.party, a.advice) - costOf(state, b.party, b.advice),
  )) {
    // A pair that has no advice is left to its legs, which find out what stands in the way.
    if (advice === 'none' && mates.length > 0) {
      state.noteDeadEnd(() => ({ kind: 'apart', legs: party }));
      conflict.blameAll([...state.routed, ...party.flatMap((leg) => placementsOf(state, leg.link))]);
      continue;
    }
    if (advice !== 'none') for (const [index, leg] of legs.entries()) leg.advised = advice?.[index]?.arcs;
    state.layouts[link.index] = { terminals, keptPaths: [], legs };
    const failure = yield legs.map((leg) => () => routeLeg(state, leg));
    if (!failure.acquit(choice) || options.length === 1) return failure;
    conflict.absorb(failure, state.budget);
  }
  return conflict;
}

function costOf({ substrate }: SearchState, legs: readonly Leg[], advice: Advice | 'none' | undefined): number {
  if (!advice || advice === 'none') return Number.MAX_VALUE;
  return sum(
    advice.flatMap(({ arcs }, index) => arcs.map((arc) => (legs[index]?.limits.costs ?? substrate.arcCost)[arc]!)),
  );
}

function pathLeg(link: PendingLink, terminals: readonly Grounded[], grounds: readonly object[]): Leg {
  const from = terminals[0]!;
  return { link, from, to: terminals[1] ?? { domain: from.domain, switch: from.switch }, limits: link.limits, grounds };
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
  // Which domains such a link may share depends on all of its ends.
  if (link.apart.some(({ disjoint }) => disjoint === 'domains')) return undefined;
  const switches = [...new Set(anchors.slice(0, -1).map(({ pool }) => pool.switch))];
  if (switches.includes(placement.pool.switch) || switches.length + link.stitches.length === 0) return undefined;
  const earlier = [
    ...link.stitches.slice(0, 2).map((stitch) => ({ grounds: [], ...stitch })),
    ...switches.slice(0, 2).map((at) => terminalAt(state, link, at)),
  ];
  const terminals = [...earlier.slice(0, 2), terminalAt(state, link, placement.pool.switch)];
  const grounds = terminals.flatMap((terminal) => terminal.grounds);
  const asPath = legsBetween(pathLeg(link, terminals, grounds)).map(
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
