import { parseUrn } from '../../formats/rspec/urn.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink, RequestNode } from '../../model/request.ts';
import { ALL_TAGS, intersectTags, type TagSet } from '../../model/tags.ts';
import { localName } from '../../ontology/terms.ts';
import type { Holding } from '../search/backjump.ts';
import { type Limits, NO_LIMITS } from '../search/routing/query.ts';
import type { Gate, Substrate } from '../substrate.ts';

/** Every domain and port that the request names and no advertisement has. */
export function unknownNames(
  substrate: Substrate,
  { nodes, stitchPorts, links }: Pick<Request, 'nodes' | 'stitchPorts' | 'links'>,
): Reason[] {
  const reasons: Reason[] = [];
  const check = (element: string, name: string, kinds: readonly ('domain' | 'port')[], verb: string): void => {
    if (kinds.includes('domain') && substrate.findSite(name) !== undefined) return;
    if (kinds.includes('port') && substrate.findGate(name)) return;
    // Comparing names is slow in a large federation, and a few examples make the point.
    const match = reasons.length < 20 ? substrate.directory.nearest(name, kinds) : undefined;
    const nearest = match?.id;
    const kind = match?.kind ?? (parseUrn(name)?.type === 'interface' ? kinds.at(-1) : kinds[0]) ?? 'domain';
    const hint = nearest ? ` The nearest name is <${nearest}>.` : '';
    const message = `${localName(element)} ${verb} <${name}>, but no advertisement has such a ${kinds.join(' or ')}.${hint}`;
    reasons.push({ code: `unknown-${kind}`, message, element, [kind]: name, retryable: false });
  };
  for (const { id, domain, avoid = [] } of nodes) {
    if (domain) check(id, domain, ['domain'], 'is bound to');
    for (const name of avoid) check(id, name, ['domain'], 'avoids');
  }
  for (const { id, port } of stitchPorts) check(id, port, ['port'], 'stitches at');
  for (const { id, constraints } of links) {
    for (const name of constraints.via ?? []) check(id, name, ['domain', 'port'], 'must pass');
    for (const name of constraints.avoid ?? []) check(id, name, ['domain', 'port'], 'avoids');
    for (const { port } of constraints.portTags ?? []) check(id, port, ['port'], 'asks for tags at');
  }
  return reasons;
}

export function boundSite(substrate: Substrate, { domain }: RequestNode): number | undefined {
  return domain === undefined ? undefined : substrate.findSite(domain);
}

export function limitsOf(substrate: Substrate, { bandwidth, constraints }: RequestLink): Limits {
  const { via = [], avoid = [], portTags = [], tags = ALL_TAGS, maxHops = Number.POSITIVE_INFINITY } = constraints;
  const sitesIn = (names: readonly string[]): number[] => names.flatMap((name) => substrate.findSite(name) ?? []);
  const gatesIn = (names: readonly string[]): Gate[] =>
    names.flatMap((name) => (substrate.findSite(name) === undefined && substrate.findGate(name)) || []);
  const limits = { ...NO_LIMITS, bandwidth, tags, maxWires: maxHops - 1 };
  if (via.length + avoid.length + portTags.length === 0) return limits;
  const gateTags = new Map<number, TagSet>();
  for (const { port, tags } of portTags) {
    const gate = substrate.findGate(port);
    if (gate) gateTags.set(gate.index, intersectTags(tags, gateTags.get(gate.index) ?? tags));
  }
  const bans: Holding[] = [
    ...sitesIn(avoid).map((site) => ({ site })),
    ...gatesIn(avoid).map(({ index }) => ({ gate: index })),
  ];
  return { ...limits, gateTags, viaSites: sitesIn(via), viaGates: gatesIn(via), bans };
}
