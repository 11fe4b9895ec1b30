import { remainingDomains } from '../../embedder/algebra/remaining.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { aggregateRspec } from '../../formats/rspec/advertisement/write.ts';
import { readLocalRspec } from '../../formats/rspec/local-part.ts';
import { type Manifest, type ManifestOptions, manifestRspec } from '../../formats/rspec/manifest/write.ts';
import type { Domain } from '../../model/domain.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { type BookedSnapshot, bookedOf } from './booked-snapshot.ts';
import { type Reading, readingOf } from './reading.ts';
import { graphOf } from './triples.ts';
import type { Planned } from './writing.ts';

/* The RSpecs that a GENI aggregate reads and writes, as tasks. */

export interface RequestOrder {
  readonly rspec: string;
  /** If given, only these aggregates' hops keep their suggested tags. The others take any tag in their range. */
  readonly firm?: readonly string[];
}

export type ManifestOrder = Planned & Pick<ManifestOptions, 'creator' | 'usernames' | 'hosts'>;

export interface AdvertisementOrder {
  readonly url: string;
  readonly generated: string;
  /** If given, only what it leaves free is advertised. */
  readonly booked?: BookedSnapshot;
}

export async function readLocalPart(
  { rspec, firm }: RequestOrder,
  rules: Rules,
  substrate: Substrate,
): Promise<Reading & { readonly expires?: number }> {
  const { description, expires } = await readLocalRspec({ name: 'rspec', content: rspec }, substrate, firm);
  return { ...readingOf(description, rules), expires };
}

export function writeManifest(order: ManifestOrder, substrate: Substrate): Promise<Manifest> {
  const { triples, request, plan, ...options } = order;
  return manifestRspec(graphOf(triples), request, plan, { ...options, substrate, sliceUrn: order.slice?.name });
}

export function writeAdvertisement({ url, generated, booked }: AdvertisementOrder, whole: Substrate): string {
  const domains = booked ? remainingDomains({ whole, used: bookedOf(booked) }).map(withoutFullPools) : whole.domains;
  return aggregateRspec(domains, url, generated);
}

function withoutFullPools(domain: Domain): Domain {
  return { ...domain, pools: domain.pools.filter(({ capacity }) => !Object.values(capacity).includes(0)) };
}
