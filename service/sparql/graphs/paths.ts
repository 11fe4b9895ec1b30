import { membersOf } from '../../../embedder/indexing/classes.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { compact, unlessEmpty } from '../../../model/collections.ts';
import type { Domain } from '../../../model/domain.ts';
import type { Embedding } from '../../../model/plan.ts';
import type { Request, RequestLink } from '../../../model/request.ts';
import { readCount, readNumber } from '../../../model/scalars.ts';
import { readBandwidth } from '../../../model/units.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../../ontology/graph-index.ts';
import type { TermName } from '../../../ontology/terms.ts';
import { readTags } from '../../../reasoner/sparql/literals.ts';

/** What a query may ask of a path. */
export const QUESTIONS = [
  'sv:from',
  'sv:to',
  'layer:bandwidth',
  'sv:via',
  'sv:avoid',
  'sv:tags',
  'sv:maxHops',
  'sv:maxLatency',
  'sv:minimize',
] as const;

/** What it is told of the path, and of each hop. */
export const ANSWERS = [
  'sv:outcome',
  'sv:reason',
  'sv:hopCount',
  'sv:metric',
  'sv:latency',
  'sv:hop',
  'sv:position',
  'sv:hopDomain',
  'sv:inPort',
  'sv:inTag',
  'sv:outPort',
  'sv:outTag',
] as const;

const END = 'urn:selvedge:path-end';

/** The request for one link that `asked` describes as `id`. Its ends are ports, or nodes that `withEnds` can place. */
export function pathRequest(
  substrate: Substrate,
  id: string,
  asked: GraphIndex,
  refuse: (problem: string) => never,
): Request {
  const all = (property: TermName): string[] => asked.objects(id, property).map(({ value }) => value);
  const one = <T>(property: TermName, read: (text: string) => T | undefined): T | undefined => {
    const [text, other] = all(property);
    if (other !== undefined) refuse(`${property} is given twice. Ask for each path in a clause of its own.`);
    return text === undefined ? text : (read(text) ?? refuse(`${property} cannot be ${JSON.stringify(text)}.`));
  };
  const atLeast = (least: number, value: number | undefined) => ((value ?? -1) >= least ? value : undefined);
  const ends = (['sv:from', 'sv:to'] as const).map((property) => {
    const place = one(property, String) ?? refuse(`a path needs ${property}.`);
    if (membersOf(substrate, place)) refuse(`${property} names a class. Bind a variable to its members instead.`);
    return {
      id: `${id}#${property.slice(3)}`,
      place,
      isPort: !substrate.findDomain(place) && !!substrate.findPort(place),
    };
  });
  const minimize = one('sv:minimize', (text) => /^(latency|cost)$/.exec(text.trim().toLowerCase())?.[0]);
  const link: RequestLink = {
    id: `${id}#path`,
    ends: ends.map((end) => ({ interface: `${end.id}-end`, element: end.id })),
    firstEnd: `${id}#from-end`,
    bandwidth: one('layer:bandwidth', (text) => atLeast(0, readBandwidth(text))) ?? 0,
    constraints: compact({
      via: unlessEmpty(all('sv:via')),
      avoid: unlessEmpty(all('sv:avoid')),
      tags: one('sv:tags', readTags),
      maxHops: one('sv:maxHops', (text) => atLeast(1, readCount(text))),
      maxLatency: one('sv:maxLatency', (text) => atLeast(0, readNumber(text.trim().replace(/ms$/, '')))),
      minimize: minimize === 'latency' ? minimize : undefined,
    }),
  };
  return {
    id,
    nodes: ends.flatMap(({ id, place, isPort }) =>
      isPort ? [] : { id, kind: 'vm', type: END, domain: place, dependsOn: [] },
    ),
    stitchPorts: ends.flatMap(({ id, place, isPort }) => (isPort ? { id, port: place } : [])),
    links: [link],
    affinities: [],
    term: {},
    openflow: false,
  };
}

const extended = new WeakMap<Substrate, Substrate>();

/** A link ends at a node, and a node needs a pool. So each domain gets one more, which no slice can have filled. */
export function withEnds(substrate: Substrate): Substrate {
  const result = extended.get(substrate) ?? new Substrate(substrate.domains.map(withEnd));
  extended.set(substrate, result);
  return result;
}

/** The pool is attached where the domain's machines are; if it has none, at every port of its first switch. */
function withEnd(domain: Domain): Domain {
  const id = `${domain.id}/path-end`;
  const machines = new Set(domain.pools.filter(({ kind }) => kind !== 'volume').map((pool) => pool.id));
  const hasMachines = ({ pools }: { pools: readonly string[] }): boolean => pools.some((pool) => machines.has(pool));
  const home = domain.switches?.find(hasMachines) ?? domain.switches?.[0];
  const joined = <T extends { pools: readonly string[] }>(holder: T): T => ({
    ...holder,
    pools: [...holder.pools, id],
  });
  return {
    ...domain,
    pools: [...domain.pools, { id, kind: 'vm', types: [END], capacity: { units: 2 } }],
    switches: domain.switches?.map((device) => (device === home ? joined(device) : device)),
    ports: domain.ports.map((port) => {
      const isAttached = machines.size > 0 ? hasMachines(port) : port.fixedTag === undefined;
      return isAttached && port.device === home?.id ? joined(port) : port;
    }),
  };
}

export function pathGraph(id: string, embedding: Embedding): Graph {
  const graph = new GraphBuilder();
  const reasons = embedding.outcome === 'embedded' ? [] : embedding.reasons;
  const link = embedding.outcome === 'embedded' ? embedding.links[0] : undefined;
  const hops = link?.paths[0];
  graph.describe(id, {
    'sv:outcome': literal(embedding.outcome),
    'sv:reason': reasons.map(({ code }) => literal(code)),
    'sv:hopCount': hops?.length,
    'sv:metric': link?.metric,
    'sv:latency': link?.latency,
    'sv:hop': hops?.map((hop, position) =>
      graph.describe(`${id}/${position}`, {
        'sv:position': position,
        'sv:hopDomain': hop.domain,
        'sv:inPort': hop.in?.port,
        'sv:inTag': hop.in?.tag,
        'sv:outPort': hop.out?.port,
        'sv:outTag': hop.out?.tag,
      }),
    ),
  });
  return graph.quads;
}
