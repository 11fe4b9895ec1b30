// Small networks of routers in the short form, circuits across them, and a service to book them on.
import { onTestFinished } from 'vitest';
import { isDenial, LOCAL_OPERATOR, Service } from '../../../api/index.ts';
import { elementsOfPath } from '../../../model/paths.ts';
import { folderOf } from '../../support/folders.js';

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
export const routerId = (name) => `https://net.example/${name}#${name}`;
export const portId = (name, towards) => `https://net.example/${name}#to-${towards}`;
export const edgeId = (name) => portId(name, 'customer');

/** `wires` are `[a, b, facts of both ports]`. `routers` adds facts by name. Every router has a customer's port. */
export function networkOf(wires, routers = {}) {
  const port = (id, facts) => ({ id, bandwidth: 10e9, tags: '100-199', bindsWire: true, ...facts });
  const names = [...new Set(wires.flatMap((wire) => wire.slice(0, 2)))];
  const files = names.map((name) => {
    const own = wires.filter(([a, b]) => a === name || b === name);
    const ports = own.map(([a, b, facts]) => {
      const peer = a === name ? b : a;
      return port(portId(name, peer), { linkTo: portId(peer, name), ...facts });
    });
    const domain = { id: routerId(name), type: 'Domain', translates: true, ...routers[name] };
    const document = {
      '@context': 'urn:selvedge:context',
      ...domain,
      ports: [...ports, port(edgeId(name), { bandwidth: 100e9 })],
    };
    return [`${name}.json`, JSON.stringify(document)];
  });
  return folderOf(Object.fromEntries(files));
}

/** Two ways from a to z, of which the one through `near` is shorter, and a spur with no way round. */
export const RING = [
  ['a', 'near'],
  ['near', 'z'],
  ['a', 'far1'],
  ['far1', 'far2'],
  ['far2', 'z'],
  ['z', 'spur'],
];

export function linkOf(from, to, { id = '#circuit', tags = [], ...facts } = {}) {
  return {
    id,
    bandwidth: 1e9,
    connects: [from, to].map((name, end) => ({ port: edgeId(name), tags: tags[end] })),
    ...facts,
  };
}

export function requestOf(links, { start, end, ...facts } = {}) {
  const term = { start: start && new Date(start).toJSON(), end: end && new Date(end).toJSON() };
  return {
    name: 'request',
    content: JSON.stringify({ '@context': 'urn:selvedge:context', id: '#slice', links, ...term, ...facts }),
  };
}

export async function serviceOn(ads, options) {
  const service = await Service.open({ ads: ads && [ads], workers: false, ...options });
  onTestFinished(() => service.close());
  const tryToBook = (request, caller = LOCAL_OPERATOR) => service.slices.book(caller, request);
  return {
    service,
    tryToBook,
    async book(...call) {
      const slice = await tryToBook(...call);
      if (isDenial(slice)) throw new Error(slice.reasons[0].message);
      return slice;
    },
    current: ({ id }) => service.slices.get(LOCAL_OPERATOR, id),
  };
}

export const passes = ({ plan }, name) => plan.links[0].paths.flatMap(elementsOfPath).includes(routerId(name));
export const endTagsOf = ({ plan }) => plan.links[0].paths.flatMap((path) => [path[0].in.tag, path.at(-1).out.tag]);

/** A connected network with scarce bandwidth and tags, in which only some routers translate. */
export function randomNetwork(chance) {
  const pick = (values) => values[Math.floor(chance() * values.length)];
  const names = Array.from({ length: 7 }, (_, index) => `r${index}`);
  const pairs = names.slice(1).map((name, index) => [pick(names.slice(0, index + 1)), name]);
  for (let more = 0; more < 7; more++) pairs.push([pick(names), pick(names)].sort());
  const distinct = new Map(pairs.filter(([a, b]) => a !== b).map((pair) => [`${pair}`, pair]));
  const wires = [...distinct.values()].map((pair) => [
    ...pair,
    { bandwidth: pick([2e9, 3.5e9, 5e9]), tags: pick(['100-107', '104-111', '100-111']) },
  ]);
  const routers = Object.fromEntries(names.map((name) => [name, { translates: chance() < 0.6 }]));
  const ends = () => {
    const from = pick(names);
    return [from, pick(names.filter((name) => name !== from))];
  };
  return { ads: networkOf(wires, routers), names, wires, ends, pick };
}
