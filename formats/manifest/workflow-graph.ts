import { type ConsumedLabel, type ProducedLabel, STEP_KINDS, type Step, type Workflow } from '../../model/workflow.ts';
import type { Graph } from '../../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { type TermName, term } from '../../ontology/terms.ts';
import { readWork, workStatements } from './application-graph.ts';
import { describeActions, readActions } from './inside-graph.ts';
import { describeInOrder, inOrder } from './ordered.ts';

const STEP_CLASSES: Readonly<Record<Step['kind'], TermName>> = {
  node: 'sv:NodeStep',
  circuit: 'sv:CircuitStep',
  facet: 'sv:FacetStep',
  software: 'sv:SoftwareStep',
  process: 'sv:ProcessStep',
  barrier: 'sv:BarrierStep',
};

/** The workflow as RDF, under the IRI `id`. */
export function workflowGraph({ steps }: Workflow, id: string): Graph {
  const graph = new GraphBuilder();
  const iris = new Map(steps.map((step, position) => [step.id, `${id}/step/${position}`]));
  const described = describeInOrder(graph, `${id}/step`, steps, (step, stepIri) => ({
    'rdf:type': term(STEP_CLASSES[step.kind]),
    'sv:stepId': literal(step.id),
    'sv:provisions': step.element,
    'sv:performedBy': step.domain,
    'sv:after': step.after.map((earlier) => iris.get(earlier)),
    'sv:produces': describeInOrder(graph, `${stepIri}/produces`, step.produces, labelStatements),
    'sv:consumes': describeInOrder(graph, `${stepIri}/consumes`, step.consumes, labelStatements),
    'sv:action': describeActions(graph, stepIri, step.actions),
    ...workStatements(graph, stepIri, step),
  }));
  graph.describe(id, { 'rdf:type': term('sv:Workflow'), 'sv:step': described });
  return graph.quads;
}

function labelStatements({ label, link, ports, planned, allowed }: Partial<ConsumedLabel & ProducedLabel>): Statements {
  return {
    'sv:labelName': literal(label),
    'sv:ofLink': link,
    'sv:carriedOn': ports,
    'sv:plannedTag': planned,
    'sv:allowedTags': literal(allowed),
  };
}

export function readWorkflow(graph: GraphIndex, id: string | undefined): Workflow {
  const stepId = (step: string): string => graph.text(step, 'sv:stepId') ?? step;
  const readLabel = (label: string): Omit<ConsumedLabel, 'link'> => {
    const planned = graph.number(label, 'sv:plannedTag');
    return {
      label: graph.text(label, 'sv:labelName') ?? label,
      ports: graph.resources(label, 'sv:carriedOn').sort(),
      ...(planned !== undefined && { planned }),
    };
  };
  const readStep = (step: string): Step => ({
    id: stepId(step),
    kind: STEP_KINDS.find((kind) => graph.is(step, STEP_CLASSES[kind])) ?? 'circuit',
    element: graph.resource(step, 'sv:provisions') ?? '',
    domain: graph.resource(step, 'sv:performedBy') ?? '',
    after: graph.resources(step, 'sv:after').map(stepId).sort(),
    produces: inOrder(graph, graph.resources(step, 'sv:produces')).map((label) => ({
      ...readLabel(label),
      planned: graph.number(label, 'sv:plannedTag') ?? 0,
      allowed: graph.text(label, 'sv:allowedTags') ?? '',
    })),
    consumes: inOrder(graph, graph.resources(step, 'sv:consumes')).map((label) => ({
      ...readLabel(label),
      link: graph.resource(label, 'sv:ofLink') ?? '',
    })),
    ...readActions(graph, step),
    ...readWork(graph, step),
  });
  return { steps: inOrder(graph, graph.resources(id, 'sv:step')).map(readStep) };
}
