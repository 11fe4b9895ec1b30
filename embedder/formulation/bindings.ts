import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink } from '../../model/request.ts';
import { ALL_TAGS, intersectTags, type TagSet } from '../../model/tags.ts';
import { parseUrn } from '../../model/urn.ts';
import { ambiguityOf } from '../directory.ts';
import type { Holding } from '../search/backjump.ts';
import { type Limits, NO_LIMITS } from '../search/routing/query.ts';
import type { IndexedPort, Substrate } from '../substrate.ts';

/** Every domain and port that the request names and no advertisement has, or that several have. */
export function unknownNames(
  substrate: Substrate,
  { nodes, stitchPorts, links }: Pick<Request, 'nodes' | 'stitchPorts' | 'links'>,
): Reason[] {
  const reasons: Reason[] = [];
  const check = (element: string, name: string, kinds: readonly ('domain' | 'port')[], verb: string): void => {
    if (kinds.includes('domain') && substrate.findDomainIndex(name) !== undefined) return;
    if (kinds.includes('port') && substrate.resolvePort(name)) return;
    const candidates = substrate.directory.candidates(name, kinds);
    if (candidates.length > 1) {
      const message = `${localName(element)} ${verb} <${name}>, which ${ambiguityOf(candidates)}`;
      reasons.push({ code: 'ambiguous-name', message, element, retryable: false });
      return;
    }
    // Comparing names is slow in a large federation, and a few examples make the point.
    const match = reasons.length < 20 ? substrate.directory.nearest(name, kinds) : undefined;
    const kind = match?.kind ?? (parseUrn(name)?.type === 'interface' ? kinds.at(-1) : kinds[0]) ?? 'domain';
    const hint = match ? ` The nearest name is <${match.id}>.` : '';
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

export function limitsOf(substrate: Substrate, { bandwidth, constraints }: RequestLink): Limits {
  const { via = [], avoid = [], portTags = [], tags = ALL_TAGS, maxHops = Number.POSITIVE_INFINITY } = constraints;
  const domainsIn = (names: readonly string[]): number[] =>
    names.flatMap((name) => substrate.findDomainIndex(name) ?? []);
  const portsIn = (names: readonly string[]): IndexedPort[] =>
    names.flatMap((name) => (substrate.findDomainIndex(name) === undefined && substrate.resolvePort(name)) || []);
  const limits = { ...NO_LIMITS, bandwidth, tags, maxWires: maxHops - 1 };
  if (via.length + avoid.length + portTags.length === 0) return limits;
  const tagsByPort = new Map<number, TagSet>();
  for (const { port, tags } of portTags) {
    const index = substrate.resolvePort(port)?.index;
    if (index !== undefined) tagsByPort.set(index, intersectTags(tags, tagsByPort.get(index) ?? tags));
  }
  const bans: Holding[] = [
    ...domainsIn(avoid).map((domain) => ({ domain })),
    ...portsIn(avoid).map(({ index }) => ({ port: index })),
  ];
  return { ...limits, portTags: tagsByPort, viaDomains: domainsIn(via), viaPorts: portsIn(via), bans };
}
