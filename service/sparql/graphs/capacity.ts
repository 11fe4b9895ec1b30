import { type Booked, busiestWay, type Measure } from '../../../embedder/load.ts';
import type { Substrate } from '../../../embedder/substrate.ts';
import { leftOf, plus } from '../../../model/amounts.ts';
import { type Domain, type Host, POOL_MEASURES, type Pool } from '../../../model/domain.ts';
import { componentMeasure, holdersIn } from '../../../model/hardware.ts';
import { countTags, formatTags, NO_TAGS, subtractTags } from '../../../model/tags.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { offeredTags } from '../../../reasoner/advertisements/summary.ts';
import { componentId } from '../../../reasoner/hardware.ts';

const FREE = { units: 'sv:freeUnits', cores: 'sv:freeCores', memory: 'sv:freeMemory', disk: 'sv:freeDisk' } as const;

/** The domain and those of its switches, ports and hosts that are among the `failed`. */
export function downIn(domain: Domain, failed: ReadonlySet<string>): string[] {
  if (failed.size === 0) return [];
  const { switches = [], ports, pools } = domain;
  return [domain, ...switches, ...ports, ...holdersIn(pools)].map(({ id }) => id).filter((id) => failed.has(id));
}

/** What a new slice could have in one domain. Where nothing limits a measure, nothing is said of it. */
export function freeCapacity(substrate: Substrate, index: number, booked: Booked, down: readonly string[]): Graph {
  const graph = new GraphBuilder();
  const domain = substrate.domain(index);
  const isDown = (...ids: (string | undefined)[]): boolean => down.some((id) => id === domain.id || ids.includes(id));
  const unheld = (total: number | undefined, measure: Measure, on: string): number | undefined =>
    total === undefined || total === Infinity ? undefined : leftOf(measure, total, booked.amount(measure, on));
  for (const id of down) graph.describe(id, { 'sv:isDown': true });

  const localTags = isDown() ? NO_TAGS : subtractTags(domain.localTags, booked.tags(domain.id));
  graph.describe(domain.id, { 'sv:freeTags': literal(formatTags(localTags)), 'sv:freeTagCount': countTags(localTags) });

  for (const pool of domain.pools) {
    const home = domain.switches?.find(({ pools }) => pools.includes(pool.id))?.id;
    const freeOn = (holder: Host | Pool, total: number | undefined, measure: Measure): number | undefined =>
      total !== undefined && isDown(holder.id, home) ? 0 : unheld(total, measure, holder.id);
    for (const holder of [pool, ...(pool.hosts ?? [])]) {
      for (const component of holder.components ?? []) {
        const measure = componentMeasure(component);
        graph.describe(componentId(holder.id, measure), { 'sv:freeUnits': freeOn(holder, component.count, measure) });
      }
      for (const measure of POOL_MEASURES) {
        const free = freeOn(holder, holder.capacity[measure], measure);
        // A pool has no more free than its hosts that work.
        const hosts = holder === pool && down.length > 0 ? pool.hosts : undefined;
        const onHosts = hosts
          ?.map((host) => freeOn(host, host.capacity[measure], measure) ?? Infinity)
          .reduce((sum, amount) => plus(measure, sum, amount), 0);
        graph.describe(holder.id, { [FREE[measure]]: free && Math.min(free, onHosts ?? free) });
      }
    }
  }

  for (const { advertised: port, scope, circuits } of substrate.portsAt(index)) {
    const { id, bandwidth } = port;
    const isOut = isDown(id, port.device);
    const left = (held: number): number | undefined => (isOut ? 0 : bandwidth && leftOf('bandwidth', bandwidth, held));
    const tags = isOut ? NO_TAGS : subtractTags(offeredTags(domain, port), booked.tags(substrate.scopeId(scope)));
    graph.describe(id, {
      'sv:freeBandwidth': left(busiestWay(booked, id)),
      'sv:freeOutbound': left(booked.amount('bandwidth', id) + booked.amount('outbound', id)),
      'sv:freeInbound': left(booked.amount('bandwidth', id) + booked.amount('inbound', id)),
      'sv:freeTags': literal(formatTags(tags)),
      // A circuit uses up a place in a translator's inner pool, also when its tag is from outside the pool.
      'sv:freeTagCount': isOut ? 0 : (unheld(circuits, 'circuits', id) ?? countTags(tags)),
    });
  }
  return graph.quads;
}
