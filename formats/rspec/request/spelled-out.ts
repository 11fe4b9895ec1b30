import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri } from '../../../ontology/terms.ts';
import { isA } from './classes.ts';
import { subjectsWith, without, withoutImpliedEnds } from './stitch-ends.ts';

/** An RSpec lists every node, and has no defaults: this states on each node what the request leaves implied. */
export function spelledOut(stated: Graph, reservation: string): Graph {
  const graph = without(withoutImpliedEnds(stated), subjectsWith(stated, 'sv:derivedFromRspec'));
  const index = new GraphIndex(graph);
  const added = new GraphBuilder();
  const listed = new Set(index.resources(reservation, 'collections:element'));
  const ends = new Set([...listed].flatMap((id) => index.resources(id, 'topology:hasInterface')));
  for (const id of index.subjects()) {
    const isMachine = isA(id, 'compute:ComputeElement', index);
    const isNode = isMachine || isA(id, 'storage:NetworkStorage', index);
    added.describe(id, { 'topology:hasInterface': index.resources(id, 'sv:foreignEnd') });
    if (!listed.has(id)) {
      const isReached = index.resources(id, 'topology:hasInterface').some((end) => ends.has(end));
      if (!isReached || !(isNode || index.is(id, 'topology:Device'))) continue;
      added.describe(reservation, { 'collections:element': id });
    }
    const inherit = (property: 'request:inDomain' | 'compute:diskImage'): void => {
      if (!index.objects(id, property)[0]) added.describe(id, { [property]: index.objects(reservation, property) });
    };
    if (isNode) inherit('request:inDomain');
    if (isMachine) inherit('compute:diskImage');
  }
  const defaults = [iri('request:inDomain'), iri('compute:diskImage')];
  const isRestated = ({ subject, predicate, object }: Graph[number]): boolean =>
    object.id === iri('topology:NetworkDomain') ||
    (subject.id === reservation && defaults.includes(predicate.id)) ||
    predicate.id === iri('sv:foreignEnd');
  return graph.filter((quad) => !isRestated(quad)).concat(added.quads);
}
