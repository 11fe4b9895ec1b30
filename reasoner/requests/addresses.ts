import { addTo } from '../../model/collections.ts';
import type { LinkEnd, Request, RequestLink } from '../../model/request.ts';
import { caution, type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { formatAddress, hostRange, parseAddress, subnetSize } from './ipv4.ts';

/** The addresses of one end: `first` plus the number of each member. */
interface Run {
  readonly end: LinkEnd;
  readonly first: number;
  readonly members: readonly number[];
}

/** Where no netmask says, members that must move stay within the same /24. */
const USUAL_SUBNET = 256;
const SINGLE = [0];

/** The address that member `n` of a group has at this end; a plain node is member 0. */
export function memberAddress({ address, moved }: LinkEnd, n: number): string | undefined {
  const first = parseAddress(address ?? '');
  return first === undefined ? undefined : (moved?.[n] ?? formatAddress(first + n));
}

/** Checks the addresses on each link, and sees to it that no two machines on one get the same. */
export function assignAddresses(request: Request): { request: Request; findings: Finding[] } {
  const groups = new Map(request.nodes.map(({ id, group }) => [id, group?.members]));
  const membersOf = ({ element }: LinkEnd): readonly number[] => groups.get(element) ?? SINGLE;
  const findings: Finding[] = [];
  const links = request.links.map((link) => {
    checkMacs(link, membersOf, findings);
    const runs = link.ends.flatMap((end) => {
      const fault = end.address === undefined ? undefined : faultOf(end, end.address, membersOf(end).at(-1) ?? 0);
      if (fault) findings.push(fault);
      const first = parseAddress(end.address ?? '');
      return first === undefined ? [] : { end, first, members: membersOf(end) };
    });
    const moves = separate(link, runs, findings);
    return moves.size === 0 ? link : { ...link, ends: link.ends.map((end) => moves.get(end) ?? end) };
  });
  return { request: { ...request, links }, findings };
}

function faultOf({ interface: id, netmask }: LinkEnd, address: string, lastMember: number): Finding | undefined {
  const first = parseAddress(address);
  if (first === undefined) {
    const expected = address.includes('/') && netmask ? `agree with its netmask ${shown(netmask)}` : 'be dotted IPv4';
    return violation('bad-address', id, `The address of ${shown(id)} must ${expected}, but is "${shown(address)}".`);
  }
  const size = netmask === undefined ? 2 ** 32 : subnetSize(netmask);
  if (size === undefined)
    return violation('bad-address', id, `"${shown(netmask ?? '')}" of ${shown(id)} is not a netmask.`);
  const [lowest, highest] = hostRange(first, size);
  if (lastMember === 0 || first + lastMember <= highest) {
    // Real requests have these, and ORCA builds them.
    const message = `${address} of ${shown(id)} is the network or broadcast address of its subnet.`;
    return first < lowest || first > highest ? caution('reserved-address', id, message) : undefined;
  }
  const [needed, free] = [lastMember + 1, highest - first + 1];
  const message = `${shown(id)} needs ${needed} addresses from ${address}, but its subnet has ${free}, up to ${formatAddress(highest)}.`;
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
function separate(link: RequestLink, runs: readonly Run[], findings: Finding[]): Map<LinkEnd, LinkEnd> {
  const holders = new Map<number, LinkEnd>();
  const displaced = new Map<Run, number[]>();
  // From the highest down, so that each run meets the stated addresses above it already taken.
  for (const run of runs.toSorted((a, b) => b.first - a.first)) {
    for (const n of run.members) {
      const holder = holders.get(run.first + n);
      if (!holder) holders.set(run.first + n, run.end);
      else if (holder.address !== run.end.address) addTo(displaced, run, n);
      else {
        findings.push(duplicate(link, holder, run.end, formatAddress(run.first + n)));
        break;
      }
    }
  }
  const moves = new Map<LinkEnd, LinkEnd>();
  const cursors = new Map<number, number>();
  for (const [{ end, first }, members] of displaced) {
    const [lowest, highest] = hostRange(first, subnetSize(end.netmask ?? '') ?? USUAL_SUBNET);
    const moved: Record<number, string> = {};
    let next = cursors.get(highest) ?? highest;
    for (const n of members) {
      while (holders.has(next)) next--;
      if (next < lowest) break;
      holders.set(next, end);
      moved[n] = formatAddress(next);
    }
    cursors.set(highest, next);
    const overlap = `The addresses of ${shown(end.interface)} run into others on ${shown(link.id)} at ${formatAddress(first + (members[0] ?? 0))}`;
    findings.push(
      next < lowest
        ? violation('address-overflow', end.interface, `${overlap}, and its subnet has too few left.`)
        : caution(
            'address-overlap',
            end.interface,
            `${overlap}, so ${members.length} of its members take addresses from the top of the subnet.`,
          ),
    );
    moves.set(end, { ...end, moved });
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
