import { nanoseconds } from '../../model/metrics.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import { type Request, type RequestLink, type RequestNode, sendsOf } from '../../model/request.ts';
import { ALL_TAGS, intersectTags, type TagSet } from '../../model/tags.ts';
import { parseUrn } from '../../model/urn.ts';
import { classesCalled, membersOf, nearestClass } from '../indexing/classes.ts';
import { ambiguityOf } from '../indexing/directory.ts';
import type { Limits, Place } from '../search/routing/limits.ts';
import type { Substrate } from '../substrate.ts';

/** Comparing names is slow in a large federation, and a few examples make the point. */
const MOST_HINTS = 20;

/**
 * Every domain, port and host that the request names and no advertisement has, or that several have. `onlyNeeded` leaves
 * out the places that it merely avoids or limits, which a running slice does not miss once they are withdrawn.
 */
export function unknownNames(
  substrate: Substrate,
  { nodes, stitchPorts, links }: Pick<Request, 'nodes' | 'stitchPorts' | 'links'>,
  onlyNeeded = false,
): Reason[] {
  const reasons: Reason[] = [];
  const check = (element: string, name: string, kinds: readonly ('domain' | 'port')[], verb: string): void => {
    if (kinds.includes('domain') && (substrate.findDomain(name) || membersOf(substrate, name))) return;
    if (kinds.includes('port') && substrate.resolvePort(name)) return;
    const classes = kinds.includes('domain') ? classesCalled(substrate, name) : [];
    const candidates = [
      ...substrate.directory.candidates(name, kinds),
      ...classes.map((id) => ({ kind: 'class', id })),
    ];
    if (candidates.length > 1) {
      const message = `${localName(element)} ${verb} <${name}>, which ${ambiguityOf(candidates)}`;
      reasons.push({ code: 'ambiguous-name', message, element, retryable: false });
      return;
    }
    const match = reasons.length < MOST_HINTS ? substrate.directory.nearest(name, kinds) : undefined;
    const kind = match?.kind ?? (parseUrn(name)?.type === 'interface' ? kinds.at(-1) : kinds[0]) ?? 'domain';
    const meant = match?.id ?? (kinds.includes('domain') ? nearestClass(substrate, name) : undefined);
    const hint = meant ? ` The nearest name is <${meant}>.` : '';
    const message = `${localName(element)} ${verb} <${name}>, but no advertisement has such a ${kinds.join(' or ')}.${hint}`;
    reasons.push({ code: `unknown-${kind}`, message, element, [kind]: name, retryable: false });
  };
  for (const node of nodes) {
    const { id, domain, avoid = [] } = node;
    const earlier = reasons.length;
    if (domain) check(id, domain, ['domain'], 'is bound to');
    // The hosts of an unknown domain are unknown too, which is no second fault.
    if (reasons.length === earlier) reasons.push(...unknownHost(substrate, node, earlier < MOST_HINTS));
    for (const name of onlyNeeded ? [] : avoid) check(id, name, ['domain'], 'avoids');
  }
  for (const { id, port } of stitchPorts) check(id, port, ['port'], 'stitches at');
  for (const { id, constraints } of links) {
    for (const name of [...(constraints.via ?? []), ...(constraints.route ?? [])])
      check(id, name, ['domain', 'port'], 'must pass');
    if (onlyNeeded) continue;
    for (const name of constraints.avoid ?? []) check(id, name, ['domain', 'port'], 'avoids');
    for (const { port } of constraints.portTags ?? []) check(id, port, ['port'], 'asks for tags at');
  }
  return reasons;
}

/** A short name that hosts in several sites have needs the node to be bound. */
function unknownHost(substrate: Substrate, { id, host, domain }: RequestNode, mayHint: boolean): Reason[] {
  if (host === undefined || membersOf(substrate, host)) return [];
  const named = substrate.hosts.named(host);
  if (named.length === 1 || (named.length > 1 && domain !== undefined)) return [];
  const opening = `${localName(id)} asks for the host <${host}>`;
  if (named.length > 1) {
    const message = `${opening}, which ${ambiguityOf(named.map(({ advertised }) => ({ kind: 'host', id: advertised.id })))}`;
    return [{ code: 'ambiguous-name', message, element: id, retryable: false }];
  }
  const nearest = mayHint ? substrate.hosts.nearest(host)?.advertised.id : undefined;
  const message = `${opening}, but no advertisement lists such a host.${nearest ? ` The nearest name is <${nearest}>.` : ''}`;
  return [{ code: 'unknown-host', message, element: id, host, retryable: false }];
}

/** The domain or port that a `via`, a `route` or an `avoid` names; or those that are in the class that it names. */
function placesNamed(substrate: Substrate, name: string): Place[] {
  const members = membersOf(substrate, name);
  return [...(members ?? [name])].flatMap((place) => {
    const domain = members ? substrate.domainIndexOf(place) : substrate.findDomainIndex(place);
    if (domain !== undefined) return { domain };
    const port = members ? substrate.portOf(place) : substrate.resolvePort(place);
    return port ? { domain: port.domain, port: port.index } : [];
  });
}

export function limitsOfLink(substrate: Substrate, link: RequestLink): Limits {
  const { via = [], route = [], avoid = [], portTags = [], tags = ALL_TAGS, minimize } = link.constraints;
  const { maxHops = Number.POSITIVE_INFINITY, maxLatency = Number.POSITIVE_INFINITY } = link.constraints;
  const placesOf = (name: string): Place[] => placesNamed(substrate, name);
  const tagsByPort = new Map<number, TagSet>();
  for (const { port, tags } of portTags) {
    const index = substrate.resolvePort(port)?.index;
    if (index !== undefined) tagsByPort.set(index, intersectTags(tags, tagsByPort.get(index) ?? tags));
  }
  const [forward, back] = sendsOf(link) ?? [link.bandwidth, link.bandwidth];
  return {
    bandwidth: Math.min(forward, back),
    sends: forward === back ? undefined : [forward, back],
    tags,
    portTags: tagsByPort,
    vias: via.map(placesOf),
    route: route.map(placesOf),
    maxWires: maxHops - 1,
    maxLatency: nanoseconds(maxLatency),
    costs: minimize && substrate.costsByLatency,
    bans: avoid.flatMap(placesOf).map(({ domain, port }) => (port === undefined ? { domain } : { port })),
    mayCross: undefined,
  };
}
