import { z } from 'zod';
import type { Booked } from '../embedder/load.ts';
import { Substrate } from '../embedder/substrate.ts';
import { sum } from '../model/collections.ts';
import type { Component, Domain, Pool, Port } from '../model/domain.ts';
import { componentMeasure, serves } from '../model/hardware.ts';
import type { Request } from '../model/request.ts';
import { unquoted } from '../model/scalars.ts';
import { ALL_TAGS, NO_TAGS } from '../model/tags.ts';
import { readJsonAs } from '../ontology/checked-json.ts';
import type { Path } from '../ontology/json.ts';
import type { Text } from '../ontology/text.ts';

const id = z.union([z.number(), z.string()]);
const amount = z.preprocess(unquoted, z.number().nonnegative());
const size = { id, cpu: amount, gpu: z.preprocess(unquoted, z.number().int().nonnegative()).optional() };
const links = z.array(z.strictObject({ a: id, b: id, bandwidth: amount, latency: amount.optional() }));
const network = z.strictObject({ nodes: z.array(z.strictObject(size)), links });
const request = z.strictObject({
  id,
  arrival: z.preprocess(unquoted, z.number()),
  lifetime: amount,
  nodes: z.array(z.strictObject({ ...size, cpu: amount.optional(), port: z.string().optional() })),
  links,
});
const workload = z.strictObject({
  name: z.string().optional(),
  substrate: network.optional(),
  requests: z.array(request),
});

export type Id = z.infer<typeof id>;
export type Network = z.infer<typeof network>;
export type TimedRequest = z.infer<typeof request>;
export type EmbeddingWorkload = z.infer<typeof workload>;

/** A substrate, and the names by which a workload's answers call its domains. */
export interface TestBed {
  readonly substrate: Substrate;
  hostOf(domain: string): Id;
  domainOf(host: Id): string | undefined;
}

/** Reads hosts, wires and timed requests, as the Virne benchmark has them. */
export function readEmbeddingWorkload(
  { name, text }: Pick<Text, 'name' | 'text'>,
  federation: Substrate | undefined,
): EmbeddingWorkload {
  const { value, faultAt } = readJsonAs(workload, { name, content: text });
  const check = ({ nodes, links }: Pick<TimedRequest, 'nodes' | 'links'>, ...place: Path): void => {
    const ids = new Set(nodes.map((node) => `${node.id}`));
    if (ids.size < nodes.length) throw faultAt([...place, 'nodes'], 'two nodes have the same id');
    for (const [index, { a, b }] of links.entries()) {
      if (!ids.has(`${a}`) || !ids.has(`${b}`) || `${a}` === `${b}`)
        throw faultAt([...place, 'links', index], `${a} and ${b} are not two of its nodes`);
    }
  };
  if (federation && value.substrate)
    throw faultAt(['substrate'], 'a workload that has its own takes no advertisements');
  if (!federation && !value.substrate) throw faultAt(['substrate'], 'it is missing, and no advertisements are given');
  if (value.substrate) check(value.substrate, 'substrate');
  for (const [index, request] of value.requests.entries()) {
    check(request, 'requests', index);
    for (const [position, { cpu, gpu, port }] of request.nodes.entries()) {
      const place = ['requests', index, 'nodes', position];
      if (port === undefined ? cpu === undefined : (cpu ?? gpu) !== undefined)
        throw faultAt(place, 'a node has either a cpu or a port');
      if (port !== undefined && !federation?.findPort(port))
        throw faultAt(place, federation ? `no advertisement has the port ${port}` : 'only advertisements have ports');
    }
    if (request.arrival < (value.requests[index - 1]?.arrival ?? request.arrival))
      throw faultAt(['requests', index], 'it arrives before the one above it');
  }
  return value;
}

const hostId = (host: Id): string => `urn:host:${host}`;

const GPU = 'gpu';
const gpus = (count: number | undefined): { components?: Component[] } =>
  count ? { components: [{ kind: GPU, count }] } : {};

