// Workloads of online embedding, made from a seed.
import { seededChance } from '../measure.js';

const between = (chance, least, most) => least + Math.floor(chance() * (most - least + 1));

/** The same requests in another order, arriving `load` times as fast, on wires whose capacities are drawn anew. */
export function reshuffled({ substrate, requests }, seed, load = 1 / 0.6) {
  const chance = seededChance(seed);
  const shuffled = requests.map((request) => [chance(), request]).sort(([a], [b]) => a - b);
  return {
    substrate: {
      ...substrate,
      links: substrate.links.map((link) => ({ ...link, bandwidth: between(chance, 50, 100) })),
    },
    requests: requests.map(({ id, arrival }, index) => ({ ...shuffled[index][1], id, arrival: arrival / load })),
  };
}

/** A connected graph: a tree, in which `parentOf` picks each node's parent, and then any pair for which `isJoined`. */
function graph(size, parentOf, isJoined) {
  return Array.from({ length: size }, (_, b) => {
    const parent = parentOf(b);
    return Array.from({ length: b }, (_, a) => ({ a, b })).filter(({ a }) => a === parent || isJoined(a, b));
  }).flat();
}

/** Hosts in a square, of which near ones are likelier to be wired. Only the first `core` are wired more than once. */
function generated({ seed, hosts, core = hosts, density, live, count = 600 }) {
  const chance = seededChance(seed);
  const spots = Array.from({ length: hosts }, () => [chance(), chance()]);
  const apart = (a, b) => Math.hypot(spots[a][0] - spots[b][0], spots[a][1] - spots[b][1]);
  const nearest = (b) => [...Array(Math.min(b, core)).keys()].sort((x, y) => apart(x, b) - apart(y, b))[0];
  const wires = graph(hosts, nearest, (a, b) => b < core && chance() < density * Math.exp(-apart(a, b) / 0.28));
  const network = (size, links, cpu, bandwidth) => ({
    nodes: Array.from({ length: size }, (_, id) => ({ id, cpu: between(chance, ...cpu) })),
    links: links.map((link) => ({ ...link, bandwidth: between(chance, ...bandwidth) })),
  });
  let arrival = 0;
  const requests = Array.from({ length: count }, (_, id) => {
    const size = between(chance, 2, 10);
    const links = graph(
      size,
      (b) => between(chance, 0, b - 1),
      () => chance() < 0.35,
    );
    arrival -= Math.log(chance());
    return { id, arrival, lifetime: -live * Math.log(chance()), ...network(size, links, [0, 20], [0, 50]) };
  });
  return { substrate: network(hosts, wires, [50, 100], [50, 100]), requests };
}

/** What constants are fitted on. They share no network and no request with those that are reported. */
export const FITTING = {
  'short of bandwidth': generated({ seed: 101, hosts: 90, density: 0.4, live: 95, count: 1200 }),
  'short of cores': generated({ seed: 102, hosts: 80, density: 0.6, live: 115, count: 1200 }),
  sparse: generated({ seed: 103, hosts: 45, density: 0.1, live: 10 }),
  'hubs and spokes': generated({ seed: 104, hosts: 120, core: 10, density: 0.8, live: 3 }),
};
