import { sortedSet } from '../../model/collections.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Step, Workflow } from '../../model/workflow.ts';
import { applicationSteps } from '../applications/steps.ts';
import type { Substrate } from '../substrate.ts';
import { CircuitWriter } from './circuits.ts';
import { dependenciesOf } from './dependencies.ts';
import type { TagChoices } from './links.ts';
import { Names, nodeName } from './names.ts';

export function workflowOf(
  substrate: Substrate,
  request: Request,
  plan: Omit<Plan, 'outcome' | 'workflow' | 'warnings'>,
  choices: TagChoices,
  previous: Plan | undefined,
): Workflow {
  const { nodes, links } = plan;
  const names = new Names(previous);
  const circuits = new CircuitWriter(substrate, names, choices);
  const joints = new Map(links.map((link) => [link.id, circuits.add(link)]));

  const stepsOf = new Map<string, Pick<Step, 'id' | 'domain'>[]>(request.nodes.map(({ id }) => [id, []]));
  const named = nodes.map((node) => {
    const id = names.step(nodeName(node), node.id);
    stepsOf.get(node.group ?? node.id)?.push({ id, domain: node.domain });
    return { node, id };
  });
  const { awaited, barriers } = dependenciesOf(request.nodes, stepsOf, names);

  const nodeSteps = named.map(({ node, id }): Step => {
    const device = substrate.switches[substrate.poolOf(node.pool)?.switch ?? -1]?.id ?? node.domain;
    const joined = [...new Set(node.interfaces.map(({ link }) => link))].flatMap(
      (link) => joints.get(link)?.get(device) ?? joints.get(link)?.get(node.domain) ?? [],
    );
    const after = joined.flatMap((joint) => joint.after).concat(awaited.get(node.group ?? node.id) ?? []);
    return {
      id,
      kind: 'node',
      element: node.id,
      domain: node.domain,
      after,
      produces: [],
      consumes: joined.map(({ consumes }) => consumes),
    };
  });
  const { application } = request;
  const steps = application ? applicationSteps(application, plan, nodeSteps, names) : nodeSteps;
  return {
    steps: [...circuits.steps, ...steps, ...barriers].map((step) =>
      step.after.length < 2 ? step : { ...step, after: sortedSet(step.after) },
    ),
  };
}
