import { createHash } from 'node:crypto';
import type { Hop, Plan, RoutedLink } from '../../model/plan.ts';
import type { SliceFacts } from './slice-facts.ts';
import { typedDomain } from './typed-domain.ts';

/** ORCA names a reservation by a random UUID. Ours have that form, and are the same each time. */
function uuidOf(text: string): string {
  const hex = createHash('sha1').update(text).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-5${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export function pathId(link: RoutedLink, position: number): string {
  return `${link.id}/path/${position}`;
}

/** The IRIs of a hop and of the border after it. The slice's id keeps them apart from another slice's. */
export function partIds(
  slice: SliceFacts,
  path: string,
  position: number,
  hop: Hop,
): { hopId: string; borderId?: string } {
  const uuid = uuidOf(`${slice.id ?? ''}\n${path}\n${position}`);
  const hopId = `${typedDomain(hop.domain, 'circuit')}/${uuid}/vlan`;
  return hop.out ? { hopId, borderId: `${hop.out.port}/${uuid}` } : { hopId };
}

/** The link of each hop and border in a plan's manifest. ORCA's modify requests remove a link by naming these. */
export function circuitParts(plan: Plan, slice: SliceFacts = {}): Map<string, string> {
  const links = new Map<string, string>();
  for (const link of plan.links) {
    for (const [number, path] of link.paths.entries()) {
      for (const [position, hop] of path.entries()) {
        for (const id of Object.values(partIds(slice, pathId(link, number), position, hop))) links.set(id, link.id);
      }
    }
  }
  return links;
}
