import { z } from 'zod';
import type { Domain, Port } from '../../model/domain.ts';
import { unquoted } from '../../model/scalars.ts';
import { ALL_TAGS, intersectTags, type TagSet, tagsOfRanges } from '../../model/tags.ts';
import { BITS_PER_MEGABIT } from '../../model/units.ts';
import { readJsonAs } from '../../ontology/checked-json.ts';
import type { Description } from '../../ontology/description.ts';
import type { Text } from '../../ontology/text.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { asIri, networkDomain, networkPort, smallest } from '../network.ts';

const urn = z.string().trim().min(1);
const megabits = z.preprocess(unquoted, z.number().min(0)).nullish();
const tag = z.preprocess(unquoted, z.int());
const degrees = z.union([z.string(), z.number()]).nullish();
const vlans = z
  .array(
    z.object({ floor: tag, ceiling: tag }).refine(({ floor, ceiling }) => floor <= ceiling, 'floor is above ceiling'),
  )
  .nullish();
const metric = z.preprocess(unquoted, z.number().min(0).transform(Math.ceil)).nullish();
const end = z.object({ port: urn });

const portSchema = z.object({
  urn,
  capabilities: z.array(z.string()).nullish(),
  reservableBw: megabits,
  reservableIngressBw: megabits,
  reservableEgressBw: megabits,
  reservableVlans: vlans,
});
const deviceSchema = z.object({
  urn,
  latitude: degrees,
  longitude: degrees,
  reservableVlans: vlans,
  ports: z.array(portSchema),
});
const topologySchema = z.object({
  devices: z.array(deviceSchema).min(1),
  adjcies: z.array(z.object({ a: end, z: end, metrics: z.record(z.string(), metric).nullish() })),
});

const idOf = (name: string): string => `urn:oscars:topology#${asIri(name).replaceAll('#', '%23')}`;

/** Reads the topology that OSCARS exports. Each device is a domain, and each adjacency a wire. */
export function readOscars({ name, text }: Pick<Text, 'name' | 'text'>): Description {
  const { value: data, faultAt } = readJsonAs(topologySchema, { name, content: text });
  const seen = new Set<string>();
  for (const [number, device] of data.devices.entries()) {
    for (const [index, { urn }] of [device, ...device.ports].entries()) {
      if (seen.has(urn))
        throw faultAt(['devices', number, ...(index > 0 ? ['ports', index - 1] : [])], `${urn} is listed twice`);
      seen.add(urn);
    }
  }
  const peers = new Map<string, Set<string>>();
  const metrics = new Map<string, number>();
  for (const { a, z, metrics: byLayer } of data.adjcies) {
    // Circuits ride on MPLS where there is any. A metric of 0 is the cheapest, which here is 1.
    const stated = byLayer?.MPLS ?? byLayer?.ETHERNET ?? Object.values(byLayer ?? {}).find((value) => value !== null);
    if (typeof stated === 'number')
      for (const { port } of [a, z]) metrics.set(port, Math.max(stated, metrics.get(port) ?? 1));
    peers.set(a.port, (peers.get(a.port) ?? new Set<string>()).add(idOf(z.port)));
    peers.set(z.port, (peers.get(z.port) ?? new Set<string>()).add(idOf(a.port)));
  }
  return { name, graph: advertisementGraph(data.devices.map((device) => domainOf(device, peers, metrics))) };
}

function tagsOf(ranges: z.infer<typeof vlans>): TagSet | undefined {
  if (!ranges?.length) return undefined;
  return intersectTags(tagsOfRanges(ranges.map(({ floor, ceiling }) => [floor, ceiling])), ALL_TAGS);
}

function domainOf(
  device: z.infer<typeof deviceSchema>,
  peers: ReadonlyMap<string, ReadonlySet<string>>,
  metrics: ReadonlyMap<string, number>,
): Domain {
  // A switch has one VLAN table. A router has none: it maps each port's tags onto pseudowires.
  const table = tagsOf(device.reservableVlans);
  const [latitude, longitude] = [Number(device.latitude), Number(device.longitude)];
  const portOf = (port: z.infer<typeof portSchema>): Port => {
    const megabits = smallest([port.reservableBw, port.reservableIngressBw, port.reservableEgressBw]);
    // Between routers a circuit is an MPLS tunnel, which needs no VLAN.
    const tags = tagsOf(port.reservableVlans) ?? table ?? (peers.has(port.urn) ? ALL_TAGS : []);
    return networkPort({
      id: idOf(port.urn),
      aliases: [port.urn],
      linkTo: [...(peers.get(port.urn) ?? [])],
      bandwidth: megabits === undefined ? undefined : Math.round(megabits * BITS_PER_MEGABIT),
      metric: metrics.get(port.urn),
      ...(port.capabilities?.includes('UNTAGGED')
        ? { untagged: true, tags: table }
        : { tags: intersectTags(tags, table ?? ALL_TAGS) }),
    });
  };
  return networkDomain({
    id: idOf(device.urn),
    name: device.urn,
    aliases: [],
    translates: table === undefined,
    multipoint: table === undefined,
    ports: device.ports.map(portOf),
    // OSCARS writes 0, 0 for an unknown place.
    ...(Number.isFinite(latitude + longitude) &&
      (latitude !== 0 || longitude !== 0) && { location: { latitude, longitude } }),
  });
}
