import { compact, unlessEmpty } from '../model/collections.ts';
import type { Component } from '../model/domain.ts';
import { addedUp, componentMeasure } from '../model/hardware.ts';
import { localName } from '../model/names.ts';
import { type GraphBuilder, literal } from '../ontology/graph-builder.ts';
import { iri } from '../ontology/terms.ts';
import type { FactStore } from './sparql/fact-store.ts';
import { type Fields, numberIn } from './sparql/fields.ts';

type Field = 'host' | 'alias' | 'hardwareType' | 'component' | 'kind' | 'model' | 'count' | 'countsAs' | 'above';

/** What `hardware.rq` finds of each resource. */
export type HardwareRecords = ReadonlyMap<string, Fields<Field>>;

export const HARDWARE_QUERY = 'hardware';

export function queryHardware(store: FactStore): HardwareRecords {
  const isStated = (['sv:hasHost', 'sv:hardwareType', 'sv:hasComponent'] as const).some((term) =>
    store.terms.has(iri(term)),
  );
  return isStated ? store.records(HARDWARE_QUERY) : new Map();
}

/** A kind, a model or a hardware type is a name. A class stands for its own, so `sv:GPU` and `"GPU"` are one kind. */
export const hardwareName = (value: string): string =>
  /^(urn:|[a-z][a-z\d+.-]*:\/)\S+$/i.test(value) ? localName(value) : value.trim();

/** The holder's components, with those of one kind and model added up. `above` gives the classes above a name. */
export function componentsOf(
  holder: string,
  records: HardwareRecords,
  above: (name: string) => readonly string[] = () => [],
): Component[] {
  const stated = (records.get(holder)?.component ?? []).map((id): Component => {
    const record = records.get(id) ?? {};
    const kind = hardwareName(record.kind?.[0] ?? '');
    const model = hardwareName(record.model?.[0] ?? '') || undefined;
    const others = [...(record.countsAs ?? []).map(hardwareName), ...above(kind), ...(model ? above(model) : [])];
    const countsAs = [...new Set(others)].filter((name) => name !== kind && name !== model).sort();
    return compact({ kind, model, count: numberIn(record.count) ?? 1, countsAs: unlessEmpty(countsAs) });
  });
  return addedUp(stated);
}

/** The IRI that a written advertisement or manifest gives to a holder's components of one measure. */
export const componentId = (holder: string, measure: string): string => `${holder}/${encodeURIComponent(measure)}`;

export function describeComponents(
  graph: GraphBuilder,
  holder: string,
  components: readonly Component[] = [],
): string[] {
  return components.map((component) =>
    graph.describe(componentId(holder, componentMeasure(component)), {
      'sv:componentKind': literal(component.kind),
      'sv:model': literal(component.model),
      'sv:count': component.count,
      'sv:countsAs': component.countsAs?.map((name) => literal(name)),
    }),
  );
}
