import { compareText } from '../../../model/collections.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { directions, inRisingOrder } from '../mapping/capacities.ts';
import { all, type Draft, first, replace, setAttribute } from '../mapping/draft.ts';
import type { Reading } from '../mapping/reading.ts';
import type { Rule } from '../mapping/rule.ts';
import { CAPACITY } from '../mapping/values.ts';
import { SHARED_VLAN } from '../namespaces.ts';

const clientIdsOf = (link: Draft): string[] =>
  all(link, 'interface_ref').map(({ attributes }) => attributes.client_id ?? '');

const lowest = (ids: readonly string[]): string | undefined => ids.toSorted(compareText)[0];

/** A link's path is shown from its first `interface_ref`. A graph says so only where that has not the lowest IRI. */
export const FIRST_END: Rule = {
  read(xml, id, reading) {
    const clientIds = clientIdsOf(xml);
    const mark = (): void => {
      const ends = clientIds.flatMap((clientId) => reading.named('interface', clientId) ?? []);
      if (ends[0] !== lowest(ends)) reading.describe(id, { 'sv:firstEnd': ends[0] });
    };
    // An end that no node has gets its name only once the whole document is read.
    reading.later(() => reading.later(mark));
  },
  write(xml, id, writing) {
    const ends = writing.resources(id, 'topology:hasInterface');
    const end = writing.take(id, 'sv:firstEnd').find((stated) => ends.includes(stated.id))?.id ?? lowest(ends);
    const references = all(xml, 'interface_ref');
    const position = end === undefined ? -1 : clientIdsOf(xml).indexOf(writing.clientId(end));
    if (position > 0) replace(xml, 'interface_ref', [...references.splice(position, 1), ...references]);
  },
};

/** The link's bandwidth is that of its faster direction, so only a slower end needs to say what it sends. */
export const SENDS: Rule = {
  read(xml, _, reading) {
    const ends = clientIdsOf(xml);
    if (ends.length !== 2 || first(xml, [SHARED_VLAN, 'link_shared_vlan'])) return;
    const rates = ends.map((end) =>
      inRisingOrder(propertiesFrom(xml, end).map(({ attributes }) => attributes.capacity)).at(-1),
    );
    const [forward, back] = rates.map(Number) as [number, number];
    const slower = forward < back ? 0 : back < forward ? 1 : undefined;
    if (slower === undefined) return;
    reading.later(() => {
      const ids = ends.map((clientId) => reading.named('interface', clientId));
      const end = ids[slower];
      if (end && !ids.some((id) => undirectedEnds(reading).has(id)))
        reading.describe(end, { 'sv:sends': Math.min(forward, back) });
    });
  },
  write(xml, id, writing) {
    const ends = writing.resources(id, 'topology:hasInterface');
    for (const end of ends.length === 2 ? ends : []) {
      const bits = writing.takeOne(end, 'sv:sends')?.value;
      if (bits === undefined) continue;
      if (!first(xml, 'property')) replace(xml, 'property', directions(xml, 'client_id'));
      for (const property of all(xml, 'property'))
        setAttribute(property, 'capacity', property.attributes.capacity ?? 0);
      for (const property of propertiesFrom(xml, writing.clientId(end))) {
        if (CAPACITY.read(property.attributes.capacity ?? '') !== bits)
          setAttribute(property, 'capacity', CAPACITY.write(bits));
      }
    }
  },
};

const propertiesFrom = (link: Draft, clientId: string): Draft[] =>
  all(link, 'property').filter(({ attributes }) => attributes.source_id === clientId);

const undirected = new WeakMap<Reading, Set<string | undefined>>();

/** The interfaces of groups and volumes. Their links cannot tell two directions apart, so the faster is booked both ways. */
function undirectedEnds(reading: Reading): Set<string | undefined> {
  let ends = undirected.get(reading);
  if (!ends) {
    const graph = new GraphIndex(reading.quads);
    const holders = graph
      .subjects()
      .filter((id) => graph.is(id, 'compute:ServerCloud') || graph.is(id, 'storage:ISCSI'));
    ends = new Set(holders.flatMap((id) => graph.resources(id, 'topology:hasInterface')));
    undirected.set(reading, ends);
  }
  return ends;
}
