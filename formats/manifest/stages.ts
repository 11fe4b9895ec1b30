import { DirectedGraph } from 'graphology';
import { topologicalGenerations } from 'graphology-dag';
import type { Step, Workflow } from '../../model/workflow.ts';

/** The steps in rounds: each waits only for earlier rounds. Within a round they keep the workflow's order. */
export function stagesOf({ steps }: Workflow): Step[][] {
  const positions = new Map(steps.map(({ id }, position) => [id, position]));
  const graph = new DirectedGraph();
  for (const position of steps.keys()) graph.addNode(position);
  for (const [position, { after }] of steps.entries()) {
    for (const earlier of after) graph.mergeEdge(positions.get(earlier), position);
  }
  return topologicalGenerations(graph).map((stage) =>
    stage
      .map(Number)
      .sort((a, b) => a - b)
      .map((position) => steps[position] as Step),
  );
}
