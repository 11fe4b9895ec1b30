import { seededChance } from '../embedder/search/chance.ts';
import { Substrate } from '../embedder/substrate.ts';
import { sum } from '../model/collections.ts';
import type { Domain } from '../model/domain.ts';
import type { EmbeddingWorkload, TimedRequest } from './embedding-workload.ts';

export interface DrawOptions {
  readonly requests?: number | undefined;
  readonly seed?: number | undefined;
  /** Multiplies the rate at which requests arrive. */
  readonly load?: number | undefined;
}

/** The Virne benchmark's standard settings, with sizes as shares of a typical site and wire. */
const [MEAN_LIFETIME, ARRIVALS_PER_TIME, MOST_NODES, CHANCE_OF_LINK, LARGEST_SHARE] = [500, 0.04, 10, 0.5, 0.25];
const MOST_REQUESTS = 1_000_000;
/** For a federation that states no limit. */
const [USUAL_CORES, USUAL_BANDWIDTH] = [64, 1e10];

const median = (values: readonly number[]): number | undefined =>
  values
    .filter(Number.isFinite)
    .sort((a, b) => a - b)
    .find((_, index, all) => index === all.length >> 1);

/** A seeded workload for a federation: graphs of machines if it has sites for them, and otherwise circuits. */
export function drawWorkload(
  domains: readonly Domain[],
  { requests = 1000, seed = 1, load = 1 }: DrawOptions = {},
): EmbeddingWorkload {
  if (!Number.isInteger(requests) || requests < 0 || requests > MOST_REQUESTS)
    throw new RangeError(`A workload has a whole number of requests, and at most ${MOST_REQUESTS}.`);
  if (!Number.isSafeInteger(seed)) throw new RangeError('A seed is a whole number.');
  if (!(load > 0)) throw new RangeError('A load is a number above 0.');
  const chance = seededChance(seed);
  const below = (limit: number): number => Math.floor(chance() * limit);
  const exponential = (mean: number): number => Math.round(-1000 * mean * Math.log(1 - chance())) / 1000;
  const shareOf = (whole: number): number => 1 + below(LARGEST_SHARE * whole);

  const substrate = new Substrate(domains);
  const sites = domains
    .map(({ pools }) => pools.filter(({ kind }) => kind === 'vm'))
    .filter(({ length }) => length > 0)
    .map((pools) => sum(pools.map(({ capacity }) => capacity.cores ?? Number.POSITIVE_INFINITY)));
  const edges = substrate.ports.filter(
    ({ advertised }) => advertised.linkTo.length === 0 && advertised.fixedTag === undefined,
  );
  const cores = median(sites) ?? USUAL_CORES;
  const bandwidth = median(substrate.wires.flatMap((wire) => wire.bandwidth ?? [])) ?? USUAL_BANDWIDTH;
  if (sites.length < 2 && edges.length < 2)
    throw new RangeError('A workload needs two domains with virtual machines, or two ports that are on no wire.');

  const graph = (): Pick<TimedRequest, 'nodes' | 'links'> => {
    const nodes = Array.from({ length: 2 + below(Math.min(MOST_NODES, sites.length) - 1) }, (_, id) => ({
      id,
      cpu: shareOf(cores),
    }));
    const links = nodes.flatMap(({ id: b }) => {
      // One link to some earlier node keeps the graph connected.
      const parent = below(b);
      const earlier = nodes.slice(0, b).filter(({ id }) => id === parent || chance() < CHANCE_OF_LINK);
      return earlier.map(({ id: a }) => ({ a, b, bandwidth: shareOf(bandwidth / nodes.length) }));
    });
    return { nodes, links };
  };
  const circuit = (): Pick<TimedRequest, 'nodes' | 'links'> => {
    const first = below(edges.length);
    const ends = [first, (first + 1 + below(edges.length - 1)) % edges.length].flatMap((index) => edges[index] ?? []);
    const narrowest = Math.min(bandwidth, ...ends.map((port) => port.bandwidth));
    return {
      nodes: ends.map((port, id) => ({ id, port: port.id })),
      links: [{ a: 0, b: 1, bandwidth: shareOf(narrowest) }],
    };
  };
  let arrival = 0;
  return {
    name: `${requests} requests from seed ${seed}`,
    requests: Array.from({ length: requests }, (_, id) => {
      arrival = Math.round(1000 * (arrival + exponential(1 / ARRIVALS_PER_TIME / load))) / 1000;
      return { id, arrival, lifetime: exponential(MEAN_LIFETIME), ...(sites.length < 2 ? circuit() : graph()) };
    }),
  };
}
