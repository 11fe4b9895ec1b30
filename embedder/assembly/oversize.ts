import { measuresOf, type PoolMeasure, type Resources } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import type { PlacedNode } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { RequestNode } from '../../model/request.ts';
import { bundledSizes } from '../../reasoner/resource-types.ts';
import type { Substrate } from '../substrate.ts';

/** Where an advertisement does not say how large one host is, nobody can tell whether an unusually large node fits. */
export function oversizeWarnings(
  substrate: Substrate,
  asked: readonly RequestNode[],
  placed: readonly PlacedNode[],
): Reason[] {
  const unwarned = new Map(asked.flatMap(({ id, kind, size }) => (size && kind !== 'volume' ? [[id, size]] : [])));
  return placed.flatMap(({ id, group: element = id, pool, host, domain }) => {
    const size = unwarned.get(element);
    if (!size) return [];
    const listed = host === undefined ? undefined : substrate.hosts.of(host)?.advertised;
    const isChecked = (measure: PoolMeasure): boolean => (listed?.unit ?? listed?.capacity)?.[measure] !== undefined;
    const holds = (limit: Resources = {}): boolean =>
      measuresOf(size).every((measure) => isChecked(measure) || (size[measure] ?? 0) <= (limit[measure] ?? 0));
    if (holds(substrate.poolOf(pool)?.advertised.unit) || bundledSizes().some(holds)) return [];
    unwarned.delete(element);
    const site = substrate.domainOf(domain)?.name ?? localName(domain);
    const message = `${localName(element)} is larger than any usual size, and ${site} does not say how large its hosts are, so it may not fit.`;
    return { code: 'oversize-node', message, element, domain };
  });
}
