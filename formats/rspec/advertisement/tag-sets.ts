import { countTags, rangesOf, type TagSet, tagsOfRanges } from '../../../model/tags.ts';
import type { GraphBuilder } from '../../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri } from '../../../ontology/terms.ts';

export function describeTagSet(graph: GraphBuilder, id: string, tags: TagSet): string {
  const label = (tag: number): string =>
    graph.describe(`${id}/${tag}`, { 'rdf:type': iri('ethernet:VLAN'), 'layer:label_ID': tag });
  return graph.describe(id, {
    'rdf:type': iri('layer:LabelSet'),
    'domain:hasResourceType': iri('domain:VLAN'),
    'collections:size': countTags(tags),
    'collections:element': rangesOf(tags).map(([low, high]) =>
      low === high
        ? label(low)
        : graph.describe(`${id}/${low}-${high}`, {
            'rdf:type': iri('layer:LabelRange'),
            'layer:lowerBound': label(low),
            'layer:upperBound': label(high),
          }),
    ),
  });
}

export function tagsOfSets(graph: GraphIndex, sets: readonly string[]): TagSet {
  const bound = (element: string, end: 'layer:lowerBound' | 'layer:upperBound'): number =>
    graph.number(graph.resource(element, end) ?? element, 'layer:label_ID') ?? Number.NaN;
  const elements = sets.flatMap((set) => graph.resources(set, 'collections:element'));
  return tagsOfRanges(
    elements.map((element) => [bound(element, 'layer:lowerBound'), bound(element, 'layer:upperBound')]),
  );
}
