import type { Substrate } from '../../embedder/substrate.ts';
import { localName } from '../../model/names.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import type { Publication } from '../../reasoner/knowledge-base.ts';

/** What real advertisements say of a neighbour's port, in order to link to it. */
const INTRODUCTIONS = new Set([iri('rdf:type'), iri('topology:hasURN')]);

/** Anyone may nickname a port `uplink`; an IRI or URN has one owner. */
const isGlobal = (alias: string): boolean => URL.canParse(alias.trim());

/** Each domain that publishing `graph` would bear on, with what the document does to it. */
export function* domainsTouched(
  substrate: Substrate,
  publication: Publication,
  graph: Graph,
): Generator<[domain: string | undefined, deed: string]> {
  const holderOf = (id: string): string | undefined =>
    substrate.domains[substrate.domainIndexOf(id) ?? substrate.portOf(id)?.domain ?? substrate.poolOf(id)?.site ?? -1]
      ?.id;

  for (const id of publication.domains) yield [id, 'defines or adds to'];
  for (const { id, name, aliases, ports, pools } of publication.extracted) {
    const taking = (spelling: string): string => `takes the name "${spelling}" from`;
    for (const spelling of [id, name, ...aliases]) yield [substrate.findDomain(spelling)?.id, taking(spelling)];
    for (const spelling of ports.flatMap((port) => [port.id, ...port.aliases.filter(isGlobal)])) {
      yield [substrate.findPort(spelling)?.domain.id, taking(spelling)];
    }
    for (const pool of pools) yield [holderOf(pool.id), taking(pool.id)];
  }
  for (const { subject, predicate } of graph) {
    if (INTRODUCTIONS.has(predicate.id)) continue;
    yield [holderOf(subject.id), `states ${localName(predicate.id)} of <${subject.id}> in`];
  }
}
