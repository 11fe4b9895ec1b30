import type { Substrate } from '../../../embedder/substrate.ts';
import type { Domain } from '../../../model/domain.ts';
import type { Graph } from '../../../ontology/description.ts';
import { type PackedGraph, packGraph } from '../../../ontology/packed-graph.ts';
import { vocabulary } from '../../../ontology/vocabulary.ts';
import { entailedGraphOf, type View } from '../../../reasoner/advertisements/view.ts';
import { type Derivation, derive } from '../../../reasoner/inference/derive.ts';
import type { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { domainSummary } from './federation.ts';
import { advertisementGraphName, DERIVED_GRAPH, FEDERATION_GRAPH, ONTOLOGY_GRAPH } from './names.ts';

const entailed = new WeakMap<View, PackedGraph>();

/** What the operator's rules derive. They see what the endpoint shows of the advertisements, and nothing of slices. */
export function derivedGraph(rules: readonly Derivation[], knowledge: KnowledgeBase, substrate: Substrate): Graph {
  const advertisements = [...knowledge.views()].map(([name, view]) => {
    const graph = entailed.get(view) ?? packGraph(entailedGraphOf(view));
    entailed.set(view, graph);
    return [advertisementGraphName(name), graph] as const;
  });
  const summaryOf = ({ id }: Domain, index: number) =>
    [FEDERATION_GRAPH, packGraph(domainSummary(substrate, index, knowledge.documentsOf(id)))] as const;
  const ontology = [ONTOLOGY_GRAPH, packGraph(vocabulary())] as const;
  return derive(rules, [ontology, ...advertisements, ...substrate.domains.map(summaryOf)], DERIVED_GRAPH);
}
