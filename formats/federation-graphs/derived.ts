import { Substrate } from '../../embedder/substrate.ts';
import type { Domain } from '../../model/domain.ts';
import type { Graph } from '../../ontology/description.ts';
import { type PackedGraph, packGraph } from '../../ontology/packed-graph.ts';
import { vocabulary } from '../../ontology/vocabulary.ts';
import { entailedGraphOf, type View } from '../../reasoner/advertisements/view.ts';
import { classified, type Derivation, derive } from '../../reasoner/inference/derive.ts';
import type { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { derivationsIn } from '../../reasoner/validation/rules.ts';
import { federationPart } from './federation.ts';
import { advertisementGraphName, DERIVED_GRAPH, FEDERATION_GRAPH, ONTOLOGY_GRAPH } from './names.ts';

const entailed = new WeakMap<View, PackedGraph>();

/** What the operator's rules derive, and the substrate whose domains are in those classes too. */
export function withDerivedClasses(
  knowledge: KnowledgeBase,
  advertised: Substrate,
): { derived: Graph; substrate: Substrate } {
  const rules = derivationsIn(knowledge.rules);
  const known = knowledge.declaredClasses.concat(rules.flatMap(({ classes }) => classes));
  if (rules.length + known.length === 0) return { derived: [], substrate: advertised };
  const derived = rules.length > 0 ? derivedGraph(rules, knowledge, advertised) : [];
  return { derived, substrate: new Substrate(classified(advertised.domains, derived, known), advertised) };
}

/** The rules see what the endpoint shows of the advertisements, and nothing of slices. */
function derivedGraph(rules: readonly Derivation[], knowledge: KnowledgeBase, substrate: Substrate): Graph {
  const advertisements = [...knowledge.views()].map(([name, view]) => {
    const graph = entailed.get(view) ?? packGraph(entailedGraphOf(view));
    entailed.set(view, graph);
    return [advertisementGraphName(name), graph] as const;
  });
  const summaryOf = ({ id }: Domain, index: number) =>
    [FEDERATION_GRAPH, packGraph(federationPart(substrate, index, knowledge.documentsOf(id)))] as const;
  const ontology = [ONTOLOGY_GRAPH, packGraph(vocabulary())] as const;
  return derive(rules, [ontology, ...advertisements, ...substrate.domains.map(summaryOf)], DERIVED_GRAPH);
}
