import type { Application } from '../../model/application.ts';
import type { Plan } from '../../model/plan.ts';
import type { Step } from '../../model/workflow.ts';
import type { Names } from '../assembly/names.ts';
import { addFacetSteps, orderByChannels } from './channel-steps.ts';
import { addExperimentSteps } from './experiment-steps.ts';
import { StepWriter } from './step-writer.ts';

/** The nodes' steps in the order that the channels ask for, and then the application's own. */
export function applicationSteps(
  application: Application,
  plan: Pick<Plan, 'nodes' | 'channels' | 'facets'>,
  nodeSteps: readonly Step[],
  names: Names,
): Step[] {
  const writer = new StepWriter(plan.nodes, nodeSteps, names);
  addFacetSteps(writer, plan.nodes, plan);
  orderByChannels(writer, application, plan);
  addExperimentSteps(writer, application);
  return writer.steps;
}
