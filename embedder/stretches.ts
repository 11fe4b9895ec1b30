import type { Domain } from '../model/domain.ts';
import { portsOfHop } from '../model/paths.ts';
import type { Path, TaggedPort } from '../model/plan.ts';
import type { Substrate } from './substrate.ts';

/** One domain's share of a stretch. */
export interface Crossing {
  /** The hop's position on the path. */
  readonly position: number;
  /** Undefined if the domain's advertisement has been withdrawn. */
  readonly domain: Domain | undefined;
  readonly ports: TaggedPort[];
}

/** Cuts a path at each domain that translates. A translator is on the stretches on both its sides. */
export function stretchesOf(substrate: Substrate, path: Path): Crossing[][] {
  const stretches: Crossing[][] = [[]];
  for (const [position, hop] of path.entries()) {
    const domain = substrate.domains[substrate.domainIndexOf(hop.domain) ?? -1];
    const cuts = hop.in && hop.out && (domain?.translates || hop.in.tag !== hop.out.tag);
    stretches.at(-1)?.push({ position, domain, ports: cuts && hop.in ? [hop.in] : portsOfHop(hop) });
    if (cuts && hop.out) stretches.push([{ position, domain, ports: [hop.out] }]);
  }
  return stretches;
}
