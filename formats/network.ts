import type { Domain, Port } from '../model/domain.ts';
import { NO_TAGS } from '../model/tags.ts';

/** Characters that an IRI may not hold are percent-encoded. */
export function asIri(name: string): string {
  return name.trim().replace(/[\p{Cc} <>"{}|\\^`]/gu, encodeURIComponent);
}

/** A network with no compute, which takes a tag that it is given and can also pick one. */
export function networkDomain(
  facts: Pick<Domain, 'id' | 'name' | 'aliases' | 'translates' | 'ports' | 'location'> & Partial<Domain>,
): Domain {
  return {
    producesLabels: true,
    acceptsLabels: true,
    multipoint: false,
    pools: [],
    localTags: NO_TAGS,
    sharedTags: NO_TAGS,
    ...facts,
  };
}

/** In these formats a port's tags are always those on its wire. */
export function networkPort(
  facts: Pick<Port, 'id' | 'aliases' | 'linkTo' | 'bandwidth' | 'tags'> & Partial<Port>,
): Port {
  return { bindsWire: true, openflow: false, pools: [], ...facts };
}

export function smallest(limits: readonly (number | undefined | null)[]): number | undefined {
  const stated = limits.filter((limit) => typeof limit === 'number');
  return stated.length === 0 ? undefined : Math.min(...stated);
}
