import { domainIndexAt } from '../../embedder/claims.ts';
import { namesIn } from '../../embedder/indexing/directory.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import type { Domain } from '../../model/domain.ts';
import { holdersIn } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import type { Publication } from '../../reasoner/knowledge-base.ts';

/** What real advertisements say of a neighbour's port, in order to link to it. */
const INTRODUCTIONS = new Set([iri('rdf:type'), iri('topology:hasURN')]);

export const hostNamesIn = ({ pools }: Domain): string[] =>
  pools.flatMap(({ hosts = [] }) => hosts.flatMap(({ id, aliases = [] }) => [localName(id), ...aliases]));

/** Each domain that publishing `graph` would bear on, with what the document does to it. */
export function* domainsTouched(
  substrate: Substrate,
  publication: Publication,
  graph: Graph,
): Generator<[domain: string | undefined, deed: string]> {
  const holderOf = (id: string): string | undefined => substrate.domains[domainIndexAt(substrate, id) ?? -1]?.id;

  for (const id of publication.domains) yield [id, 'defines or adds to'];
  for (const domain of publication.extracted) {
    const taking = (name: string): string => `takes the name "${name}" from`;
    // A name that the domain shares already was allowed by an operator.
    const before = substrate.domainOf(domain.id);
    const had = new Set(before && namesIn(before));
    for (const name of namesIn(domain).filter((name) => !had.has(name))) {
      for (const { id } of substrate.directory.candidates(name)) yield [holderOf(id), taking(name)];
      for (const { advertised } of substrate.hosts.named(name)) yield [holderOf(advertised.id), taking(name)];
    }
    // Hosts in different sites may share a name, but a host and another's domain or port may not.
    const hosts = domain.pools.flatMap((pool) => pool.hosts ?? []);
    for (const name of hosts.flatMap(({ id, aliases = [] }) =>
      (substrate.hosts.of(id) ? [] : [localName(id)]).concat(aliases),
    )) {
      for (const { id } of substrate.directory.candidates(name)) yield [holderOf(id), taking(name)];
    }
    for (const { id } of [...holdersIn(domain.pools), ...domain.ports, ...(domain.switches ?? [])])
      yield [holderOf(id), taking(id)];
  }
  for (const { subject, predicate } of graph) {
    if (INTRODUCTIONS.has(predicate.id)) continue;
    yield [holderOf(subject.id), `states ${localName(predicate.id)} of <${subject.id}> in`];
  }
}
