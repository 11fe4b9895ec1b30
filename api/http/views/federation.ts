import { z } from 'zod';
import { type Booked, busiestWay } from '../../../embedder/load.ts';
import type { IndexedPort, Substrate } from '../../../embedder/substrate.ts';
import { allowedTags } from '../../../model/allowed-tags.ts';
import { compact } from '../../../model/collections.ts';
import type { Domain, Host, Pool, PoolMeasure, Resources } from '../../../model/domain.ts';
import { componentMeasure } from '../../../model/hardware.ts';
import { countTags, formatTags, subtractTags, uniteTags } from '../../../model/tags.ts';
import { formatTime } from '../../../model/units.ts';
import type { Federation } from '../../../service/federation.ts';

const names = z.array(z.string()).readonly();
const tags = z.string().describe('VLAN tags, such as 100-199,300.');
const resources = z.record(z.string(), z.number()).describe('By measure. Memory is in MB and disk in GB.');
const failed = z.literal(true).optional().describe('Present if it is marked failed.');
const figures = { metric: z.number().optional(), latency: z.number().optional().describe('In ms, one way.') };

const stockSchema = z.object({
  id: z.string(),
  capacity: resources,
  booked: resources,
  hardwareTypes: names.optional(),
  components: z
    .array(z.object({ kind: z.string(), model: z.string().optional(), count: z.number(), booked: z.number() }))
    .optional(),
});

const poolSchema = stockSchema.extend({
  kind: z.enum(['vm', 'bare-metal', 'volume']),
  hosts: z.array(stockSchema.extend({ failed })).optional(),
});

const portSchema = z.object({
  id: z.string(),
  name: z.string().describe('A short name by which a request can ask for it.'),
  aliases: names,
  device: z.string().optional().describe('Its switch, in a domain of several.'),
  linkTo: names,
  wiredTo: names.describe('The ports at the far ends of its wires.'),
  bandwidth: z.number().optional().describe('In bit/s. Absent means no limit.'),
  tags: tags.optional().describe('Absent means any.'),
  fixedTag: z.int().optional().describe('The one tag of a pre-built VLAN, such as that of storage.'),
  untagged: z.literal(true).optional(),
  ...figures,
  risks: names.optional(),
  booked: z.object({ bandwidth: z.number(), tags: tags.describe('Held on the port only if its switch translates.') }),
  free: z.object({ tags, circuits: z.int().describe('How many more it can carry, for want of tags.') }),
  circuits: z.int().describe('How many it can carry when nothing is booked.'),
  failed,
});

const domainSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: z
    .enum(['site', 'multipoint', 'exchange', 'transit'])
    .describe('The first that fits: it has pools, it joins many ends, it translates, or it only forwards.'),
  advertisements: names,
  translates: z.boolean(),
  producesLabels: z.boolean(),
  acceptsLabels: z.boolean(),
  multipoint: z.boolean(),
  location: z.object({ latitude: z.number(), longitude: z.number() }).optional(),
  localTags: tags,
  sharedTags: tags,
  booked: z.object({ tags }),
  pools: z.array(poolSchema),
  ports: z.array(portSchema),
  switches: z
    .array(z.object({ id: z.string(), translates: z.boolean(), pools: names, failed }))
    .readonly()
    .optional(),
  underlays: z
    .array(z.object({ ends: names, devices: names }))
    .optional()
    .describe('The inner wires that lower layers carry, with the devices that they pass.'),
  failed,
});

export const federationSchema = z.object({
  at: z.iso.datetime().describe('The moment that `booked` is for.'),
  domains: z.array(domainSchema),
  wires: z
    .array(
      z.object({
        a: z.string(),
        b: z.string(),
        domains: names,
        bandwidth: z.number().optional(),
        ...figures,
      }),
    )
    .readonly(),
});

/** The state of the federation at one moment. */
interface Moment {
  readonly at: number;
  readonly booked: Booked;
  readonly failed: ReadonlySet<string>;
}

export function federationView(federation: Federation, moment: Moment): z.infer<typeof federationSchema> {
  const { substrate } = federation;
  const domainView = (domain: Domain, index: number): z.infer<typeof domainSchema> => {
    const { id, name, translates, producesLabels, acceptsLabels, multipoint, location, pools, switches } = domain;
    const held = (switches ?? [domain]).map((scope) => moment.booked.tags(scope.id));
    return {
      id,
      name,
      role: pools.length > 0 ? 'site' : multipoint ? 'multipoint' : translates ? 'exchange' : 'transit',
      advertisements: federation.knowledge.documentsOf(id),
      translates,
      producesLabels,
      acceptsLabels,
      multipoint,
      location,
      localTags: formatTags(domain.localTags),
      sharedTags: formatTags(domain.sharedTags),
      booked: { tags: formatTags(held.reduce((all, some) => uniteTags(all, some))) },
      pools: pools.map((pool) => poolView(pool, moment)),
      ports: substrate.portsAt(index).map((port) => portView(substrate, port, moment)),
      switches: switches?.map((each) => ({ ...each, failed: moment.failed.has(each.id) || undefined })),
      underlays: domain.underlays?.map(({ ends, through }) => ({ ends, devices: through.map(({ device }) => device) })),
      failed: moment.failed.has(id) || undefined,
    };
  };
  return { at: formatTime(moment.at), domains: substrate.domains.map(domainView), wires: substrate.wires };
}

function stockView(
  { id, capacity, hardwareTypes, components }: Pool | Host,
  booked: Booked,
): z.infer<typeof stockSchema> {
  const limits = compact<Resources>(capacity) as Record<string, number>;
  const held = Object.keys(limits).map((measure) => [measure, booked.amount(measure as PoolMeasure, id)]);
  return {
    id,
    capacity: limits,
    booked: Object.fromEntries(held),
    hardwareTypes,
    components: components?.map(({ kind, model, count }) => ({
      kind,
      model,
      count,
      booked: booked.amount(componentMeasure({ kind, model }), id),
    })),
  };
}

function poolView(pool: Pool, { booked, failed }: Moment): z.infer<typeof poolSchema> {
  const hosts = pool.hosts?.map((host) => ({ ...stockView(host, booked), failed: failed.has(host.id) || undefined }));
  return { ...stockView(pool, booked), kind: pool.kind, hosts };
}

function portView(substrate: Substrate, port: IndexedPort, { booked, failed }: Moment): z.infer<typeof portSchema> {
  const { id, aliases, device, linkTo, bandwidth, tags, fixedTag, untagged, metric, latency, risks } = port.advertised;
  const peers = substrate.wiring.peersOf(port);
  // A circuit on a port's only wire needs a tag that is free at both ends.
  const ends = peers.length === 1 ? [port, ...peers] : [port];
  const usable = allowedTags(ends);
  const free = ends.reduce((left, { scope }) => subtractTags(left, booked.tags(substrate.scopeId(scope))), usable);
  const room = ends.map((end) => Math.max(0, end.circuits - booked.amount('circuits', end.id)));
  return {
    ...{ id, name: substrate.directory.nameOf(port), aliases, device, linkTo, wiredTo: peers.map((peer) => peer.id) },
    ...{ bandwidth, tags: tags && formatTags(tags), fixedTag, untagged, metric, latency, risks },
    booked: { bandwidth: busiestWay(booked, id), tags: formatTags(booked.tags(id)) },
    free: { tags: formatTags(free), circuits: Math.min(countTags(free), ...room) },
    circuits: Math.max(0, Math.min(countTags(usable), ...ends.map(({ circuits }) => circuits))),
    failed: failed.has(id) || undefined,
  };
}
