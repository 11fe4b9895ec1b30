import { type Booked, busiestWay, type Measure } from '../../../embedder/load.ts';
import type { Substrate } from '../../../embedder/substrate.ts';
import { leftOf } from '../../../model/amounts.ts';
import { componentMeasure, holdersIn } from '../../../model/hardware.ts';
import { countTags, formatTags, subtractTags } from '../../../model/tags.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { componentId } from '../../../reasoner/hardware.ts';
import { offeredTags } from './federation.ts';

/** What nobody holds in one domain. Where nothing limits a measure, nothing is said of it. */
export function freeCapacity(substrate: Substrate, index: number, booked: Booked): Graph {
  const graph = new GraphBuilder();
  const free = (total: number | undefined, measure: Measure, on: string): number | undefined =>
    total === undefined || total === Infinity ? undefined : leftOf(measure, total, booked.amount(measure, on));
  const domain = substrate.domain(index);
  const localTags = subtractTags(domain.localTags, booked.tags(domain.id));
  graph.describe(domain.id, { 'sv:freeTags': literal(formatTags(localTags)), 'sv:freeTagCount': countTags(localTags) });
  for (const { id, capacity, components = [] } of holdersIn(domain.pools)) {
    for (const component of components) {
      const measure = componentMeasure(component);
      graph.describe(componentId(id, measure), { 'sv:freeUnits': free(component.count, measure, id) });
    }
    graph.describe(id, {
      'sv:freeUnits': free(capacity.units, 'units', id),
      'sv:freeCores': free(capacity.cores, 'cores', id),
      'sv:freeMemory': free(capacity.memory, 'memory', id),
      'sv:freeDisk': free(capacity.disk, 'disk', id),
    });
  }
  for (const port of substrate.portsAt(index)) {
    const { id, bandwidth } = port.advertised;
    const left = (held: number): number | undefined => bandwidth && leftOf('bandwidth', bandwidth, held);
    const tags = subtractTags(offeredTags(port), booked.tags(substrate.scopeId(port.scope)));
    graph.describe(id, {
      'sv:freeBandwidth': left(busiestWay(booked, id)),
      'sv:freeOutbound': left(booked.amount('bandwidth', id) + booked.amount('outbound', id)),
      'sv:freeInbound': left(booked.amount('bandwidth', id) + booked.amount('inbound', id)),
      'sv:freeTags': literal(formatTags(tags)),
      // A circuit uses up a place in a translator's inner pool, also when its tag is from outside the pool.
      'sv:freeTagCount': free(port.circuits, 'circuits', id) ?? countTags(tags),
    });
  }
  return graph.quads;
}
