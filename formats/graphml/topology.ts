import { basename } from 'node:path';
import { addTo, compact, sortedSet } from '../../model/collections.ts';
import type { Domain, Pool, Port } from '../../model/domain.ts';
import { wireFigures } from '../../model/metrics.ts';
import { readBoolean, readCount } from '../../model/scalars.ts';
import { ALL_TAGS, intersectTags, NO_TAGS, type TagSet, tagRange } from '../../model/tags.ts';
import type { Description } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { readTags } from '../../reasoner/sparql/literals.ts';
import { LeftOut } from '../left-out.ts';
import { networkDomain, networkPort, smallest } from '../network.ts';
import type { Element, GraphmlGraph } from './graph.ts';
import { NO_TAG, Values } from './values.ts';

/** VLAN 1 is a switch's own. */
const USABLE_TAGS = tagRange(2, 4094);
const EARTH_RADIUS_KM = 6371;
/** Light in fibre. */
const KM_PER_MS = 200;
/** The largest `sv:metric`. */
const MOST_METRIC = 2 ** 32 - 1;

type Figures = Pick<Port, 'bandwidth' | 'tags' | 'latency' | 'metric' | 'risks'>;

/**
 * A plain graph, as the Topology Zoo, networkx and Gephi write it. Each node becomes a router with one edge port, and
 * each edge a wire.
 */
export function readTopology(graph: GraphmlGraph, file: string): Description {
  if (graph.order === 0) throw new UnreadableError(file, 'its graph has no node', graph.getAttribute('line'));
  const leftOut = new LeftOut(file);
  const values = new Values(file);
  const network =
    values.text(graph.getAttributes(), 'label', 'network', 'name') ?? basename(file).replace(/\.\w+$/, '');
  const stem = (node: string): string => `urn:graphml:${encodeURIComponent(network)}:${encodeURIComponent(node)}`;
  const places = new Map(graph.mapNodes((node, element) => [node, values.location(element)] as const));

  const ports = new Map(graph.mapNodes((node) => [node, [] as Port[]] as const));
  for (const [number, { source, target, figures, line }] of wiresOf(graph, values).entries()) {
    if (source === target) {
      leftOut.note(stem(source), `The edge from ${source} to itself`, 'a wire joins two nodes', line);
      continue;
    }
    const latency = figures.latency ?? latencyBetween(places.get(source), places.get(target));
    const portAt = (node: string): string => `${stem(node)}#wire${number}`;
    for (const [near, far] of [
      [source, target],
      [target, source],
    ] as const)
      ports
        .get(near)
        ?.push(networkPort(compact({ id: portAt(near), aliases: [], linkTo: [portAt(far)], ...figures, latency })));
  }

  const names = namesOf(graph, values);
  const domains = graph.mapNodes((node, element): Domain => {
    const pools = poolsOf(stem(node), element, values);
    const edge = networkPort({
      id: `${stem(node)}#edge`,
      aliases: [`${names.get(node)}:edge`],
      linkTo: [],
      tags: USABLE_TAGS,
    });
    return networkDomain(
      compact({
        id: stem(node),
        name: names.get(node) as string,
        aliases: [`${network}:${node}`],
        translates: values.read(element, ['translates'], readBoolean, 'true or false') ?? true,
        multipoint: values.read(element, ['multipoint'], readBoolean, 'true or false') ?? true,
        ports: [edge, ...(ports.get(node) ?? [])].map((port) => ({ ...port, pools: pools.map(({ id }) => id) })),
        pools,
        localTags: pools.length > 0 ? USABLE_TAGS : NO_TAGS,
        location: places.get(node),
      }),
    );
  });
  return leftOut.advertise(domains);
}

/**
 * A node is called by its label. Labels need not be unique, so one that is repeated is followed by the node's id. Requests
 * ignore case, so if that is not enough, a number follows too.
 */
function namesOf(graph: GraphmlGraph, values: Values): Map<string, string> {
  const labels = graph.mapNodes((node, element) => [node, values.text(element, 'label', 'name') ?? node] as const);
  const uses = new Map<string, number>();
  for (const [, label] of labels) uses.set(label.toLowerCase(), (uses.get(label.toLowerCase()) ?? 0) + 1);
  const nameFor = (node: string, label: string): string => {
    if (uses.get(label.toLowerCase()) === 1) return label;
    let name = `${label}-${node}`;
    for (let number = 2; uses.has(name.toLowerCase()); number++) name = `${label}-${node}-${number}`;
    uses.set(name.toLowerCase(), 0);
    return name;
  };
  return new Map(labels.map(([node, label]) => [node, nameFor(node, label)]));
}

