import { addressed, addressesOf } from '../../model/addresses.ts';
import { addTo } from '../../model/collections.ts';
import type { EndAddress, LinkEnd, Request, RequestLink } from '../../model/request.ts';
import { caution, type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { hostRange, type IpVersion, prefixOf, versionOf } from './ip.ts';

/** The addresses that one stated address stands for: `first` plus the number of each member. */
interface Run {
  readonly end: LinkEnd;
  readonly stated: EndAddress;
  readonly version: IpVersion;
  readonly first: bigint;
  readonly members: readonly number[];
}

type Moves = Map<EndAddress, EndAddress['moved']>;

const SINGLE = [0];

/** The address that member `n` of a group has at an end of a valid request; a plain node is member 0. */
export function memberAddress({ address, moved }: EndAddress, n: number): string {
  const version = versionOf(address);
  return moved?.[n] ?? version.format((version.parse(address) as bigint) + BigInt(n));
}

/** Checks the addresses on each link, and sees to it that no two machines on one get the same. */
export function assignAddresses(request: Request): { request: Request; findings: Finding[] } {
  const groups = new Map(request.nodes.map(({ id, group }) => [id, group?.members]));
  const membersOf = ({ element }: LinkEnd): readonly number[] => groups.get(element) ?? SINGLE;
  const findings: Finding[] = [];
  const links = request.links.map((link) => {
    checkMacs(link, membersOf, findings);
    const runs = new Map<IpVersion, Run[]>();
    for (const end of link.ends) {
      for (const stated of addressesOf(end)) {
        const fault = faultOf(end.interface, stated, membersOf(end).at(-1) ?? 0);
        if (fault) findings.push(fault);
        const version = versionOf(stated.address);
        const first = version.parse(stated.address);
        if (first !== undefined) addTo(runs, version, { end, stated, version, first, members: membersOf(end) });
      }
    }
    const moves: Moves = new Map([...runs.values()].flatMap((alike) => [...separate(link, alike, findings)]));
    return moves.size === 0 ? link : { ...link, ends: link.ends.map((end) => withMoves(end, moves)) };
  });
  return { request: { ...request, links }, findings };
}

function withMoves(end: LinkEnd, moves: Moves): LinkEnd {
  const own = addressesOf(end).map((one) => (moves.has(one) ? { ...one, moved: moves.get(one) } : one));
  return { ...end, ...addressed(own) };
}

function faultOf(id: string, { address, netmask }: EndAddress, lastMember: number): Finding | undefined {
  const version = versionOf(address);
  const first = version.parse(address);
  if (first === undefined) {
    const expected =
      address.includes('/') && netmask ? `agree with its netmask ${shown(netmask)}` : 'be dotted IPv4, or IPv6';
    return violation('bad-address', id, `The address of ${shown(id)} must ${expected}, but is "${shown(address)}".`);
  }
  const prefix = netmask === undefined ? 0 : prefixOf(netmask, version);
  if (prefix === undefined)
    return violation('bad-address', id, `"${shown(netmask ?? '')}" of ${shown(id)} is not a netmask.`);
  const [lowest, highest] = hostRange(first, prefix, version);
  if (lastMember === 0 || first + BigInt(lastMember) <= highest) {
    // Real requests have these, and ORCA builds them.
    const message = `${address} of ${shown(id)} is the network or broadcast address of its subnet.`;
    return first < lowest || first > highest ? caution('reserved-address', id, message) : undefined;
  }
  const [needed, free] = [lastMember + 1, Number(highest - first) + 1];
  const message = `${shown(id)} needs ${needed} addresses from ${address}, but its subnet has ${free}, up to ${version.format(highest)}.`;
  return { ...violation('address-overflow', id, message), needed, free };
}

function duplicate(link: RequestLink, one: LinkEnd, other: LinkEnd, address: string): Finding {
  const message = `${shown(one.interface)} and ${shown(other.interface)} both have the address ${address} on ${shown(link.id)}.`;
  return violation('duplicate-address', other.interface, message);
}

/**
 * Stating an address twice is an error. But real requests have groups that outgrew the gap before the next stated
 * address, so members that would collide take free addresses from the top of the subnet instead.
 */
function separate(link: RequestLink, runs: readonly Run[], findings: Finding[]): Moves {
  const holders = new Map<bigint, Run>();
  const displaced = new Map<Run, number[]>();
  // From the highest down, so that each run meets the stated addresses above it already taken.
  for (const run of runs.toSorted((a, b) => Number(b.first - a.first))) {
    for (const n of run.members) {
      const address = run.first + BigInt(n);
      const holder = holders.get(address);
      if (!holder) holders.set(address, run);
      else if (holder.first !== run.first) addTo(displaced, run, n);
      else {
        findings.push(duplicate(link, holder.end, run.end, run.version.format(address)));
        break;
      }
    }
  }
  const moves: Moves = new Map();
  const cursors = new Map<bigint, bigint>();
  for (const [run, members] of displaced) {
    const { end, stated, version, first } = run;
    const [lowest, highest] = hostRange(first, prefixOf(stated.netmask ?? '', version) ?? version.usualPrefix, version);
    const moved: Record<number, string> = {};
    let next = cursors.get(highest) ?? highest;
    for (const n of members) {
      while (holders.has(next)) next--;
      if (next < lowest) break;
      holders.set(next, run);
      moved[n] = version.format(next);
    }
    cursors.set(highest, next);
    const overlap = `The addresses of ${shown(end.interface)} run into others on ${shown(link.id)} at ${version.format(first + BigInt(members[0] ?? 0))}`;
    findings.push(
      next < lowest
        ? violation('address-overflow', end.interface, `${overlap}, and its subnet has too few left.`)
        : caution(
            'address-overlap',
            end.interface,
            `${overlap}, so ${members.length} of its members take addresses from the top of the subnet.`,
          ),
    );
    moves.set(stated, moved);
  }
  return moves;
}

function checkMacs(link: RequestLink, membersOf: (end: LinkEnd) => readonly number[], findings: Finding[]): void {
  const holders = new Map<number, LinkEnd>();
  for (const end of link.ends) {
    if (!end.mac) continue;
    const first = Number.parseInt(end.mac.replaceAll(':', ''), 16);
    const taken = membersOf(end).find((n) => holders.has(first + n));
    const holder = holders.get(first + (taken ?? Number.NaN));
    if (holder)
      findings.push(duplicate(link, holder, end, taken ? `of member ${taken}, counted from ${end.mac},` : end.mac));
    for (const n of membersOf(end)) holders.set(first + n, end);
  }
}
