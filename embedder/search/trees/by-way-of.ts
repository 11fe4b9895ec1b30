import type { Advice } from '../advice.ts';
import type { Holding } from '../backjump.ts';
import { routesOf } from '../routing/leg.ts';
import type { Stop } from '../routing/limits.ts';
import type { SearchState } from '../state.ts';
import { treeAround } from './good-tree.ts';
import type { TreeGraph } from './graph.ts';
import type { Shape } from './shape.ts';

/**
 * A tree that passes its vias on the way from the first end to some other: the cheapest that grows around such a path.
 * The table lets a tree go to a via and straight back, so it is a poor guide to one that lies far off.
 *
 * Every via is between the first end and some other. Where each switch is a branch, that way passes none twice, and so
 * a via that no path passes proves that there is no tree.
 */
export function treeByWayOf(
  state: SearchState,
  shape: Shape,
  graph: TreeGraph,
  bans: readonly Holding[],
): Advice | 'none' | undefined {
  const { link, terminals, substrate } = shape;
  const { vias } = link.limits;
  const pathsPassing = (stops: readonly Stop[]) =>
    terminals.flatMap((to, end) => {
      const leg = { link, from: terminals[0]!, to, limits: { ...link.limits, vias: stops }, grounds: [] };
      const route = end > 0 ? routesOf(state, leg, bans).next().value : undefined;
      return route ? { end, arcs: route.arcs } : [];
    });
  const trees = pathsPassing(vias).flatMap(({ end, arcs }) => treeAround(graph, terminals, end, arcs) ?? []);
  if (trees.length > 0) return trees.reduce((a, b) => (b.cost < a.cost ? b : a)).advice;
  const isAllBranches = substrate.switches.every(({ domain }, at) => domain === at && shape.endsLegs(at));
  return isAllBranches && vias.some((via) => pathsPassing([via]).length === 0) ? 'none' : undefined;
}
