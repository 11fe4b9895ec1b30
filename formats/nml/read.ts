import type { Domain, Port } from '../../model/domain.ts';
import { NO_SERVICE } from '../../model/services.ts';
import type { Description } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childOf, childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';
import { LeftOut } from '../left-out.ts';
import { networkDomain } from '../network.ts';
import { idOf, type NmlPort, namedIn, readPorts, URN_PREFIX } from './ports.ts';
import { bySwitch, readServices, type Service } from './services.ts';
import { unwrap } from './wrappers.ts';

/** Reads NML topologies, bare or in the wrappers in which NSI agents publish them. */
export function readNml(root: XmlElement, name: string): Description {
  const leftOut = new LeftOut(name);
  const topologies = newest(unwrap(root, leftOut)).flatMap(withNested);
  if (topologies.length === 0) {
    const hint = root.local === 'nsa' ? ' A discovery document only names the address of one.' : '';
    throw new UnreadableError(name, `this <${root.local}> holds no NML Topology that can be read.${hint}`, root.line);
  }
  const taken = new Set<string>();
  return leftOut.advertise(topologies.flatMap((topology) => domainsOf(topology, taken, leftOut)));
}

/** A list of notifications may hold several versions of one topology. */
function newest(topologies: readonly XmlElement[]): XmlElement[] {
  const versionOf = ({ attributes }: XmlElement): number => Date.parse(attributes.version ?? '') || 0;
  const oldestFirst = topologies.toSorted((a, b) => versionOf(a) - versionOf(b));
  return [...new Map(oldestFirst.map((topology) => [namedIn(topology), topology])).values()];
}

function withNested(topology: XmlElement): XmlElement[] {
  return [topology, ...childrenOf(topology, 'Topology').flatMap(withNested)];
}

/** Each switch of a topology is a domain. Most topologies have one. `taken` has the ids that the file has used. */
function domainsOf(topology: XmlElement, taken: Set<string>, leftOut: LeftOut): Domain[] {
  const ports = readPorts(topology, taken, leftOut);
  if (ports.length === 0 && childOf(topology, 'Topology')) return [];
  const id = idOf(topology, leftOut.file);
  if (ports.length === 0) leftOut.note(id, `Everything in ${id}`, 'it has no usable BidirectionalPort', topology.line);
  const services = readServices(topology, ports);
  const covered = new Set(services?.flatMap((service) => [...service.ports]) ?? ports);
  const switches = services?.length ? bySwitch(services) : [[]];
  return switches.map((group, index) => {
    const named = switches.length > 1 ? (group[0] as Service).xml : topology;
    const domainId = idOf(named, leftOut.file);
    if (taken.has(domainId)) throw new UnreadableError(leftOut.file, `${domainId} is described twice`, named.line);
    taken.add(domainId);
    const own = services ? [...new Set(group.flatMap((service) => [...service.ports]))] : ports;
    // A port that no service covers is still there, so that a request for it is told why it fails.
    const uncovered = index === 0 ? ports.filter((port) => !covered.has(port)) : [];
    return networkDomain({
      id: domainId,
      ...namesOf(domainId, named),
      translates: translates(group, domainId, leftOut),
      ports: [
        ...own.map((port) => inServices(port, group, domainId)),
        ...uncovered.map(({ port }) => ({ ...port, services: [NO_SERVICE] })),
      ],
      ...locationOf(topology),
    });
  });
}

function inServices(member: NmlPort, group: readonly Service[], domain: string): Port {
  if (group.length <= 1) return member.port;
  const services = group.flatMap(({ ports }, index) => (ports.has(member) ? `${domain}/switching/${index}` : []));
  return { ...member.port, services };
}

/** A switch either translates or does not. Where its services differ, no plan may count on it. */
function translates(group: readonly Service[], domain: string, leftOut: LeftOut): boolean {
  const swapping = group.filter(({ swaps }) => swaps);
  if (swapping.length === group.length) return group.length > 0;
  for (const { xml } of swapping) {
    const problem = 'it shares a port with a service that does not swap labels';
    leftOut.note(domain, `The label swapping of ${namedIn(xml)}`, problem, xml.line);
  }
  return false;
}

function namesOf(id: string, named: XmlElement): Pick<Domain, 'name' | 'aliases'> {
  const name = id.replace(URN_PREFIX, '').replace(/:(topology)?$/, '');
  const stated = textOf(childOf(named, 'name')).trim();
  return { name, aliases: stated === '' || stated === name ? [] : [stated] };
}

function locationOf(topology: XmlElement): Pick<Domain, 'location'> {
  const [latitude = Number.NaN, longitude = Number.NaN] = ['lat', 'long'].map((axis) =>
    Number.parseFloat(textOf(childOf(childOf(topology, 'Location'), axis))),
  );
  return Number.isFinite(latitude + longitude) ? { location: { latitude, longitude } } : {};
}
