import type { Substrate } from '../../../embedder/substrate.ts';
import type { RequestLink } from '../../../model/request.ts';
import { ALL_TAGS, parseTags, subtractTags, type TagSet } from '../../../model/tags.ts';
import { parseUrn, portUrn } from '../../../model/urn.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { PLACE } from '../mapping/values.ts';

export interface RoutingProfile {
  readonly hop_exclusion_list?: readonly string[];
  readonly hop_inclusion_list?: readonly string[];
  readonly attempt_path_finding?: boolean;
}

export interface PathOptions {
  readonly geni_workflow_paths_merged?: boolean;
  /** By a link's `client_id`. Clients also put `attempt_path_finding` here, for all links. */
  readonly geni_routing_profile?: Readonly<Record<string, RoutingProfile | boolean>>;
  readonly attempt_path_finding?: boolean;
}

export function profileOf(
  { geni_routing_profile: profiles = {}, attempt_path_finding }: PathOptions,
  clientId: string,
): RoutingProfile {
  const own = Object.hasOwn(profiles, clientId) ? profiles[clientId] : undefined;
  const forAll = attempt_path_finding ?? profiles.attempt_path_finding === true;
  return { attempt_path_finding: forAll, ...(typeof own === 'object' && own) };
}

/** The link with a profile's hops among its constraints. To exclude what nobody advertises changes nothing. */
export function withProfile(substrate: Substrate, link: RequestLink, profile: RoutingProfile): RequestLink {
  const { via = [], avoid = [], portTags = [] } = link.constraints;
  const exclusions = (profile.hop_exclusion_list ?? []).map(parseExclusion);
  const barred = exclusions.flatMap(({ urn, tags }) => {
    const domain = parseUrn(urn)?.type === 'authority' ? substrate.findDomain(PLACE.read(urn)) : undefined;
    const places = domain ? (tags ? domain.ports : [domain]).map(({ id }) => id) : portsNamed(substrate, urn);
    return places.map((port) => ({ port, tags }));
  });
  const constraints = {
    ...link.constraints,
    via: [...via, ...(profile.hop_inclusion_list ?? []).map(PLACE.read)],
    avoid: [...avoid, ...barred.flatMap(({ port, tags }) => (tags ? [] : port))],
    portTags: [
      ...portTags,
      ...barred.flatMap(({ port, tags }) => (tags ? { port, tags: subtractTags(ALL_TAGS, tags) } : [])),
    ],
  };
  return { ...link, constraints };
}

/** `URN` bars a hop, and `URN=100-102,110` only those tags on it. A URN may hold `=` itself. */
function parseExclusion(text: string): { urn: string; tags?: TagSet } {
  const [, urn, list] = /^(.*)=([^=:+]*)$/s.exec(text.trim()) ?? [];
  const tags = list === undefined ? undefined : parseTags(list);
  if (urn !== undefined && tags) return { urn, tags };
  if (urn === undefined || !parseUrn(urn)) return { urn: text.trim() };
  throw new UnreadableError('hop_exclusion_list', `"${text.slice(0, 200)}" does not end in tags such as =100-102,110`);
}

/** One port or, if the URN stops short at a switch, all of that switch's. */
function portsNamed(substrate: Substrate, urn: string): string[] {
  const exact = substrate.findPort(PLACE.read(urn));
  if (exact) return [exact.port.id];
  const start = `${urn.replace('+node+', '+interface+')}:`;
  return substrate.ports.flatMap(({ advertised: port }) => (portUrn(port).startsWith(start) ? port.id : []));
}
