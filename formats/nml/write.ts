import type { IndexedPort, Substrate } from '../../embedder/substrate.ts';
import { addTo } from '../../model/collections.ts';
import type { Domain } from '../../model/domain.ts';
import { servicesOf } from '../../model/services.ts';
import { formatTags, intersectTags } from '../../model/tags.ts';
import { formatSeconds } from '../../model/units.ts';
import { type XmlElement, xmlElement } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import { NmlNames } from './names.ts';
import { ETHERNET, NML, SERVICE_DEFINITION, VLAN_SERVICE } from './namespaces.ts';
import { URN_PREFIX } from './ports.ts';

type Direction = 'in' | 'out';
type Child = XmlElement | undefined;

const PREFIXES = { nml: NML, ethernet: ETHERNET, service: SERVICE_DEFINITION };
const VLAN = `${ETHERNET}#vlan`;
const RELATIONS = { in: 'hasInboundPort', out: 'hasOutboundPort' } as const;
const DIRECTIONS = ['in', 'out'] as const;

const text = (uri: string, name: string, value: string | number): XmlElement => xmlElement(uri, name, {}, [`${value}`]);

const relation = (type: string, members: readonly XmlElement[]): Child =>
  members.length > 0 ? xmlElement(NML, 'Relation', { type: NML + type }, members) : undefined;

/**
 * A federation's ports and wires as NML. Each network is a topology, and each switch a switching service. Several
 * networks are nested in one topology. NML has no words for pools, metrics or latency.
 */
export function writeNml(substrate: Substrate, own: string, version?: number): string {
  const names = new NmlNames(substrate, own);
  const stamp = { version: version === undefined ? undefined : formatSeconds(version) };
  const topologies = Array.from(names.networks, ([id, domains]) =>
    xmlElement(NML, 'Topology', { id, ...stamp }, contentOf(names, id, domains)),
  );
  const [only, second] = topologies;
  const root = only && !second ? only : xmlElement(NML, 'Topology', { id: `${names.own}:all`, ...stamp }, topologies);
  return writeXml(root, { prefixes: PREFIXES });
}

function contentOf(names: NmlNames, id: string, domains: readonly Domain[]): Child[] {
  const { substrate } = names;
  const ports = domains.flatMap((domain) => substrate.portsAt(substrate.domainIndexOf(domain.id) as number));
  const location = domains.length === 1 ? domains[0]?.location : undefined;
  const definition = `${id}:ServiceDefinition:EVTS.A-GOLE`;
  const halfOf = (port: IndexedPort, direction: Direction): XmlElement =>
    xmlElement(NML, 'PortGroup', { id: halfId(names, port, direction) });
  return [
    text(NML, 'name', (domains.length === 1 && domains[0]?.name) || id.replace(URN_PREFIX, '')),
    location &&
      xmlElement(NML, 'Location', {}, [text(NML, 'long', location.longitude), text(NML, 'lat', location.latitude)]),
    ...ports.map((port) =>
      xmlElement(NML, 'BidirectionalPort', { id: names.idOf(port.id) }, [halfOf(port, 'in'), halfOf(port, 'out')]),
    ),
    xmlElement(SERVICE_DEFINITION, 'serviceDefinition', { id: definition }, [
      text('', 'name', 'Ethernet VLAN transfer service'),
      text('', 'serviceType', VLAN_SERVICE),
    ]),
    ...DIRECTIONS.map((direction) =>
      relation(
        RELATIONS[direction],
        ports.map((port) => describeHalf(names, port, direction)),
      ),
    ),
    relation(
      'hasService',
      Array.from(servicesIn(names, id, ports), ([service, members]) => {
        const labelSwapping = substrate.switch(members[0]?.switch).translates;
        return xmlElement(
          NML,
          'SwitchingService',
          { id: service, encoding: ETHERNET, labelSwapping, labelType: VLAN },
          [
            ...DIRECTIONS.map((direction) =>
              relation(
                RELATIONS[direction],
                members.map((port) => halfOf(port, direction)),
              ),
            ),
            xmlElement(SERVICE_DEFINITION, 'serviceDefinition', { id: definition }),
          ],
        );
      }),
    ),
  ];
}

/** The ports that can be joined, by the id of their service. That is the id of its switch, if the switch has no other. */
function servicesIn(names: NmlNames, network: string, ports: readonly IndexedPort[]): Map<string, IndexedPort[]> {
  const services = new Map<string, IndexedPort[]>();
  const numbers = new Map<string, number>();
  for (const port of ports) {
    const own = names.idOf(names.substrate.switch(port.switch).id);
    for (const service of servicesOf(port.advertised)) {
      if (!numbers.has(service)) numbers.set(service, numbers.size);
      addTo(services, service === '' && own !== network ? own : `${own}:service:${numbers.get(service)}`, port);
    }
  }
  return services;
}

function describeHalf(names: NmlNames, port: IndexedPort, direction: Direction): XmlElement {
  const { substrate } = names;
  const { linkTo, peerNames = [], untagged } = port.advertised;
  const opposite = direction === 'in' ? 'out' : 'in';
  const wired = substrate.wiring.peersOf(port).map((peer) => halfId(names, peer, opposite));
  const foreign = linkTo.filter((id) => URN_PREFIX.test(id) && !substrate.wiring.named(id));
  const peers = [...wired, ...foreign.map((id) => statedHalf(peerNames, id, opposite))];
  // A translator's inner pool does not limit the tags on its wires.
  const tags = wired.length > 0 ? port.tags : intersectTags(port.tags, port.inner);
  const limits = Number.isFinite(port.bandwidth) ? ['maximumReservableCapacity', 'capacity'] : [];
  return xmlElement(NML, 'PortGroup', { id: halfId(names, port, direction), encoding: ETHERNET }, [
    untagged ? undefined : xmlElement(NML, 'LabelGroup', { labeltype: VLAN }, [formatTags(tags)]),
    relation(
      'isAlias',
      peers.map((id) => xmlElement(NML, 'PortGroup', { id })),
    ),
    ...limits.map((name) => text(ETHERNET, name, Math.floor(port.bandwidth))),
  ]);
}

const halfId = (names: NmlNames, { id, advertised }: IndexedPort, direction: Direction): string =>
  statedHalf(advertised.aliases, names.idOf(id), direction);

/** Networks name a port's halves with `:in` or with `-in`, and a peer finds a half only by its exact id. */
function statedHalf(known: readonly string[], id: string, direction: Direction): string {
  return known.includes(`${id}-${direction}`) ? `${id}-${direction}` : `${id}:${direction}`;
}
