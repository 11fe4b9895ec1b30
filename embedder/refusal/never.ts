import { allowedTags } from '../../model/allowed-tags.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import { canJoin } from '../../model/services.ts';
import { formatTags, intersectTags } from '../../model/tags.ts';
import type { Budget } from '../search/budget.ts';
import type { Leg } from '../search/problem.ts';
import { Distances, EVERY_WIRE } from '../search/routing/distances.ts';
import { crossArc, type RoutePrefix, startPrefix } from '../search/routing/prefix.ts';
import { RouteQuery } from '../search/routing/query.ts';
import type { IndexedPort, Substrate } from '../substrate.ts';
import { located, portName, terminalName } from './wording.ts';

/** Why two terminals cannot be joined even in the idle federation: follows the wires, and says where stitching fails. */
export function neverStitches(
  { available, from, to, limits }: Pick<RouteQuery, 'available' | 'from' | 'to' | 'limits'>,
  leg: Leg,
  budget: Budget,
): Reason {
  const { substrate } = available;
  const element = leg.link.requested.id;
  const name = localName(element);
  const [start, end] = [terminalName(substrate, from), terminalName(substrate, to)];
  if (from.switch === to.switch && !from.stitch && !to.stitch) {
    const message = `${name} stays inside ${start}, which advertises no VLAN pool for such links.`;
    return { code: 'resource-not-offered', message, element, domain: substrate.domain(from.domain).id };
  }
  const query = new RouteQuery(available, from, to, limits);
  const distances = new Distances(available, budget).start(to.switch, EVERY_WIRE, query.allows).spread();
  if (!distances.reaches(from.switch)) {
    const message = `No wires join ${start} to ${end}, as ${name} needs.${oneSidedHint(substrate, distances)}`;
    return { code: 'no-route', message, element, domain: substrate.domain(to.domain).id };
  }

  const opening = `No path from ${start} to ${end} stitches for ${name}. On the shortest,`;
  const isApart = (entry?: IndexedPort, exit?: IndexedPort): boolean =>
    entry !== undefined && exit !== undefined && !canJoin(entry.advertised, exit.advertised);
  const apart = (entry: IndexedPort, exit: IndexedPort): Reason => {
    const message = `${opening} no switching service joins ${portName(substrate, entry)} to ${portName(substrate, exit)}.`;
    return { code: 'no-route', message, element, ...located(substrate, exit) };
  };
  let prefix = startPrefix(query);
  const passed = new Set([from.domain]);
  for (let at = from.switch; prefix && at !== to.switch; ) {
    const arc = distances.nextArc[at] as number;
    const ports = [substrate.port(substrate.arcExit[arc]), substrate.port(substrate.arcEntry[arc])] as const;
    if (prefix.port === ports[0]) return breakAt(substrate, [ports[0]], opening, element);
    if (isApart(prefix.port, ports[0])) return apart(prefix.port as IndexedPort, ports[0]);
    const { domain } = ports[1];
    if (domain !== ports[0].domain && passed.has(domain)) {
      const { id, name } = substrate.domain(domain);
      return { code: 'no-route', message: `${opening} it would leave ${name} and come back.`, element, domain: id };
    }
    passed.add(domain);
    const unpooled = ports.find(({ inner }) => inner.length === 0);
    if (unpooled) return breakAt(substrate, [unpooled], opening, element);
    const next = crossArc(query, prefix, arc);
    if (!next) return breakAt(substrate, stretchSoFar(substrate, prefix, ports), opening, element);
    [prefix, at] = [next, ports[1].switch];
  }
  if (isApart(prefix?.port, to.stitch?.port)) return apart(prefix?.port as IndexedPort, to.stitch?.port as IndexedPort);
  const ports = [from.stitch?.port, to.stitch?.port].filter((port) => port !== undefined);
  return breakAt(substrate, prefix ? stretchSoFar(substrate, prefix, ports.slice(-1)) : ports, opening, element);
}

function stretchSoFar(substrate: Substrate, last: RoutePrefix, next: readonly IndexedPort[]): IndexedPort[] {
  const ports = [...next];
  if (last.port && substrate.switch(last.port.switch).translates) return ports;
  for (let prefix: RoutePrefix | undefined = last; prefix?.port; prefix = prefix.opens ? undefined : prefix.before)
    ports.unshift(prefix.port);
  return ports;
}

function breakAt(substrate: Substrate, ports: readonly IndexedPort[], opening: string, element: string): Reason {
  const pickers = [...new Set(ports.map(({ domain }) => substrate.domain(domain)))].filter(
    ({ acceptsLabels }) => !acceptsLabels,
  );
  if (pickers.length > 1) {
    const message = `${opening} ${pickers.map(({ name }) => name).join(' and ')} each pick their own tag, with no translator between.`;
    return { code: 'producer-conflict', message, element, domain: pickers[1]?.id as string };
  }
  const isBound = ports.some(({ binds }) => binds);
  let common = undefined as IndexedPort['tags'] | undefined;
  for (const port of ports) {
    const tags = allowedTags([port], isBound);
    const rest = intersectTags(common ?? tags, tags);
    if (rest.length === 0) {
      const [needed, free] = [formatTags(common ?? []), formatTags(tags)];
      const before = needed && `the ports before it allow ${needed}, but `;
      const message = `${opening} ${before}${portName(substrate, port)} allows ${free || 'no tag'}.`;
      return { code: 'no-common-tag', message, element, ...located(substrate, port), ...(needed && { needed }), free };
    }
    common = rest;
  }
  const port = ports.at(-1) as IndexedPort;
  const message = `${opening} it would enter and leave by ${portName(substrate, port)}.`;
  return { code: 'no-route', message, element, ...located(substrate, port) };
}

/** A link that only one end states is the usual cause of a gap. */
function oneSidedHint(substrate: Substrate, distances: Distances): string {
  for (const port of substrate.ports) {
    const peer = substrate.wiring
      .targetsOf(port)
      .find(
        (peer) =>
          distances.reaches(peer.switch) !== distances.reaches(port.switch) && !substrate.wiring.isWire(port, peer),
      );
    if (peer)
      return ` Note that ${portName(substrate, port)} states a link to ${portName(substrate, peer)}, which does not state it back.`;
  }
  return '';
}
