import { localName } from '../../model/names.ts';
import type { PlacedNode, Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestNode } from '../../model/request.ts';
import { classWishesOf, hasClasses, membersOf } from '../indexing/classes.ts';
import type { Substrate } from '../substrate.ts';
import { hasLostBackup, unmetByLink } from './constraints.ts';

const BY_PLACES = new Set<string | undefined>(['sv:via', 'sv:route', 'sv:avoid']);

/** The nodes and links that are not where a class puts them. Classes change with the advertisements, so a sound plan can come to this. */
export function outOfClass(substrate: Substrate, request: Request, plan: Plan): Reason[] {
  if (!hasClasses(substrate)) return [];
  const asked = new Map(request.nodes.map((node) => [node.id, node]));
  const nodes = plan.nodes.flatMap((placed) => {
    const unmet = classUnmetBy(substrate, asked.get(placed.group ?? placed.id), placed);
    if (!unmet) return [];
    const [place, type] = [placed.host ?? placed.domain, unmet.name].map(localName);
    const message = `${localName(placed.id)} is at ${place}, which is ${unmet.isAvoided ? 'now' : 'no longer'} in the class ${type}.`;
    return { code: 'out-of-class', message, element: placed.id, domain: placed.domain };
  });
  const routed = new Map(plan.links.map((link) => [link.id, link]));
  const links = request.links.flatMap((link) => {
    const { via = [], route = [], avoid = [] } = link.constraints;
    const given = [...via, ...route, ...avoid].some((name) => membersOf(substrate, name)) && routed.get(link.id);
    const unmet = given ? unmetByLink(substrate, link, given, hasLostBackup(plan, link.id)) : undefined;
    const message = `The path of ${localName(link.id)} no longer meets its ${unmet}, since a class has changed.`;
    return BY_PLACES.has(unmet) ? { code: 'out-of-class', message, element: link.id } : [];
  });
  return [...nodes, ...links];
}

export function classUnmetBy(
  substrate: Substrate,
  asked: RequestNode | undefined,
  { domain, pool, host }: PlacedNode,
): { name: string; isAvoided: boolean } | undefined {
  return asked && classWishesOf(substrate, asked)?.unmetAt([domain, pool, host]);
}
