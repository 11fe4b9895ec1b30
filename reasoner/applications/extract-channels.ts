import type { Bound, Bounds, Channel, ChannelEnd } from '../../model/application.ts';
import { addTo, compact } from '../../model/collections.ts';
import type { Request, RequestLink } from '../../model/request.ts';
import { booleanIn } from '../sparql/fields.ts';
import { caution, type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { ANY, boundOf, formatBound, highOf, MOST, overlap, PATTERNS } from './bounds.ts';
import { type ApplicationPart, type ApplicationParts, partsOfClass } from './parts.ts';

type Side = 'targets' | 'sources';

export function extractChannels(parts: ApplicationParts, request: Request, findings: Finding[]): Channel[] {
  const facets = partsOfClass(parts, 'sv:Facet').map(
    ([, { binds = [], brings = [] }]) => new Set([...binds, ...brings]),
  );
  const endOf = ([id = '']: readonly string[] = []): ChannelEnd => {
    const node = parts.get(id)?.owner?.[0] ?? id;
    return compact({ node, facetPart: [id, node].find((part) => facets.some((facet) => facet.has(part))) });
  };
  const linkBetween = linkFinder(request.links);
  return partsOfClass(parts, 'sv:Channel').map(([id, stated]) => {
    const [from, to] = [endOf(stated.from), endOf(stated.to)];
    if (
      from.facetPart &&
      to.facetPart &&
      !facets.some((facet) => [from, to].every((end) => facet.has(end.facetPart ?? '')))
    ) {
      const message = `${shown(id)} joins ${shown(from.facetPart)} and ${shown(to.facetPart)}, but no facet has both.`;
      findings.push(violation('bad-facet', id, message));
    }
    const link = linkBetween(from.node, to.node);
    if (link === undefined && from.node && to.node && !parts.get(to.node)?.drawnFrom) {
      const message = `${shown(to.node)} has no address on a link with ${shown(from.node)}, so ${shown(id)} gives its peers by name.`;
      findings.push(caution('no-peer-address', id, message));
    }
    const isWithin = (from.facetPart ?? from.node) === (to.facetPart ?? to.node);
    const ordered = !isWithin && (booleanIn(stated.ordered) ?? true);
    return compact<Channel>({ id, from, to, link, ordered, ...narrowed(id, stated, parts, findings) });
  });
}

/** The first link that both nodes are on, and on which the second has an address. */
function linkFinder(links: readonly RequestLink[]): (from: string, to: string) => string | undefined {
  const addressed = new Map<string, string[]>();
  const attached = new Set<string>();
  for (const { id, ends } of links) {
    for (const { element, address } of ends) {
      attached.add(`${element} ${id}`);
      if (address !== undefined) addTo(addressed, element, id);
    }
  }
  return (from, to) => addressed.get(to)?.find((link) => attached.has(`${from} ${link}`));
}

/** The component's bounds, then the application's, then the deployment's. Each must lie within those before it. */
function narrowed(channel: string, stated: ApplicationPart, parts: ApplicationParts, findings: Finding[]): Bounds {
  const pattern = PATTERNS.get(stated.pattern?.[0] ?? '');
  let most = pattern ? pattern.most : stated.targets === undefined;

  const narrow = (side: Side, endpoint = ''): Bound => {
    let bound = ANY;
    const meet = (own: Bound, id: string): void => {
      const common = overlap(bound, own);
      const message = `${shown(id)} asks for ${formatBound(own)} ${side} each, but ${shown(channel)} is already bound to ${formatBound(bound)}.`;
      if (common) bound = common;
      else findings.push(violation('bounds-conflict', id, message));
    };
    const applyLevel = (ids: readonly string[]): void => {
      const above = bound;
      for (const id of ids) {
        const values = parts.get(id)?.[side];
        const own = values && boundOf(values);
        if (values === undefined) continue;
        if (values.join() === MOST) most = true;
        else if (!own)
          findings.push(violation('conflicting-values', id, `${shown(id)} has more than one bound on its ${side}.`));
        else if (own.low >= above.low && highOf(own) <= highOf(above)) meet(own, id);
        else {
          const message = `${shown(id)} allows ${formatBound(own)} ${side} each, but may only narrow ${formatBound(above)}.`;
          findings.push(violation('bound-widened', id, message));
        }
      }
    };
    applyLevel([endpoint]);
    applyLevel([channel]);
    if (pattern) meet(pattern[side], channel);
    applyLevel(stated.narrowing ?? []);
    return bound;
  };
  const bounds = { targets: narrow('targets', stated.from?.[0]), sources: narrow('sources', stated.to?.[0]) };
  return { ...bounds, most: most || undefined, fair: pattern?.fair };
}
