import { DataFactory, type Quad } from 'n3';
import type { Domain } from '../../../model/domain.ts';
import { parseUrn } from '../../../model/urn.ts';
import type { Description, Graph } from '../../../ontology/description.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { term } from '../../../ontology/terms.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { documentOf } from '../../../reasoner/advertisements/document.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { untypedDomain } from '../../manifest/typed-domain.ts';
import { formatRspec, SCHEMA_LOCATION } from '../documents.ts';
import { ensure } from '../mapping/draft.ts';
import { STITCHING_ROOT } from '../mapping/stitching.ts';
import { RSPEC } from '../namespaces.ts';
import { draftAdvertisement } from './from-domains.ts';

/** The domains of NDL-OWL advertisements, in one RSpec. No rule is applied: converting does not validate. */
export function advertisementsRspec(descriptions: readonly Description[]): string {
  const knowledge = new KnowledgeBase([]);
  const publication = knowledge.prepare(byDomain(descriptions).map((description) => [description.name, description]));
  const [reason] = publication.reasons;
  if (reason) throw new UnreadableError(reason.file ?? 'advertisement', reason.message, reason.line);
  publication.commit();
  if (descriptions[0] && knowledge.domains.length === 0) {
    throw new UnreadableError(descriptions[0].name, 'it advertises no domain to write as an RSpec');
  }
  const stated = new GraphIndex(descriptions.flatMap(({ graph }) => graph));
  const rspec = draftAdvertisement(knowledge.domains, {
    urlOf: ({ id }) => stated.text(id, 'topology:hasURL'),
    farUrnOf: (id) =>
      stated
        .objects(id, 'topology:hasURN')
        .map(({ value }) => value.trim())
        .find(parseUrn),
  });
  return formatRspec(rspec);
}

/** What an aggregate at `url` lists as its resources. */
export function aggregateRspec(domains: readonly Domain[], url: string, generated: string): string {
  const rspec = draftAdvertisement(domains, { urlOf: () => url });
  Object.assign(rspec.attributes, { generated, [SCHEMA_LOCATION]: `${RSPEC} ${RSPEC}/ad.xsd` });
  ensure(rspec, STITCHING_ROOT).attributes.lastUpdateTime = generated;
  return formatRspec(rspec);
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
