import { z } from 'zod';
import { embed } from '../embedder/embed.ts';
import { type Booked, busiestWay } from '../embedder/load.ts';
import { verify } from '../embedder/verify/verify.ts';
import { sum } from '../model/collections.ts';
import type { Plan } from '../model/plan.ts';
import {
  freeGpus,
  type Id,
  type Network,
  nodeId,
  requestOf,
  type TestBed,
  type TimedRequest,
} from './embedding-workload.ts';

/** `hosts` follows the request's nodes, and `paths` its links. */
export interface Proposal {
  readonly hosts: readonly Id[];
  readonly paths: readonly (readonly Id[])[];
}

/** A user's way to answer a request, given what is free. Null refuses it. */
export type Solver = (question: {
  readonly request: TimedRequest;
  readonly network: Network;
}) => Proposal | null | undefined | Promise<Proposal | null | undefined>;

const ids = z.array(z.union([z.number(), z.string()]));
const proposal = z.object({ hosts: ids, paths: z.array(ids) });

/** What is free, in the form of a workload's `substrate`. A port on no wire is listed with its host. */
export function freeNetwork({ substrate, hostOf }: TestBed, booked: Booked): Network {
  const nodes = substrate.domains.map(({ id, pools, ports }) => {
    const machines = pools.filter(({ kind }) => kind === 'vm');
    const cpu = sum(
      machines.map((pool) => (pool.capacity.cores ?? Number.POSITIVE_INFINITY) - booked.amount('cores', pool.id)),
    );
    const edges = ports.filter(({ linkTo }) => linkTo.length === 0).map((port) => port.id);
    return {
      id: hostOf(id),
      cpu,
      gpu: sum(machines.map((pool) => freeGpus(pool, booked))),
      ...(edges.length > 0 && { ports: edges }),
    };
  });
  const links = substrate.wires.map(({ a, b, domains, bandwidth = Number.POSITIVE_INFINITY, latency }) => ({
    a: hostOf(domains[0]),
    b: hostOf(domains[1]),
    bandwidth: bandwidth - Math.max(busiestWay(booked, a), busiestWay(booked, b)),
    ...(latency !== undefined && { latency }),
  }));
  return { nodes, links };
}

/** The plan that a solver's answer stands for, with ports and tags filled in and verified, or else what is wrong with it. */
export function planFor(
  { substrate, domainOf }: TestBed,
  booked: Booked,
  asked: TimedRequest,
  answer: unknown,
): Plan | string {
  const { data } = proposal.safeParse(answer);
  if (data?.hosts.length !== asked.nodes.length || data.paths.length !== asked.links.length)
    return 'An answer has `hosts`, with an id for each node, and `paths`, with a list of ids for each link.';
  const unknown = [...data.hosts, ...data.paths.flat()].find((host) => domainOf(host) === undefined);
  if (unknown !== undefined) return `There is no host ${unknown}.`;
  const misshapen = faultInShape(asked, data);
  if (misshapen) return misshapen;
  const domainsOf = (hosts: readonly Id[] = []): string[] => hosts.flatMap((host) => domainOf(host) ?? []);
  for (const [index, path] of data.paths.entries()) {
    const domains = domainsOf(path).map((id) => substrate.domainIndexOf(id) as number);
    const leadsTo = (from: number, to: number): boolean =>
      substrate.arcsFrom(from).some((arc) => substrate.port(substrate.arcEntry[arc]).domain === to);
    const gap = domains.findIndex((to, step) => step > 0 && !leadsTo(domains[step - 1] as number, to));
    if (gap > 0) return `Path ${index} goes from ${path[gap - 1]} to ${path[gap]}, which no wire joins.`;
  }
  const sites = new Map(asked.nodes.map(({ id }, index) => [nodeId(id), domainsOf(data.hosts)[index]]));
  const request = requestOf(asked);
  const followed = {
    ...request,
    nodes: request.nodes.map((node) => ({ ...node, domain: sites.get(node.id) })),
    links: request.links.map((link, index) => {
      const route = domainsOf(data.paths[index]);
      return { ...link, constraints: { ...link.constraints, route, maxHops: route.length } };
    }),
  };
  const plan = embed(substrate, followed, { booked });
  if (plan.outcome !== 'embedded') return plan.reasons[0]?.message ?? plan.outcome;
  return verify({ substrate, booked }, request, plan)[0]?.message ?? plan;
}

/** What is wrong with an answer whatever the network is. The embedder would blame a constraint that nobody stated. */
function faultInShape({ nodes, links }: TimedRequest, { hosts, paths }: Proposal): string | undefined {
  const repeatIn = (ids: readonly Id[]): string | undefined =>
    ids.map(String).find((id, index, all) => all.indexOf(id) < index);
  const shared = repeatIn(hosts.filter((_, index) => nodes[index]?.port === undefined));
  if (shared !== undefined) return `Two nodes are on the host ${shared}.`;
  const hostOf = new Map(nodes.map(({ id }, index) => [`${id}`, `${hosts[index]}`]));
  for (const [index, { a, b }] of links.entries()) {
    const [path = [], from, to] = [paths[index], hostOf.get(`${a}`), hostOf.get(`${b}`)];
    if (`${path[0]}` !== from || `${path.at(-1)}` !== to) return `Path ${index} must lead from ${from} to ${to}.`;
    if (repeatIn(path) !== undefined) return `Path ${index} passes ${repeatIn(path)} twice.`;
  }
  return undefined;
}
