import { localName } from '../../ontology/terms.ts';
import type { Request } from '../../reasoner/request.ts';
import type { PlacedNode, Plan } from '../plan.ts';
import type { Substrate } from '../substrate.ts';
import type { Step, Workflow } from '../workflow.ts';
import { CircuitWriter } from './circuits.ts';
import type { TagChoices } from './links.ts';
import { Names } from './names.ts';

export function workflowOf(
  substrate: Substrate,
  request: Request,
  { nodes, links }: Pick<Plan, 'nodes' | 'links'>,
  choices: TagChoices,
  previous: Plan | undefined,
): Workflow {
  const names = new Names(previous);
  const circuits = new CircuitWriter(substrate, names, choices);
  const joints = new Map(links.map((link) => [link.id, circuits.add(link)]));

  const stepIds = new Map<string, string[]>(request.nodes.map(({ id }) => [id, []]));
  const named = nodes.map((node) => {
    const id = names.step(nameOf(node), node.id);
    stepIds.get(node.group ?? node.id)?.push(id);
    return { node, id };
  });
  const awaited = new Map(
    request.nodes.map(({ id, dependsOn }) => [id, dependsOn.flatMap((other) => stepIds.get(other) ?? [])]),
  );

  const nodeSteps = named.map(({ node, id }): Step => {
    const joined = [...new Set(node.interfaces.map(({ link }) => link))].flatMap(
      (link) => joints.get(link)?.get(node.domain) ?? [],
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
  return {
    steps: [...circuits.steps, ...nodeSteps].map((step) =>
      step.after.length < 2 ? step : { ...step, after: [...new Set(step.after)].sort() },
    ),
  };
}

function nameOf({ id, group }: PlacedNode): string {
  return group ? localName(group) + id.slice(group.length) : localName(id);
}
