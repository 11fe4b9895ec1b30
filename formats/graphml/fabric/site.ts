import { compact, sum, unlessEmpty } from '../../../model/collections.ts';
import type { Component, Domain, Host, Pool } from '../../../model/domain.ts';
import { addedUp } from '../../../model/hardware.ts';
import { tagRange } from '../../../model/tags.ts';
import { iri } from '../../../ontology/terms.ts';
import { RESOURCE_TYPES } from '../../../reasoner/resource-types.ts';
import type { LeftOut } from '../../left-out.ts';
import { networkDomain, networkPort } from '../../network.ts';
import { idOf, type Vertex } from './model.ts';
import { fastestOf, openEnd, serversPortId } from './network.ts';

const MB_PER_GB = 1000;
/** The files do not say which VLANs a site uses inside. */
const SITE_TAGS = tagRange(2, 4094);

/**
 * One site's servers and storage. Every network card is patched to the site's switch, but only the site's file says
 * where. So the patches to a switch count as one wire, which is as fast as the fastest card.
 */
export function siteDomain(
  machines: readonly [Vertex, ...Vertex[]],
  switches: readonly Vertex[],
  leftOut: LeftOut,
): Domain {
  const name = machines[0].data.Site ?? machines[0].name;
  const id = idOf(name);
  const readable = <T>(vertices: readonly Vertex[], read: (vertex: Vertex) => T): T[] =>
    vertices.flatMap((vertex) => leftOut.tolerate(id, vertex.name, () => read(vertex)) ?? []);
  const servers = machines.filter(({ data }) => data.Type === 'Server');
  const hosts = readable(servers, (server) => hostOf(server, readable(server.neighbours('Component'), componentOf)));
  const disks = readable(
    machines.filter(({ data }) => data.Type === 'NAS'),
    ({ capacities }) => capacities.disk ?? 0,
  );
  const pools: Pool[] = [];
  if (hosts.length > 0)
    pools.push({ id: `${id}/vms`, kind: 'vm', types: [iri(RESOURCE_TYPES.vm)], capacity: {}, hosts });
  if (disks.length > 0)
    pools.push({
      id: `${id}/volumes`,
      kind: 'volume',
      types: [iri(RESOURCE_TYPES.volume)],
      capacity: { disk: sum(disks) },
    });

  const cards = servers.flatMap((server) => server.neighbours('Component')).flatMap(({ ports }) => ports);
  const ports = switches.flatMap((far) => {
    const own = new Set(far.ports.map(({ key }) => key));
    const patched = cards.filter(({ peers }) => peers.some(({ key }) => own.has(key)));
    if (patched.length === 0) return [];
    return networkPort({
      id: `${id}/to-${encodeURIComponent(far.name)}`,
      aliases: [openEnd(far)],
      linkTo: [serversPortId(far)],
      bandwidth: fastestOf(readable(patched, ({ bandwidth }) => bandwidth)),
      tags: SITE_TAGS,
    });
  });
  const [location] = readable(machines, (machine) => machine.location);
  return networkDomain({
    id,
    name,
    aliases: [],
    translates: false,
    ports,
    location,
    pools,
    localTags: SITE_TAGS,
  });
}

function hostOf({ name, nodeId, data, capacities }: Vertex, components: readonly Component[]): Host {
  const { core: cores, ram, disk } = capacities;
  return {
    id: idOf(name),
    aliases: [...new Set([nodeId, name.split('.')[0] as string])],
    capacity: compact({ cores, memory: ram && ram * MB_PER_GB, disk }),
    hardwareTypes: data.Model === undefined ? undefined : [data.Model],
    components: unlessEmpty(addedUp(components)),
  };
}

function componentOf({ data, capacities }: Vertex): Component {
  return { kind: data.Type ?? 'Component', model: data.Model, count: capacities.unit ?? 1 };
}
