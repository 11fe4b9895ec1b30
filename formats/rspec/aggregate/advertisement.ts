import { remainingDomains } from '../../../embedder/algebra/remaining.ts';
import type { Substrate } from '../../../embedder/substrate.ts';
import type { Domain } from '../../../model/domain.ts';
import { type BookedSnapshot, bookedOf } from '../../../service/work/booked-snapshot.ts';
import { draftAdvertisement } from '../advertisement/from-domains.ts';
import { formatRspec, SCHEMA_LOCATION } from '../documents.ts';
import { ensure } from '../mapping/draft.ts';
import { RSPEC } from '../namespaces.ts';
import { STITCHING_ROOT } from '../stitching/extension.ts';

export interface AdvertisementOrder {
  readonly url: string;
  readonly generated: string;
  /** If given, only what it leaves free is advertised. */
  readonly booked?: BookedSnapshot;
}

export function writeAdvertisement({ url, generated, booked }: AdvertisementOrder, whole: Substrate): string {
  const domains = booked ? remainingDomains({ whole, used: bookedOf(booked) }).map(withoutFullPools) : whole.domains;
  const rspec = draftAdvertisement(domains, { urlOf: () => url });
  Object.assign(rspec.attributes, { generated, [SCHEMA_LOCATION]: `${RSPEC} ${RSPEC}/ad.xsd` });
  ensure(rspec, STITCHING_ROOT).attributes.lastUpdateTime = generated;
  return formatRspec(rspec);
}

function withoutFullPools(domain: Domain): Domain {
  return { ...domain, pools: domain.pools.filter(({ capacity }) => !Object.values(capacity).includes(0)) };
}
