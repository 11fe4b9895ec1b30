import type { Domain } from '../../model/domain.ts';
import { switchHopsOf } from '../../model/paths.ts';
import type { Path, TaggedPort } from '../../model/plan.ts';
import type { Substrate } from '../substrate.ts';

/** One domain's share of a stretch. */
export interface Crossing {
  /** The hop's position on the path. */
  readonly position: number;
  /** Undefined if the domain's advertisement has been withdrawn. */
  readonly domain: Domain | undefined;
  readonly ports: TaggedPort[];
}

/** Cuts a path at each switch that translates. A translator is on the stretches on both its sides. */
export function stretchesOf(substrate: Substrate, path: Path): Crossing[][] {
  const stretches: Crossing[][] = [[]];
  for (const [position, hop] of path.entries()) {
    const domain = substrate.domainOf(hop.domain);
    stretches.at(-1)?.push({ position, domain, ports: [] });
    for (const { in: entry, out } of switchHopsOf(hop)) {
      if (entry) stretches.at(-1)?.at(-1)?.ports.push(entry);
      if (entry && out && (entry.tag !== out.tag || substrate.translatesAt(entry.port)))
        stretches.push([{ position, domain, ports: [] }]);
      if (out) stretches.at(-1)?.at(-1)?.ports.push(out);
    }
  }
  return stretches;
}
