import type { LinkEnd, Request, RequestLink } from '../request.ts';
import { rangesOf, tagsOfRanges } from '../tags.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { formatAddress, parseAddress, subnetSize } from './ipv4.ts';

/** Consecutive addresses that one end takes. */
interface Run {
  readonly low: number;
  readonly high: number;
  readonly end: LinkEnd;
}

type Offsets = readonly (readonly [low: number, high: number])[];

const formatMac = (mac: number): string =>
  mac
    .toString(16)
    .padStart(12, '0')
    .replace(/..(?!$)/g, '$&:');

/** Sorts runs instead of comparing pairs, which SPARQL would do; a group's run is never spelled out. */
export function addressFindings({ nodes, links }: Request): Finding[] {
  const offsets = new Map<string, Offsets>();
  for (const { id, group } of nodes)
    if (group) offsets.set(id, rangesOf(tagsOfRanges(group.members.map((n) => [n, n]))));
  return links.flatMap((link) => checkLink(link, ({ element }) => offsets.get(element) ?? [[0, 0]]));
}

function checkLink(link: RequestLink, offsetsOf: (end: LinkEnd) => Offsets): Finding[] {
  const findings: Finding[] = [];
  const addresses: Run[] = [];
  const macs: Run[] = [];
  const take = (runs: Run[], first: number, end: LinkEnd): void => {
    for (const [low, high] of offsetsOf(end)) runs.push({ low: first + low, high: first + high, end });
  };
  for (const end of link.ends) {
    if (end.mac) take(macs, Number.parseInt(end.mac.replaceAll(':', ''), 16), end);
    if (end.address === undefined) continue;
    const fault = faultOf(end, end.address, offsetsOf(end).at(-1)?.[1] ?? 0);
    if (fault) findings.push(fault);
    const first = parseAddress(end.address);
    if (first !== undefined) take(addresses, first, end);
  }
  return findings.concat(duplicates(link, addresses, formatAddress), duplicates(link, macs, formatMac));
}

function faultOf({ interface: id, netmask }: LinkEnd, address: string, lastOffset: number): Finding | undefined {
  const first = parseAddress(address);
  if (first === undefined) {
    const expected = address.includes('/') && netmask ? `agree with its netmask ${shown(netmask)}` : 'be dotted IPv4';
    return violation('bad-address', id, `The address of ${shown(id)} must ${expected}, but is "${shown(address)}".`);
  }
  const size = netmask === undefined ? 2 ** 32 : subnetSize(netmask);
  if (size === undefined)
    return violation('bad-address', id, `"${shown(netmask ?? '')}" of ${shown(id)} is not a netmask.`);
  // A subnet of more than two addresses keeps its first and last for itself.
  const reserved = size > 2 ? 1 : 0;
  const network = first - (first % size);
  const last = network + size - 1 - reserved;
  if (first < network + reserved || first > last) {
    return violation(
      'bad-address',
      id,
      `${address} of ${shown(id)} is the network or broadcast address of its subnet.`,
    );
  }
  if (first + lastOffset <= last) return undefined;
  const [needed, free] = [lastOffset + 1, last - first + 1];
  const message = `${shown(id)} needs ${needed} addresses from ${address}, but its subnet has ${free}, up to ${formatAddress(last)}.`;
  return { ...violation('address-overflow', id, message), needed, free };
}

function duplicates(link: RequestLink, runs: Run[], format: (address: number) => string): Finding[] {
  const findings = new Map<LinkEnd, Finding>();
  let farthest: Run | undefined;
  for (const run of runs.sort((a, b) => a.low - b.low)) {
    if (farthest && run.low <= farthest.high && !findings.has(run.end)) {
      const holders = `${shown(farthest.end.interface)} and ${shown(run.end.interface)}`;
      const message = `${holders} both have the address ${format(run.low)} on ${shown(link.id)}.`;
      findings.set(run.end, violation('duplicate-address', run.end.interface, message));
    }
    if (!farthest || run.high > farthest.high) farthest = run;
  }
  return [...findings.values()];
}
