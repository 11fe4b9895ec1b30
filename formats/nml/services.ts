import { addTo, reachable } from '../../model/collections.ts';
import { readBoolean } from '../../model/scalars.ts';
import type { XmlElement } from '../../ontology/xml.ts';
import { holdersIn, labelTypeOf, type NmlPort, namedIn, related } from './ports.ts';

/** A set of ports, any two of which can be joined. */
export interface Service {
  readonly xml: XmlElement;
  readonly swaps: boolean;
  readonly ports: ReadonlySet<NmlPort>;
}

/** A topology's switching services, or undefined if it states none. One that another makes needless is dropped. */
export function readServices(topology: XmlElement, ports: readonly NmlPort[]): Service[] | undefined {
  const stated = holdersIn(topology)
    .flatMap((holder) => related(holder, 'hasService'))
    .filter(({ local }) => local === 'SwitchingService');
  if (stated.length === 0) return undefined;
  const byName = new Map(ports.flatMap((port) => port.names.map((name) => [name, port] as const)));
  let kept: Service[] = [];
  for (const xml of stated) {
    const swaps = readBoolean(xml.attributes.labelSwapping) ?? false;
    const service = { xml, swaps, ports: new Set(covered(xml, ports, byName)) };
    if (service.ports.size === 0 || kept.some((other) => includes(other, service))) continue;
    kept = [...kept.filter((other) => !includes(service, other)), service];
  }
  return kept;
}

const includes = (large: Service, small: Service): boolean =>
  (large.swaps || !small.swaps) && [...small.ports].every((port) => large.ports.has(port));

/** A service has the ports that it lists. If it lists none, it has all those of its label type and encoding. */
function covered(service: XmlElement, ports: readonly NmlPort[], byName: ReadonlyMap<string, NmlPort>): NmlPort[] {
  const type = labelTypeOf(service);
  if (type !== undefined && type !== 'vlan') return [];
  const listed = ['hasInboundPort', 'hasOutboundPort'].flatMap((relation) => related(service, relation));
  if (listed.length > 0) return listed.flatMap((half) => byName.get(namedIn(half)) ?? []);
  const encoding = service.attributes.encoding?.trim();
  return ports.filter(
    ({ port, encoding: own = encoding }) => (type === undefined || !port.untagged) && (!encoding || own === encoding),
  );
}

/** Services that share a port are one switch. */
export function bySwitch(services: readonly Service[]): Service[][] {
  const ofPort = new Map<NmlPort, Service[]>();
  for (const service of services) for (const port of service.ports) addTo(ofPort, port, service);
  const seen = new Set<Service>();
  return services.flatMap((first) => {
    if (seen.has(first)) return [];
    const joined = [...reachable([first], ({ ports }) => [...ports].flatMap((port) => ofPort.get(port) ?? []))];
    for (const service of joined) seen.add(service);
    return [joined];
  });
}
