import type { Domain } from '../../reasoner/domain.ts';
import type { Publication } from '../../reasoner/knowledge-base.ts';
import type { Federation } from '../federation.ts';

/**
 * A domain of someone else's that a publication would define, add facts to or take a name from. `isOwn` tells the
 * publisher's advertisements from the rest.
 */
export function trespassOf(
  { knowledge, substrate }: Federation,
  publication: Publication,
  isOwn: (advertisement: string) => boolean,
): string | undefined {
  const namesakesOf = ({ id, name, aliases, ports, pools }: Domain): (Domain | undefined)[] => [
    ...[id, name, ...aliases].map((spelling) => substrate.findDomain(spelling)),
    ...ports.flatMap((port) => [port.id, ...port.aliases]).map((spelling) => substrate.findPort(spelling)?.domain),
    ...pools.map((pool) => substrate.domains[substrate.offerOf(pool.id)?.site ?? -1]),
  ];
  const namesakes = publication.extracted.flatMap(namesakesOf).flatMap((domain) => domain?.id ?? []);
  return [...publication.domains, ...namesakes].find((id) => !knowledge.documentsOf(id).every(isOwn));
}
