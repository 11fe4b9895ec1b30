import { sortedSet } from '../../model/collections.ts';
import { listed, localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import { formatBandwidth } from '../../model/units.ts';
import type { Bottleneck, Hub } from '../search/answer.ts';
import type { Substrate } from '../substrate.ts';
import { counted, located, portName } from './wording.ts';

/** Names the wires of a cut that the request's links overfill, and the smaller of its two sides. */
export function overfullCut(substrate: Substrate, { inside, arcs, links, gauge, needed, free }: Bottleneck): Reason {
  const isLeaving = 2 * inside.length <= substrate.switches.length;
  const within = new Set(inside);
  const side = substrate.switches.filter((_, at) => within.has(at) === isLeaving);
  const place = `${isLeaving ? 'out of' : 'into'} ${listed(sortedSet(side.map(({ domain }) => substrate.domain(domain).name)))}`;
  const ends = arcs.map(
    (arc) => [substrate.port(substrate.arcExit[arc]), substrate.port(substrate.arcEntry[arc])] as const,
  );
  const near = ends.map(([exit, entry]) => (isLeaving ? exit : entry));
  const element = links[0]?.requested.id as string;
  const [wanted, offered] =
    gauge === 'tags'
      ? [counted(needed, 'tag'), `${free} free`]
      : gauge === 'bandwidth'
        ? [formatBandwidth(needed), `${formatBandwidth(free)} free`]
        : [
            `room for ${needed} times ${formatBandwidth(gauge.each)}`,
            `room for ${free}, since a circuit is never split`,
          ];
  const wires = `${counted(arcs.length, 'wire')} there, at ${listed(near.map((port) => portName(substrate, port)))},`;
  const who = `${counted(links.length, 'link')}, ${localName(element)} among them,`;
  const scale = typeof gauge === 'string' ? 1 : gauge.each;
  return {
    code: gauge === 'tags' ? 'tags-exhausted' : 'insufficient-bandwidth',
    message: `${who} need ${wanted} ${place}, but the ${wires} ${arcs.length === 1 ? 'has' : 'have'} ${offered}.`,
    element,
    ...(near[0] && located(substrate, near[0])),
    wires: ends.map(([a, b]) => [a.id, b.id]),
    needed: needed * scale,
    free: free * scale,
  };
}

export function overfullHub(substrate: Substrate, { unit, spokes, pool, inside, outside }: Hub): Reason {
  const { id: element } = unit.node;
  const { id: domain, name } = substrate.domain(pool.site);
  const [needed, free] = [spokes.length, inside + outside];
  const best = `At best, in ${name}, there is room for ${inside} inside the site and for circuits to ${outside} elsewhere.`;
  const message = `${localName(element)} has links to ${needed} nodes, and no site lets it reach more than ${free}. ${best}`;
  return { code: 'too-many-neighbours', message, element, domain, needed, free };
}
