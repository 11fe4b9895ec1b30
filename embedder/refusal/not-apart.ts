import { listed, localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import { disjointWays } from '../search/apart/flow.ts';
import { Availability } from '../search/availability.ts';
import type { Budget } from '../search/budget.ts';
import type { ApartSet, Leg, PendingLink, Problem } from '../search/problem.ts';
import { RouteQuery } from '../search/routing/query.ts';
import { between } from './route.ts';
import { counted } from './wording.ts';

const SHARED = { wires: 'no wire', domains: 'no domain between their ends', risks: 'no wire and no risk' };

/** Why links that each have a route cannot stay apart. Where they have the same ends, it says how many could. */
export function notApart({ substrate, booked, failed }: Problem, legs: readonly Leg[], budget: Budget): Reason {
  const [first] = legs as [Leg];
  const { id: element, disjoint } = first.link.apart[0] as ApartSet;
  const available = new Availability(substrate, booked, failed);
  const queries = legs.map(({ from, to, limits }) => new RouteQuery(available, from, to, limits));
  const needed = legs.length;
  let free = needed;
  if (legs.every(({ from, to }) => from.switch === first.from.switch && to.switch === first.to.switch))
    while (free > 1 && !disjointWays(queries.slice(0, free), disjoint, budget)) free--;
  const wish = `${localName(element)} needs ${counted(needed, 'path')} that share ${SHARED[disjoint]}`;
  if (free === needed) {
    const names = listed([...new Set(legs.map(({ link }) => localName(link.requested.id)))]);
    return {
      code: 'no-disjoint-path',
      message: `${wish}, but ${names} cannot all keep their other limits that way.`,
      element,
    };
  }
  const message = `${wish}, but there ${free === 1 ? 'is' : 'are'} only ${free} ${between(queries[0] as RouteQuery)}.`;
  return { code: 'no-disjoint-path', message, element, needed, free };
}

/** The same, where whole links were tried rather than their legs. */
export function linksNotApart(links: readonly PendingLink[]): Reason {
  const { id: element, disjoint } = (links[0] as PendingLink).apart[0] as ApartSet;
  const names = listed(links.map(({ requested }) => localName(requested.id)));
  const message = `${localName(element)} needs ${names} to share ${SHARED[disjoint]}. Each can join its ends, but not all of them that way.`;
  return { code: 'no-disjoint-path', message, element };
}
