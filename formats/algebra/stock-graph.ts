import { Holdings } from '../../embedder/algebra/holdings.ts';
import { remainingDomains, setBinds } from '../../embedder/algebra/remaining.ts';
import { accountsOf, type Stock } from '../../embedder/algebra/stock.ts';
import type { Booked, Measure } from '../../embedder/load.ts';
import { type IndexedPort, Substrate } from '../../embedder/substrate.ts';
import { plus } from '../../model/amounts.ts';
import type { Domain } from '../../model/domain.ts';
import { isComponentMeasure, mapLimits } from '../../model/hardware.ts';
import { formatTags, intersectTags, NO_TAGS, parseTags, uniteTags } from '../../model/tags.ts';
import type { Graph } from '../../ontology/description.ts';
import { GraphBuilder, literal } from '../../ontology/graph-builder.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import type { TermName } from '../../ontology/terms.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { componentId } from '../../reasoner/hardware.ts';

/*
 * A stock is advertised as what is free, so that any reader is right by default. Beside that, `sv:used...` notes what
 * was taken from each pool, host and port, so that it can be given back, and no more than it.
 */

const USED: Partial<Record<Measure, TermName>> = {
  units: 'sv:usedUnits',
  cores: 'sv:usedCores',
  memory: 'sv:usedMemory',
  disk: 'sv:usedDisk',
};

/** Where the note goes, and its property. Components have resources of their own. */
const noteOf = (measure: Measure, on: string): [string, TermName | undefined] =>
  isComponentMeasure(measure) ? [componentId(on, measure), 'sv:usedUnits'] : [on, USED[measure]];

export function stockGraph(stock: Stock): Graph {
  const { whole, used } = stock;
  const notes = new GraphBuilder();
  for (const { measure, on, limit } of accountsOf(whole)) {
    const amount = Math.min(limit, used.amount(measure, on));
    const [id, note] = noteOf(measure, on);
    if (note && amount > 0 && Number.isFinite(limit)) notes.describe(id, { [note]: amount });
  }
  for (const { id, localTags } of whole.domains) {
    notes.describe(id, { 'sv:usedTags': literal(formatTags(intersectTags(localTags, used.tags(id))) || undefined) });
  }
  return advertisementGraph(remainingDomains(stock)).concat(notes.quads);
}

/** The advertisement of these domains as it stands free. */
export function freeAdvertisement(domains: readonly Domain[], booked: Booked): Graph {
  return stockGraph({ whole: new Substrate(domains), used: booked });
}

/** Undoes `stockGraph`, given the graph and the domains that it advertises. */
export function readStock(domains: readonly Domain[], graph: Graph): Stock {
  const notes = new GraphIndex(graph.filter(({ predicate }) => predicate.id.includes('#used')));
  const used = new Holdings();
  const free = new Substrate(domains);
  const scopeOf = (port: string): string => free.scopeId((free.portOf(port) as IndexedPort).scope);
  const restore = (amount: number, measure: Measure, on: string): number => {
    const [id, note] = noteOf(measure, on);
    used.hold(measure, on, (note && notes.number(id, note)) ?? 0);
    return plus(measure, amount, used.amount(measure, on));
  };
  const wholeDomain = (domain: Domain): Domain => {
    const usedLocally = parseTags(notes.text(domain.id, 'sv:usedTags') ?? '') ?? NO_TAGS;
    used.holdTags(domain.id, usedLocally);
    const ports = domain.ports.map(({ usedTags = NO_TAGS, usedBandwidth = 0, usedCircuits = 0, ...port }) => {
      used.hold('bandwidth', port.id, usedBandwidth);
      used.holdTags(scopeOf(port.id), usedTags);
      used.hold('circuits', port.id, usedCircuits);
      return {
        ...port,
        ...(port.bandwidth !== undefined && { bandwidth: port.bandwidth + usedBandwidth }),
        ...(port.tags && setBinds(domain, port) && { tags: uniteTags(port.tags, usedTags) }),
      };
    });
    const pools = domain.pools.map((pool) => mapLimits(pool, restore));
    return { ...domain, localTags: uniteTags(domain.localTags, usedLocally), pools, ports };
  };
  return { whole: new Substrate(domains.map(wholeDomain)), used };
}
