import type { Path } from '../../../model/plan.ts';
import { adopt, endOf, isStar } from '../../formulation/kept.ts';
import { backjump, Conflict, type Decision, type Task } from '../backjump.ts';
import { type Layout, type Leg, type Net, type Part, prebuiltTag } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { routeLeg } from './leg.ts';
import { type Grounded, terminalAt, terminalsOf } from './terminals.ts';

const NO_LEGS: Layout = { keptPaths: [], legs: [] };

/** A task for each of the links whose members all have a place. */
export function routeReadyNets(state: SearchState, nets: readonly Net[]): Task[] {
  return nets.filter(({ waiting }) => waiting === 0).map((net) => () => routeNet(state, net));
}

/** Lays out a link whose members all have a place: inside one site, as a path between two terminals, or as a star. */
function* routeNet(state: SearchState, net: Net): Decision {
  const terminals = terminalsOf(state, net);
  state.budget.spend(net.ends.length);
  // With any member elsewhere, the link might have another shape.
  const members = (): Part[] => net.units.flatMap(({ parts }) => parts);
  const stuck = (): Conflict => {
    state.noteDeadEnd(() => ({ kind: 'net', net }));
    return new Conflict().blameAll(members());
  };
  if (prebuiltTag(state.substrate, net) !== undefined || terminals.length === 0)
    return yield* follow(state, net, NO_LEGS);
  if (net.kept) {
    const adopted = adopt(
      net.kept,
      terminals.map((terminal) => endOf(state.substrate, terminal)),
    );
    if (!adopted) return stuck();
    if (!isStar(net.kept)) return yield* follow(state, net, { keptPaths: adopted.paths, legs: [] });
    const root = state.substrate.siteOf(net.kept.paths[0]![0]!.domain);
    const missing = adopted.missing.map((index) => terminals[index]!);
    return root === undefined ? stuck() : yield* star(state, net, missing, [root], adopted.paths);
  }
  if (terminals.length <= 2) return yield* path(state, net, terminals, members());
  if (net.link.constraints.backup) return stuck();
  return yield* star(state, net, terminals, rootsFor(state, net, terminals), []);
}

/**
 * When a part brings a link to a new site, checks that the site can be joined at all. Without this, a bad site would
 * show only once the link's last member had a place, and every choice in between would be tried in vain.
 */
export function probeNet(state: SearchState, net: Net, part: Part): Conflict | undefined {
  if (net.anchors.at(-1) !== part || net.kept || net.link.sharedTag !== undefined) return undefined;
  const sites = [...new Set(net.anchors.slice(0, -1).map(({ offer }) => offer.site))];
  if (sites.includes(part.offer.site) || sites.length + net.stitches.length === 0) return undefined;
  const earlier = [
    ...net.stitches.slice(0, 2).map((stitch) => ({ ...stitch, grounds: [] })),
    ...sites.slice(0, 2).map((site) => terminalAt(state, net, site)),
  ];
  const terminals = [...earlier.slice(0, 2), terminalAt(state, net, part.offer.site)];
  const grounds = terminals.flatMap((terminal) => terminal.grounds);
  const asStar: Task = () => star(state, net, terminals, rootsFor(state, net, terminals), []);
  const shapes = terminals.length === 2 ? [() => path(state, net, terminals, grounds), asStar] : [asStar];
  const conflict = new Conflict();
  for (const shape of shapes) {
    const failure = backjump([shape], state.budget, () => undefined);
    if (!failure) return undefined;
    conflict.absorb(failure, state.budget);
  }
  return conflict;
}

function* follow(state: SearchState, net: Net, layout: Layout): Decision {
  net.layout = layout;
  return yield layout.legs.map((leg) => () => routeLeg(state, leg));
}

function path(state: SearchState, net: Net, terminals: readonly Grounded[], grounds: readonly Part[]): Decision {
  const from = terminals[0]!;
  const to = terminals[1] ?? { site: from.site };
  const main: Leg = { net, from, to, grounds };
  const needsBackup = net.link.constraints.backup && from.site !== to.site;
  return follow(state, net, { keptPaths: [], legs: needsBackup ? [main, { ...main, protects: main }] : [main] });
}

function* star(
  state: SearchState,
  net: Net,
  terminals: readonly Grounded[],
  roots: readonly number[],
  keptPaths: readonly Path[],
): Decision {
  const conflict = new Conflict();
  for (const site of roots) {
    const choice = { site };
    const root = terminals.find((terminal) => terminal.site === site && !terminal.stitch);
    const branches = terminals.filter((terminal) => terminal !== root);
    const legs = branches.map((to) => ({ net, from: choice, to, grounds: [choice, ...to.grounds] }));
    const failure = yield* follow(state, net, { keptPaths, legs });
    if (!failure.acquit(choice)) return failure;
    conflict.absorb(failure, state.budget);
  }
  if (roots.length === 0) state.noteDeadEnd(() => ({ kind: 'net', net }));
  // Any three terminals make it a star, and the earliest let the search jump furthest back.
  const sites = [...new Set(net.anchors.map(({ offer }) => offer.site))].slice(0, 3);
  return conflict.blameAll(net.anchors.filter(({ offer }) => sites.includes(offer.site)));
}

/** The multipoint domains, those with the fewest wires to the terminals first. */
function rootsFor(state: SearchState, net: Net, terminals: readonly Grounded[]): readonly number[] {
  const { multipointSites } = state.substrate;
  if (multipointSites.length < 2) return multipointSites;
  const roots = multipointSites.map((site) => ({ site, wires: 0 }));
  for (const terminal of terminals) {
    const field = state.scratchField.start(terminal.site, net.limits.bandwidth).spread();
    for (const root of roots) root.wires += Math.min(field.wiresFrom(root.site), state.substrate.domains.length);
  }
  return roots.sort((a, b) => a.wires - b.wires).map(({ site }) => site);
}
