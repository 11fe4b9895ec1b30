import { addTo, compact, reachable, sortedSet } from '../../model/collections.ts';
import type { Port } from '../../model/domain.ts';
import { booleanIn, type Fields, numberIn } from '../sparql/fields.ts';
import { caution, type Finding } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { holdsTags, isAllocatable, type LabelSet, labelsOf, statesTags, tagsOf } from './label-sets.ts';
import type { DomainPiece, Ownership } from './ownership.ts';

export type Interface = Fields<
  | 'typed'
  | 'linkTo'
  | 'peerName'
  | 'carries'
  | 'carrier'
  | 'subInterface'
  | 'trunk'
  | 'bandwidth'
  | 'fixedTag'
  | 'bindsWire'
  | 'inner'
  | 'untagged'
  | 'metric'
  | 'latency'
  | 'risk'
  | 'service'
  | 'usedTags'
  | 'usedBandwidth'
  | 'usedCircuits'
  | 'openflow'
  | 'alias'
>;

/** The results of the queries, for all the groups that shared a store. */
export interface Records {
  readonly parts: ReadonlyMap<string, DomainPiece>;
  readonly interfaces: ReadonlyMap<string, Interface>;
  readonly sets: ReadonlyMap<string, LabelSet>;
  /** The ids of the label sets that each thing holds. */
  readonly held: ReadonlyMap<string, readonly string[]>;
}

/** An interface that a cable is or could be plugged into. */
export interface Socket {
  /** Its `linkTo` has only the links that leave the domain. */
  readonly port: Port;
  readonly innerLinks: readonly string[];
  readonly device?: string;
}

/** The sockets of each domain of a group: the interfaces that link to something, and those that lead nowhere yet. */
export function extractSockets(
  subjects: ReadonlySet<string>,
  records: Records,
  ownership: Ownership,
  findings: Finding[],
): Map<string, Socket[]> {
  const { interfaces, parts } = records;
  const stated = (id: string): Interface => interfaces.get(id) ?? {};
  const chainOf = (id: string): string[] => [
    ...reachable([id], (member) => stated(member).carries ?? []),
    ...[...reachable([id], (member) => stated(member).carrier ?? [])].slice(1),
  ];
  const candidates = [...subjects].filter((id) => {
    const part = parts.get(id);
    if (part?.device || ownership.isDomain(id)) return false;
    return stated(id).typed ?? stated(id).linkTo ?? (part?.whole && tagSetsOf(id, records).length > 0);
  });
  const farEnds = new Set(candidates.flatMap((id) => stated(id).linkTo ?? []));
  const ownerOf = (id: string): string | undefined => {
    const chain = chainOf(id);
    const isDescribed = parts.get(id)?.whole !== undefined || (stated(id).typed !== undefined && !farEnds.has(id));
    return ownership.ownerOf(chain) ?? (isDescribed ? ownership.onlyCandidate(chain) : undefined);
  };
  const owners = new Map(candidates.map((id) => [id, ownerOf(id)]));

  const sockets = new Map<string, Socket[]>();
  for (const [id, owner] of owners) {
    const chain = chainOf(id);
    const own = stated(id);
    // An interface that is a part of another, or that only carries sub-interfaces, is no place for a circuit to end.
    const isInner = own.inner ?? own.carrier ?? own.trunk ?? parts.get(id)?.whole?.some((whole) => stated(whole).typed);
    const isEdge =
      !isInner &&
      chain.every((member) => !stated(member).linkTo) &&
      (!own.subInterface || chain.some((member) => tagSetsOf(member, records).length > 0));
    if (!own.linkTo && !isEdge) continue;
    if (owner) {
      const innerLinks = own.linkTo?.filter((far) => owners.get(far) === owner) ?? [];
      const linkTo = own.linkTo?.filter((far) => !innerLinks.includes(far)) ?? [];
      const device = ownership.wholesOf(chain).find((whole) => parts.get(whole)?.device);
      addTo(sockets, owner, { port: portOf(id, chain, linkTo, records, ownership), innerLinks, device });
    } else if (own.typed && own.linkTo) {
      findings.push(
        caution(
          'unowned-port',
          id,
          `${shown(id)} is on no device of a domain that its document advertises, so it is not used.`,
        ),
      );
    }
  }
  return sockets;
}

/** The ports of a domain that is one switch, for which links between its own devices do not matter. */
export const outerPorts = (sockets: readonly Socket[]): Port[] =>
  sockets.filter(({ port, innerLinks }) => port.linkTo.length > 0 || innerLinks.length === 0).map(({ port }) => port);

function tagSetsOf(id: string, { held, sets }: Records): LabelSet[] {
  return (held.get(id) ?? []).map((set) => sets.get(set) ?? {}).filter(holdsTags);
}

function portOf(
  id: string,
  chain: readonly string[],
  linkTo: readonly string[],
  records: Records,
  ownership: Ownership,
): Port {
  const members = chain.map((member) => records.interfaces.get(member) ?? {});
  const trunks = (members[0]?.trunk ?? []).map((trunk) => records.interfaces.get(trunk) ?? {});
  const bandwidths = members.flatMap(({ bandwidth }) => numberIn(bandwidth) ?? []);
  const tagSets = chain.map((member) => tagSetsOf(member, records).filter(statesTags)).find((sets) => sets.length > 0);
  const risks = sortedSet(members.flatMap(({ risk = [] }) => risk));
  return compact<Port>({
    id,
    aliases: sortedSet(chain.slice(1).concat(members.flatMap(({ alias = [] }) => alias))),
    linkTo,
    peerNames: members[0]?.peerName?.toSorted(),
    bandwidth: bandwidths.length > 0 ? bandwidths.reduce((a, b) => Math.min(a, b)) : numberIn(trunks[0]?.bandwidth),
    tags: tagSets && tagsOf(tagSets.filter(isAllocatable)),
    bindsWire: members.some(({ bindsWire }) => bindsWire?.[0] === 'true'),
    services: members.find(({ service }) => service)?.service,
    fixedTag: numberIn(members.find(({ fixedTag }) => fixedTag)?.fixedTag),
    usedTags: members[0]?.usedTags && labelsOf(members[0].usedTags),
    usedBandwidth: numberIn(members[0]?.usedBandwidth),
    usedCircuits: numberIn(members[0]?.usedCircuits),
    untagged: members.some(({ untagged }) => booleanIn(untagged)) || undefined,
    metric: numberIn(members.find(({ metric }) => metric)?.metric),
    latency: numberIn(members.find(({ latency }) => latency)?.latency),
    risks: risks.length > 0 ? risks : undefined,
    openflow: members.concat(trunks).some(({ openflow }) => openflow),
    pools: sortedSet(ownership.wholesOf(chain).flatMap((whole) => records.held.get(whole) ?? [])),
  });
}