function poolsOf(domain: string, node: Element, values: Values): Pool[] {
  const capacity = compact({
    cores: values.amount(node, 'cores', 'cpu'),
    memory: values.size(node, 'memory', 1e6),
    disk: values.size(node, 'disk', 1e9),
  });
  if (!Object.values(capacity).some(Boolean)) return [];
  const gpus = values.read(node, ['gpus', 'gpu'], readCount, 'a whole number');
  const components = gpus ? [{ kind: 'GPU', count: gpus }] : undefined;
  return [{ id: `${domain}#vms`, kind: 'vm', types: [iri('compute:VM')], capacity, unit: { cores: 1 }, components }];
}

/** Metrics are whole numbers. So weights are multiplied by a power of ten that keeps three digits of the least, if it can. */
function scaleOf(weights: readonly number[]): number {
  const least = weights.reduce((low, weight) => Math.min(low, weight || low), Infinity);
  const most = weights.reduce((high, weight) => Math.max(high, weight), 0);
  const wanted = weights.every(Number.isInteger) ? 0 : Math.max(3, Math.ceil(Math.log10(100 / least)));
  return 10 ** Math.min(wanted, Math.floor(Math.log10(MOST_METRIC / most)));
}

interface Wire {
  readonly source: string;
  readonly target: string;
  readonly line: number | undefined;
  figures: Figures;
}

/** In a directed graph, two opposite edges are the two ways of one wire, which gets the worse of their figures. */
function wiresOf(graph: GraphmlGraph, values: Values): Wire[] {
  // As in networkx, an edge with no weight counts 1 where others have one.
  const usual = graph.someEdge((_, edge) => values.amount(edge, 'weight') !== undefined) ? 1 : undefined;
  const weightOf = (edge: Element): number | undefined => values.amount(edge, 'metric', 'weight') ?? usual;
  const scale = scaleOf(graph.mapEdges((_, edge) => weightOf(edge) ?? 0));
  const wires: Wire[] = [];
  const unanswered = new Map<string, Wire[]>();
  graph.forEachEdge((_, edge, source, target) => {
    const weight = weightOf(edge);
    const figures: Figures = {
      bandwidth: values.bandwidth(edge),
      latency: values.latency(edge),
      metric: weight === undefined ? undefined : Math.max(1, Math.round(weight * scale)),
      tags: tagsOf(edge, values),
      risks: values
        .text(edge, 'risks')
        ?.split(/\s*,\s*/)
        .filter(Boolean),
    };
    const way = (from: string, to: string): string => JSON.stringify([from, to]);
    const opposite = edge.isDirected ? unanswered.get(way(target, source))?.shift() : undefined;
    if (opposite) {
      opposite.figures = worseOf(opposite.figures, figures);
      return;
    }
    const wire = { source, target, figures, line: edge.line };
    wires.push(wire);
    if (edge.isDirected) addTo(unanswered, way(source, target), wire);
  });
  return wires;
}

function tagsOf(edge: Element, values: Values): TagSet {
  if (values.text(edge, 'tags') === NO_TAG) return NO_TAGS;
  return values.read(edge, ['tags'], readTags, 'a list of tags, such as 100-199,300') ?? USABLE_TAGS;
}

function worseOf(one: Figures, other: Figures): Figures {
  return {
    ...wireFigures(one, other),
    bandwidth: smallest([one.bandwidth, other.bandwidth]),
    tags: intersectTags(one.tags ?? ALL_TAGS, other.tags ?? ALL_TAGS),
    risks: (one.risks ?? other.risks) && sortedSet([one.risks ?? [], other.risks ?? []].flat()),
  };
}

/** Along the great circle, to the microsecond. Real fibre is longer, so this is the least that the wire could take. */
function latencyBetween(one: Domain['location'], other: Domain['location']): number | undefined {
  if (!one || !other) return undefined;
  const radians = (degrees: number): number => (degrees * Math.PI) / 180;
  const haversine = (degrees: number): number => Math.sin(radians(degrees) / 2) ** 2;
  const spread = Math.cos(radians(one.latitude)) * Math.cos(radians(other.latitude));
  const half = haversine(other.latitude - one.latitude) + spread * haversine(other.longitude - one.longitude);
  return Math.round((2000 * EARTH_RADIUS_KM * Math.asin(Math.sqrt(Math.min(1, half)))) / KM_PER_MS) / 1000;
}
