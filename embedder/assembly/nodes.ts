import { addressed, addressesOf } from '../../model/addresses.ts';
import { compact } from '../../model/collections.ts';
import { type Host, measuresOf, type PoolMeasure, type Resources } from '../../model/domain.ts';
import type { PlacedInterface, PlacedNode } from '../../model/plan.ts';
import {
  type EndAddress,
  type LinkEnd,
  memberId,
  memberIds,
  type Request,
  type RequestNode,
} from '../../model/request.ts';
import { memberAddress } from '../../reasoner/requests/addresses.ts';
import type { Kept } from '../formulation/kept.ts';
import type { Assignment } from '../search/answer.ts';
import type { Placement, Problem, Unit } from '../search/problem.ts';

type Whereabouts = Pick<PlacedNode, 'domain' | 'pool' | 'host' | 'charge' | 'components'>;

/** Every machine and volume, group members singly. */
export function placedNodes(problem: Problem, assignment: Assignment, request: Request, kept: Kept): PlacedNode[] {
  const attachments = new Map<string, [link: string, end: LinkEnd][]>(request.nodes.map(({ id }) => [id, []]));
  for (const { id, ends } of request.links) for (const end of ends) attachments.get(end.element)?.push([id, end]);

  return problem.units.flatMap((unit) => {
    const { node } = unit;
    const places = newPlaces(problem, assignment, unit);
    return memberIds(node).map((id, index): PlacedNode => {
      const { domain, pool, host, charge, components } = kept.nodes.get(id) ?? (places.next().value as Whereabouts);
      const interfaces = (attachments.get(node.id) ?? []).map(([link, end]) => interfaceOf(node, index, link, end));
      const placed = {
        id,
        kind: node.kind,
        domain,
        pool,
        ...(host && { host }),
        charge,
        ...(components && { components }),
        interfaces,
      };
      return node.group ? { ...placed, group: node.id } : placed;
    });
  });
}

function* newPlaces(
  { substrate }: Problem,
  { placements, hostings }: Assignment,
  unit: Unit,
): Generator<Whereabouts, undefined> {
  for (const placement of placements[unit.index] ?? []) {
    if (placement.isKept) continue;
    const { site, advertised } = placement.pool;
    const place = { domain: substrate.domain(site).id, pool: advertised.id, charge: resourcesOf(placement) };
    for (let member = 0; member < placement.count; member++) {
      const hosting = hostings.get(placement)?.[member];
      const host = hosting?.host === undefined ? undefined : substrate.hosts.of(hosting.host)?.advertised;
      yield hosting ? { ...place, ...hosting, charge: resourcesOf(placement, host) } : place;
    }
  }
}

/** A node is charged only in the measures that limit its pool or its host. */
function resourcesOf({ unit: { node }, pool: { advertised } }: Placement, host?: Host): Resources {
  const resources: Partial<Record<PoolMeasure, number>> = {};
  for (const measure of measuresOf({ ...advertised.capacity, ...host?.capacity })) {
    const amount = measure === 'units' ? 1 : (node.size?.[measure] ?? advertised.unit?.[measure]);
    if (amount) resources[measure] = amount;
  }
  return resources;
}

/** A member's addresses follow from its number alone, so they survive any change to the group. */
function interfaceOf({ group }: RequestNode, index: number, link: string, end: LinkEnd): PlacedInterface {
  const member = group?.members[index] ?? 0;
  const placed = { id: group ? memberId(end.interface, member) : end.interface, link, mac: macOf(end, member) };
  const own = (one: EndAddress) => compact({ address: memberAddress(one, member), netmask: one.netmask });
  return end.address === undefined ? placed : { ...placed, ...addressed(addressesOf(end).map(own)) };
}

/** The first octet of a locally administered unicast address. */
const LOCAL_MAC = 0x02 * 2 ** 40;
const HEX_OCTETS = Array.from({ length: 256 }, (_, octet) => octet.toString(16).padStart(2, '0'));

function macOf(end: LinkEnd, member: number): string {
  let rest =
    member + (end.mac ? Number.parseInt(end.mac.replace(/[^\da-f]/gi, ''), 16) : LOCAL_MAC + hash(end.interface));
  let mac = '';
  for (let octet = 0; octet < 6; octet++, rest = Math.floor(rest / 256))
    mac = `${octet < 5 ? ':' : ''}${HEX_OCTETS[rest % 256]}${mac}`;
  return mac;
}

/** 39 bits, which leaves room to count a group's members. The modulus is prime, and products stay exact. */
function hash(text: string): number {
  let value = 0;
  for (let index = 0; index < text.length; index++)
    value = (value * 8191 + text.charCodeAt(index) * 1_000_003) % 549_755_813_881;
  return value;
}
