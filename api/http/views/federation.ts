import { z } from 'zod';
import { type Booked, busiestWay } from '../../../embedder/load.ts';
import { type Domain, POOL_MEASURES, type Pool, type Port } from '../../../model/domain.ts';
import { formatTags } from '../../../model/tags.ts';
import { formatTime } from '../../../model/units.ts';
import type { Federation } from '../../../service/federation.ts';

const names = z.array(z.string()).readonly();
const tags = z.string().describe('VLAN tags, such as 100-199,300.');
const resources = z.partialRecord(z.enum(POOL_MEASURES), z.number()).describe('Memory is in MB and disk in GB.');

const poolSchema = z.object({
  id: z.string(),
  kind: z.enum(['vm', 'bare-metal', 'volume']),
  capacity: resources,
  booked: resources,
});

const portSchema = z.object({
  id: z.string(),
  aliases: names,
  linkTo: names,
  bandwidth: z.number().optional().describe('In bit/s. Absent means no limit.'),
  tags: tags.optional().describe('Absent means any.'),
  booked: z.object({ bandwidth: z.number(), tags: tags.describe('Held on the port only if its domain translates.') }),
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
        metric: z.number().optional(),
        latency: z.number().optional().describe('In ms, one way.'),
      }),
    )
    .readonly(),
});

export function federationView(federation: Federation, booked: Booked, at: number): z.infer<typeof federationSchema> {
  const { domains, wires } = federation.substrate;
  const domainView = (domain: Domain): z.infer<typeof domainSchema> => {
    const { id, name, translates, producesLabels, acceptsLabels, multipoint, location, pools, ports } = domain;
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
      booked: { tags: formatTags(booked.tags(id)) },
      pools: pools.map((pool) => poolView(pool, booked)),
      ports: ports.map((port) => portView(port, booked)),
    };
  };
  return { at: formatTime(at), domains: domains.map(domainView), wires };
}

function poolView({ id, kind, capacity }: Pool, booked: Booked): z.infer<typeof poolSchema> {
  const limited = POOL_MEASURES.filter((measure) => capacity[measure] !== undefined);
  const held = Object.fromEntries(limited.map((measure) => [measure, booked.amount(measure, id)]));
  return { id, kind, capacity, booked: held };
}

function portView({ id, aliases, linkTo, bandwidth, tags }: Port, booked: Booked): z.infer<typeof portSchema> {
  const held = { bandwidth: busiestWay(booked, id), tags: formatTags(booked.tags(id)) };
  return { id, aliases, linkTo, bandwidth, tags: tags && formatTags(tags), booked: held };
}
