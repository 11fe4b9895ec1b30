import { measuresOf, type Resources } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import type { PlacedNode } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { RequestNode } from '../../model/request.ts';
import { bundledSizes } from '../../reasoner/resource-types.ts';
import type { Substrate } from '../substrate.ts';

const isWithin = (size: Resources, limit: Resources): boolean =>
  measuresOf(size).every((measure) => (size[measure] ?? 0) <= (limit[measure] ?? Number.POSITIVE_INFINITY));

/** A pool that is only a sum cannot say whether any one of its hosts holds an unusually large node. */
export function oversizeWarnings(
  substrate: Substrate,
  asked: readonly RequestNode[],
  placed: readonly PlacedNode[],
): Reason[] {
  const unwarned = new Map(asked.flatMap(({ id, kind, size }) => (size && kind !== 'volume' ? [[id, size]] : [])));
  return placed.flatMap(({ id, group: element = id, pool, host, domain }) => {
    const size = host === undefined && unwarned.get(element);
    if (!size) return [];
    const unit = substrate.poolOf(pool)?.advertised.unit;
    if ((unit && isWithin(size, unit)) || bundledSizes().some((usual) => isWithin(size, usual))) return [];
    unwarned.delete(element);
    const site = substrate.domainOf(domain)?.name ?? localName(domain);
    const message = `${localName(element)} is larger than any usual size, and ${site} does not list its hosts, so it may fit on none of them.`;
    return { code: 'oversize-node', message, element, domain };
  });
}