export function freeGpus(pool: Pool, booked: Booked): number {
  const free = [pool, ...(pool.hosts ?? [])].flatMap(({ id, components = [] }) =>
    components
      .filter((one) => serves(one, { kind: GPU, count: 1 }))
      .map((one) => one.count - booked.amount(componentMeasure(one), id)),
  );
  return sum(free);
}

export function testBedOf({ substrate: network }: EmbeddingWorkload, federation?: Substrate): TestBed {
  const substrate = federation ?? substrateOf(network as Network);
  const hosts = new Map(network?.nodes.map(({ id }) => [hostId(id), id]));
  return {
    substrate,
    hostOf: (domain) => hosts.get(domain) ?? domain,
    domainOf: (host) => substrate.domainOf(network ? hostId(host) : `${host}`)?.id,
  };
}

/** Each host is a domain that translates, so tags never bind. Domains keep the order of the hosts. */
function substrateOf({ nodes, links }: Network): Substrate {
  const ports = new Map<string, Port[]>(nodes.map((node) => [hostId(node.id), []]));
  for (const [wire, { a, b, bandwidth, latency }] of links.entries()) {
    for (const [near, far] of [
      [a, b],
      [b, a],
    ] as const) {
      const [id, peer] = [`${hostId(near)}#${wire}`, `${hostId(far)}#${wire}`];
      ports.get(hostId(near))?.push({
        id,
        aliases: [],
        linkTo: [peer],
        bandwidth,
        ...(latency !== undefined && { latency }),
        bindsWire: false,
        openflow: false,
        pools: [],
      });
    }
  }
  return new Substrate(
    nodes.map(
      ({ id, cpu, gpu }): Domain => ({
        id: hostId(id),
        name: `${id}`,
        aliases: [],
        translates: true,
        producesLabels: false,
        acceptsLabels: true,
        multipoint: false,
        pools: [
          {
            id: `${hostId(id)}#cpu`,
            kind: 'vm',
            types: [],
            capacity: { cores: cpu },
            ...gpus(gpu),
            unit: { cores: cpu },
          },
        ],
        localTags: ALL_TAGS,
        sharedTags: NO_TAGS,
        ports: ports.get(hostId(id)) ?? [],
      }),
    ),
  );
}

export const nodeId = (node: Id): string => `urn:request#node${node}`;

/** Nodes and links keep their order, and each machine gets a host of its own. */
export function requestOf({ nodes, links }: TimedRequest): Request {
  const machines = nodes.filter(({ port }) => port === undefined);
  const ports = new Map(nodes.flatMap(({ id, port }) => (port === undefined ? [] : [[`${id}`, port]])));
  // A stitch port serves one link, so each link at such a node has its own.
  const endId = (node: Id, link: number): string => (ports.has(`${node}`) ? `${nodeId(node)}/${link}` : nodeId(node));
  const stitchesOf = (ends: readonly Id[], link: number) =>
    ends
      .filter((node) => ports.has(`${node}`))
      .map((node) => ({ id: endId(node, link), port: ports.get(`${node}`) as string }));
  return {
    id: 'urn:request#',
    nodes: machines.map(({ id, cpu, gpu }) => ({
      id: nodeId(id),
      kind: 'vm',
      size: { cores: cpu },
      ...gpus(gpu),
      dependsOn: [],
    })),
    stitchPorts: ports.size === 0 ? [] : links.flatMap(({ a, b }, link) => stitchesOf([a, b], link)),
    links: links.map(({ a, b, bandwidth, latency }, link) => ({
      id: `urn:request#link${link}`,
      ends: [a, b].map((node) => ({ interface: `${nodeId(node)}-${link}`, element: endId(node, link) })),
      bandwidth,
      constraints: latency === undefined ? {} : { maxLatency: latency },
    })),
    affinities: [{ id: 'urn:request#apart', kind: 'apart', nodes: machines.map(({ id }) => nodeId(id)) }],
    term: {},
    openflow: false,
  };
}
