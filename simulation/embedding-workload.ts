import { z } from 'zod';
import { Substrate } from '../embedder/substrate.ts';
import type { Domain, Port } from '../model/domain.ts';
import type { Request } from '../model/request.ts';
import { unquoted } from '../model/scalars.ts';
import { ALL_TAGS, NO_TAGS } from '../model/tags.ts';
import { readJsonAs } from '../ontology/checked-json.ts';
import type { Path } from '../ontology/json.ts';
import type { Text } from '../ontology/text.ts';

const id = z.union([z.number(), z.string()]);
const amount = z.preprocess(unquoted, z.number().nonnegative());
const network = z.object({
  nodes: z.array(z.object({ id, cpu: amount })),
  links: z.array(z.object({ a: id, b: id, bandwidth: amount })),
});
const workload = z.object({
  name: z.string().optional(),
  substrate: network,
  requests: z.array(network.extend({ id, arrival: z.preprocess(unquoted, z.number()), lifetime: amount })),
});

export type Id = z.infer<typeof id>;
export type Network = z.infer<typeof network>;
export type EmbeddingWorkload = z.infer<typeof workload>;

/** Reads hosts, wires and timed requests, as the Virne benchmark has them. */
export function readEmbeddingWorkload({ name, text }: Text): EmbeddingWorkload {
  const { value, faultAt } = readJsonAs(workload, { name, content: text });
  const check = ({ nodes, links }: Network, ...place: Path): void => {
    const ids = new Set(nodes.map((node) => `${node.id}`));
    if (ids.size < nodes.length) throw faultAt([...place, 'nodes'], 'two nodes have the same id');
    for (const [index, { a, b }] of links.entries()) {
      if (!ids.has(`${a}`) || !ids.has(`${b}`) || `${a}` === `${b}`)
        throw faultAt([...place, 'links', index], `${a} and ${b} are not two of its nodes`);
    }
  };
  check(value.substrate, 'substrate');
  for (const [index, request] of value.requests.entries()) {
    check(request, 'requests', index);
    if (request.arrival < (value.requests[index - 1]?.arrival ?? request.arrival))
      throw faultAt(['requests', index], 'it arrives before the one above it');
  }
  return value;
}

const hostId = (host: Id): string => `urn:host:${host}`;

/** Each host is a domain that translates, so tags never bind. Domains keep the order of the hosts. */
export function substrateOf({ nodes, links }: Network): Substrate {
  const ports = new Map<string, Port[]>(nodes.map((node) => [hostId(node.id), []]));
  for (const [wire, { a, b, bandwidth }] of links.entries()) {
    for (const [near, far] of [
      [a, b],
      [b, a],
    ] as const) {
      const [id, peer] = [`${hostId(near)}#${wire}`, `${hostId(far)}#${wire}`];
      ports
        .get(hostId(near))
        ?.push({ id, aliases: [], linkTo: [peer], bandwidth, bindsWire: false, openflow: false, pools: [] });
    }
  }
  return new Substrate(
    nodes.map(
      ({ id, cpu }): Domain => ({
        id: hostId(id),
        name: `${id}`,
        aliases: [],
        translates: true,
        producesLabels: false,
        acceptsLabels: true,
        multipoint: false,
        pools: [{ id: `${hostId(id)}#cpu`, kind: 'vm', types: [], capacity: { cores: cpu }, unit: { cores: cpu } }],
        localTags: ALL_TAGS,
        sharedTags: NO_TAGS,
        ports: ports.get(hostId(id)) ?? [],
      }),
    ),
  );
}

/** Nodes and links keep their order, and each node gets a host of its own. */
export function requestOf({ nodes, links }: Network): Request {
  const nodeId = (node: Id): string => `urn:request#node${node}`;
  return {
    id: 'urn:request#',
    nodes: nodes.map(({ id, cpu }) => ({ id: nodeId(id), kind: 'vm', size: { cores: cpu }, dependsOn: [] })),
    stitchPorts: [],
    links: links.map(({ a, b, bandwidth }, link) => ({
      id: `urn:request#link${link}`,
      ends: [a, b].map((node) => ({ interface: `${nodeId(node)}-${link}`, element: nodeId(node) })),
      bandwidth,
      constraints: {},
    })),
    affinities: [{ id: 'urn:request#apart', kind: 'apart', nodes: nodes.map(({ id }) => nodeId(id)) }],
    term: {},
    openflow: false,
  };
}
