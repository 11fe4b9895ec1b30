import type { Reason } from '../../model/reason.ts';
import { formatTags, intersectTags } from '../../model/tags.ts';
import { localName } from '../../ontology/terms.ts';
import type { Budget } from '../search/budget.ts';
import type { Leg } from '../search/problem.ts';
import { EVERY_WIRE, Field } from '../search/routing/field.ts';
import { RouteQuery } from '../search/routing/query.ts';
import { crossArc, startTrail, type Trail } from '../search/routing/trail.ts';
import type { Gate, Substrate } from '../substrate.ts';
import { located, portName, terminalName } from './wording.ts';

/** Why two terminals cannot be joined even in the idle federation: follows the wires, and says where stitching fails. */
export function neverStitches(
  { books, from, to, limits }: Pick<RouteQuery, 'books' | 'from' | 'to' | 'limits'>,
  leg: Leg,
  budget: Budget,
): Reason {
  const { substrate } = books;
  const element = leg.net.link.id;
  const name = localName(element);
  const [start, end] = [terminalName(substrate, from), terminalName(substrate, to)];
  if (from.site === to.site && !from.stitch && !to.stitch) {
    const message = `${name} stays inside ${start}, which advertises no VLAN pool for such links.`;
    return { code: 'resource-not-offered', message, element, domain: substrate.domain(from.site).id };
  }
  const query = new RouteQuery(books, from, to, limits);
  const field = new Field(books, budget).start(to.site, EVERY_WIRE, query.allows).spread();
  if (!field.reaches(from.site)) {
    const message = `No wires join ${start} to ${end}, as ${name} needs.${oneSidedHint(substrate, field)}`;
    return { code: 'no-route', message, element, domain: substrate.domain(to.site).id };
  }

  const opening = `No path from ${start} to ${end} stitches for ${name}. On the shortest,`;
  let trail = startTrail(query);
  for (let site = from.site; trail && site !== to.site; ) {
    const arc = field.nextArc[site] as number;
    const gates = [substrate.gate(substrate.arcExit[arc]), substrate.gate(substrate.arcEntry[arc])] as const;
    if (trail.gate === gates[0]) return breakAt(substrate, [gates[0]], opening, element);
    const unpooled = gates.find(({ inner }) => inner.length === 0);
    if (unpooled) return breakAt(substrate, [unpooled], opening, element);
    const next = crossArc(query, trail, arc);
    if (!next) return breakAt(substrate, stretchSoFar(substrate, trail, gates), opening, element);
    [trail, site] = [next, gates[1].site];
  }
  const gates = [from.stitch?.gate, to.stitch?.gate].filter((gate) => gate !== undefined);
  return breakAt(substrate, trail ? stretchSoFar(substrate, trail, gates.slice(-1)) : gates, opening, element);
}

function stretchSoFar(substrate: Substrate, last: Trail, next: readonly Gate[]): Gate[] {
  const gates = [...next];
  if (last.gate && substrate.domain(last.gate.site).translates) return gates;
  for (let trail: Trail | undefined = last; trail?.gate; trail = trail.opens ? undefined : trail.before)
    gates.unshift(trail.gate);
  return gates;
}

function breakAt(substrate: Substrate, gates: readonly Gate[], opening: string, element: string): Reason {
  const pickers = [...new Set(gates.map(({ site }) => substrate.domain(site)))].filter(
    ({ acceptsLabels }) => !acceptsLabels,
  );
  if (pickers.length > 1) {
    const message = `${opening} ${pickers.map(({ name }) => name).join(' and ')} each pick their own tag, with no translator between.`;
    return { code: 'producer-conflict', message, element, domain: pickers[1]?.id as string };
  }
  const isBound = gates.some(({ binds }) => binds);
  let common = undefined as Gate['tags'] | undefined;
  for (const gate of gates) {
    const tags = isBound ? gate.tags : intersectTags(gate.tags, gate.inner);
    const rest = intersectTags(common ?? tags, tags);
    if (rest.length === 0) {
      const [needed, free] = [formatTags(common ?? []), formatTags(tags)];
      const before = needed && `the ports before it allow ${needed}, but `;
      const message = `${opening} ${before}${portName(substrate, gate)} allows ${free || 'no tag'}.`;
      return { code: 'no-common-tag', message, element, ...located(substrate, gate), ...(needed && { needed }), free };
    }
    common = rest;
  }
  const gate = gates.at(-1) as Gate;
  return {
    code: 'no-route',
    message: `${opening} it would enter and leave by ${portName(substrate, gate)}.`,
    element,
    ...located(substrate, gate),
  };
}

/** A link that only one end states is the usual cause of a gap. */
function oneSidedHint(substrate: Substrate, field: Field): string {
  for (const gate of substrate.gates) {
    const peer = substrate
      .targetsOf(gate)
      .find(
        (peer) => field.reaches(peer.site) !== field.reaches(gate.site) && !substrate.targetsOf(peer).includes(gate),
      );
    if (peer)
      return ` Note that ${portName(substrate, gate)} states a link to ${portName(substrate, peer)}, which does not state it back.`;
  }
  return '';
}
