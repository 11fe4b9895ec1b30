import { DataFactory, type Quad } from 'n3';
import type { Domain } from '../model/domain.ts';
import type { Description, Graph } from '../ontology/description.ts';
import { term } from '../ontology/terms.ts';
import { UnreadableError } from '../ontology/unreadable.ts';
import { documentOf } from '../reasoner/advertisements/document.ts';
import { KnowledgeBase } from '../reasoner/knowledge-base.ts';
import { untypedDomain } from './manifest/typed-domain.ts';

/** The domains that advertisements offer, to be written as `format`. No rule is applied: converting does not validate. */
export function domainsIn(descriptions: readonly Description[], format: string): readonly Domain[] {
  const knowledge = new KnowledgeBase([]);
  const publication = knowledge.prepare(byDomain(descriptions).map((description) => [description.name, description]));
  const [reason] = publication.reasons;
  if (reason) throw new UnreadableError(reason.file ?? 'advertisement', reason.message, reason.line);
  publication.commit();
  if (descriptions[0] && knowledge.domains.length === 0) {
    throw new UnreadableError(descriptions[0].name, `it advertises no domain to write as ${format}`);
  }
  return knowledge.domains;
}

/** ORCA delegates a domain in several documents, one for each kind of resource. They are joined again. */
function byDomain(descriptions: readonly Description[]): Description[] {
  const joined = new Map<string, Description>();
  for (const [index, description] of descriptions.entries()) {
    const graph = undelegated(description.graph);
    const key = documentOf(description.name, { ...description, graph }).domains[0] ?? `${index}`;
    joined.set(key, { ...description, graph: [...(joined.get(key)?.graph ?? []), ...graph] });
  }
  return [...joined.values()];
}

/** In a delegation, the device `<domain>/vm` stands for the domain, and has its service. */
function undelegated(graph: Graph): Graph {
  const { namedNode, quad } = DataFactory;
  return graph.flatMap((stated): Quad[] => {
    const { subject, predicate, object } = stated;
    if (!/\/Domain\/\w+$/.test(subject.id) || untypedDomain(subject.id) === subject.id) return [stated];
    const domain = namedNode(untypedDomain(subject.id));
    if (object.equals(term('topology:NetworkDomain'))) return [];
    if (predicate.equals(term('domain:hasService'))) {
      return [
        quad(domain, predicate, object),
        quad(domain, term('rdf:type'), term('topology:NetworkDomain')),
        quad(domain, term('collections:element'), subject),
      ];
    }
    return predicate.equals(term('layer:isLabelProducer')) ? [quad(domain, predicate, object)] : [stated];
  });
}
