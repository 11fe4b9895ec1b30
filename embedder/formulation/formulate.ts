import { POOL_MEASURES } from '../../model/domain.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink, RequestNode } from '../../model/request.ts';
import { localName } from '../../ontology/terms.ts';
import type { Books } from '../search/books.ts';
import { putPart } from '../search/placing/parts.ts';
import { hasVolume, isUnit, type Net, type Problem, type Rule, type Unit } from '../search/problem.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { Gate, Offer, Substrate } from '../substrate.ts';
import { limitsOf, unknownNames } from './bindings.ts';
import { hostsFor, type Needs } from './hosts.ts';
import { isStar, type Kept, memberIds } from './kept.ts';

/** Turns a request into a search problem, or into the reasons why no search is needed to refuse it. */
export function formulate(books: Books, request: Request, kept: Kept): Problem | Reason[] {
  const { substrate } = books;
  const units = request.nodes.map((node, index) => unitOf(node, index, kept));
  const links = request.links.filter(({ id }) => !kept.settled.has(id));
  const linked = new Set(
    request.stitchPorts.length > 0 ? links.flatMap(({ ends }) => ends.map(({ element }) => element)) : [],
  );
  const stitchPorts = request.stitchPorts.filter(({ id }) => linked.has(id));
  const nodes = units.filter(({ pending }) => pending.length > 0).map(({ node }) => node);
  const unknown = unknownNames(substrate, { nodes, stitchPorts, links });
  if (unknown.length > 0) return unknown;

  const elements = new Map<string, Unit | Terminal>(units.map((unit) => [unit.node.id, unit]));
  for (const { id, port, tags } of stitchPorts) {
    const gate = substrate.findGate(port) as Gate;
    elements.set(id, { site: gate.site, stitch: { id, gate, tags } });
  }
  const nets = links
    .sort((a, b) => b.bandwidth - a.bandwidth)
    .map((link, index) => netOf(substrate, link, index, elements, kept));
  for (const net of nets) for (const unit of net.units) unit.nets.push(net);
  const rules: Rule[] = [
    ...request.affinities.map(({ id, kind, nodes }) => ({
      id,
      kind,
      units: unitsAmong(nodes.map((id) => elements.get(id))),
      parts: [],
    })),
    ...nets.filter(hasVolume).map(({ link, units }): Rule => ({ id: link.id, kind: 'together', units, parts: [] })),
  ];
  for (const rule of rules) for (const unit of rule.units) unit.rules.push(rule);

  const reasons = units.flatMap((unit) => [...placeKept(books, unit, kept), ...findHosts(books, unit, request)]);
  if (reasons.length > 0) return reasons;
  for (const { kept: old, units } of nets) {
    // New members must come to a link that cannot grow.
    if (old && !isStar(old))
      confine(
        units,
        old.paths.flatMap((path) => [path[0], path.at(-1)].map((hop) => substrate.siteOf(hop?.domain ?? ''))),
      );
  }
  const apart = rules.filter((rule) => rule.kind === 'together' && !confineTogether(rule));
  return apart.length > 0 ? apart.map(noCommonSite) : { units, nets, openflow: request.openflow };
}

function unitOf(node: RequestNode, index: number, kept: Kept): Unit {
  const pending = memberIds(node).filter((id) => !kept.nodes.has(id));
  const size = POOL_MEASURES.map((measure) => (measure === 'units' ? 1 : node.size?.[measure]));
  return { index, node, pending, offers: [], size, nets: [], rules: [], parts: [] };
}

function unitsAmong(ends: readonly (Unit | Terminal | undefined)[]): Unit[] {
  return [...new Set(ends)].filter((end) => end !== undefined && isUnit(end));
}

function netOf(
  substrate: Substrate,
  link: RequestLink,
  index: number,
  elements: ReadonlyMap<string, Unit | Terminal>,
  kept: Kept,
): Net {
  const ends = link.ends.map(({ element }) => elements.get(element)).filter((end) => end !== undefined);
  const units = unitsAmong(ends);
  return {
    index,
    link,
    limits: limitsOf(substrate, link),
    ends,
    units,
    stitches: ends.filter((end): end is Terminal => !isUnit(end)),
    kept: kept.growing.get(link.id),
    anchors: [],
    drafted: [],
    waiting: units.reduce((count, { pending }) => count + pending.length, 0),
    layout: undefined,
  };
}

function placeKept(books: Books, unit: Unit, kept: Kept): Reason[] {
  if (kept.nodes.size === 0) return [];
  const counts = new Map<Offer, number>();
  for (const id of memberIds(unit.node)) {
    const old = kept.nodes.get(id);
    const offer = old && books.substrate.offerOf(old.pool);
    if (offer) counts.set(offer, (counts.get(offer) ?? 0) + 1);
    else if (old && unit.nets.length > 0) {
      const message = `${localName(id)} is in <${old.pool}>, which is no longer advertised, so its links cannot change.`;
      return [{ code: 'unknown-domain', message, element: id, domain: old.domain }];
    }
  }
  for (const [offer, count] of counts) putPart(books, { unit, offer, count, isKept: true });
  return [];
}

function findHosts({ substrate, failed }: Books, unit: Unit, { openflow }: Request): Reason[] {
  if (unit.pending.length === 0) return [];
  const sharedTags: Needs['sharedTags'] = unit.nets.flatMap(({ link }) =>
    link.sharedTag === undefined ? [] : { link: link.id, tag: link.sharedTag },
  );
  const hosts = hostsFor(substrate, unit.node, { openflow, sharedTags, failed });
  if ('code' in hosts) return [hosts];
  unit.offers = hosts;
  return [];
}

function confine(units: readonly Unit[], sites: Iterable<number | undefined>): void {
  const allowed = new Set(sites);
  for (const unit of units) unit.offers = unit.offers.filter(({ site }) => allowed.has(site));
}

/** Leaves the units only the sites that all of them can use. False if there is none. */
function confineTogether({ units, parts }: Rule): boolean {
  const placing = units.filter(({ pending }) => pending.length > 0);
  if (parts.length > 0)
    confine(
      placing,
      parts.map(({ offer }) => offer.site),
    );
  const [first, ...others] = placing;
  if (!first) return true;
  for (const other of others)
    confine(
      [first],
      other.offers.map(({ site }) => site),
    );
  confine(
    others,
    first.offers.map(({ site }) => site),
  );
  return first.offers.length > 0;
}

function noCommonSite({ id, units }: Rule): Reason {
  const names = units.slice(0, 5).map(({ node }) => localName(node.id));
  const message = `${localName(id)} keeps ${names.join(', ')} in one site, but no site can host them all.`;
  return { code: 'no-common-site', message, element: id };
}
