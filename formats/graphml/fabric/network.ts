import type { Domain, Port } from '../../../model/domain.ts';
import { openEndUrn } from '../../../model/wiring.ts';
import type { LeftOut } from '../../left-out.ts';
import { networkDomain, networkPort } from '../../network.ts';
import { idOf, type Vertex } from './model.ts';

/*
 * A link between two files is stated in only one of them, but a wire needs both ends to name each other. So whatever
 * another file may link to names an open end, and the file that has the link gives its own port that name.
 */
export const openEnd = ({ nodeId }: Vertex): string => openEndUrn('fabric', nodeId);

export const serversPortId = ({ nodeId }: Vertex): string => idOf(`${nodeId}/servers`);

export const fastestOf = (rates: readonly (number | undefined)[]): number | undefined =>
  rates.toSorted((a = 0, b = 0) => b - a)[0];

/** The switches carry circuits over MPLS, so they translate tags and can branch. */
export function switchDomain(vertex: Vertex, leftOut: LeftOut): Domain {
  const id = idOf(vertex.nodeId);
  const ports = vertex.ports.flatMap((port) => leftOut.tolerate(id, port.name, () => trunkOf(port)) ?? []);
  // Servers are patched to the ports that have neither a link nor VLANs in this file.
  const spare = ports.filter(({ linkTo }) => linkTo.length === 0);
  if (spare.length > 0) {
    const bandwidth = fastestOf(spare.map((port) => port.bandwidth));
    ports.push(
      networkPort({ id: serversPortId(vertex), aliases: [], linkTo: [openEnd(vertex)], bandwidth, tags: undefined }),
    );
  }
  const location = leftOut.tolerate(id, `The place of ${vertex.name}`, () => vertex.location);
  return networkDomain({ id, name: vertex.name, aliases: [], translates: true, multipoint: true, ports, location });
}

function trunkOf(port: Vertex): Port {
  const { nodeId, peers, bandwidth, tags } = port;
  const isOpen = peers.length === 0 && tags !== undefined;
  return networkPort({
    id: idOf(nodeId),
    aliases: [nodeId, nodeId.replace(/^port\+/, ''), ...peers.filter(({ isStub }) => isStub).map(openEnd)],
    linkTo: isOpen
      ? [openEnd(port)]
      : peers.map((peer) => (peer.data.Type === 'FacilityPort' ? uplinkId(peer) : idOf(peer.nodeId))),
    bandwidth,
    tags,
  });
}

const uplinkId = ({ nodeId }: Vertex): string => idOf(`${nodeId}/uplink`);

/**
 * A facility is a campus or a cloud at which a circuit can end. Several may share one trunk, each with VLANs of its
 * own, and nothing passes through one. So each of its ports is a small domain.
 */
export function facilityDomains(facility: Vertex, leftOut: LeftOut): Domain[] {
  const domainOf = (port: Vertex): Domain => {
    const { nodeId, name, peers, bandwidth, tags } = port;
    const edge = networkPort({ id: idOf(nodeId), aliases: [nodeId, name], linkTo: [], bandwidth, tags });
    const uplink = { ...edge, id: uplinkId(port), aliases: [], linkTo: peers.map((peer) => idOf(peer.nodeId)) };
    return networkDomain({
      id: idOf(`${nodeId}/facility`),
      name: facility.ports.length > 1 ? `${facility.name} at ${peers[0]?.name ?? name}` : facility.name,
      aliases: [],
      translates: false,
      producesLabels: false,
      ports: [edge, uplink],
      location: undefined,
    });
  };
  return facility.ports.flatMap((port) => leftOut.tolerate(idOf(facility.name), port.name, () => domainOf(port)) ?? []);
}
