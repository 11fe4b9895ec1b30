import { addTo } from '../../model/collections.ts';
import type { Domain, Port } from '../../model/domain.ts';
import { readBoolean } from '../../model/scalars.ts';
import type { Description } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childOf, childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { networkDomain } from '../network.ts';
import { idOf, readPorts, related, URN_PREFIX } from './ports.ts';

/** Reads an NML topology, as NSI agents publish them. */
export function readNml(root: XmlElement, name: string): Description {
  if (root.local !== 'Topology')
    throw new UnreadableError(name, `NML must start with a Topology, not ${root.local}`, root.line);
  const domains = topologiesIn(root).flatMap((topology) => domainsOf(topology, name));
  if (domains.length === 0) throw new UnreadableError(name, 'the NML topology has no BidirectionalPort', root.line);
  const seen = new Set<string>();
  for (const { id } of domains.flatMap((domain) => [domain, ...domain.ports])) {
    if (seen.has(id)) throw new UnreadableError(name, `${id} is described twice`);
    seen.add(id);
  }
  return { name, graph: advertisementGraph(domains) };
}

function topologiesIn(topology: XmlElement): XmlElement[] {
  return [topology, ...childrenOf(topology, 'Topology').flatMap(topologiesIn)];
}

/** Only ports of one switching service can be joined, so each service is a domain. Most topologies have one. */
function domainsOf(topology: XmlElement, file: string): Domain[] {
  const services = [topology, ...childrenOf(topology, 'Node')]
    .flatMap((holder) => related(holder, 'hasService'))
    .filter(({ local }) => local === 'SwitchingService');
  const serviceOf = new Map<string, XmlElement>();
  const membersOf = (service: XmlElement): XmlElement[] => [
    ...related(service, 'hasInboundPort'),
    ...related(service, 'hasOutboundPort'),
  ];
  for (const service of services.toReversed())
    for (const half of membersOf(service)) serviceOf.set(idOf(half, file), service);
  // A service that lists no ports has all the others.
  const fallback = services.find((service) => membersOf(service).length === 0);

  const groups = new Map<XmlElement | undefined, Port[]>();
  for (const port of readPorts(topology, file)) {
    const service = [port.id, ...port.aliases].map((id) => serviceOf.get(id)).find(Boolean) ?? fallback;
    addTo(groups, service, port);
  }
  return [...groups].map(([service, ports]) => {
    const named = service && groups.size > 1 ? service : topology;
    const id = idOf(named, file);
    const name = id.replace(URN_PREFIX, '').replace(/:(topology)?$/, '');
    const stated = textOf(childOf(named, 'name')).trim();
    const [latitude = Number.NaN, longitude = Number.NaN] = ['lat', 'long'].map((axis) =>
      Number.parseFloat(textOf(childOf(childOf(topology, 'Location'), axis))),
    );
    return networkDomain({
      id,
      name,
      aliases: stated === '' || stated === name ? [] : [stated],
      translates: readBoolean(service?.attributes.labelSwapping) ?? false,
      ports,
      ...(Number.isFinite(latitude + longitude) && { location: { latitude, longitude } }),
    });
  });
}
