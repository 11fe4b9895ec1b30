import { Instances } from '../../model/instances.ts';
import { holderKey } from '../../model/peers.ts';
import type { PlacedNode } from '../../model/plan.ts';
import type { Binding, Step } from '../../model/workflow.ts';
import { type Names, nodeName } from '../assembly/names.ts';

/** A step whose order is still being worked out. */
export type OpenStep = Omit<Step, 'after'> & { readonly after: string[] };

type Details = Pick<Step, 'binding' | 'package' | 'process' | 'quorum'>;

/** Adds an application's steps to those of its nodes. */
export class StepWriter {
  readonly steps: OpenStep[];
  readonly instances: Instances;
  readonly #holders: Map<string, OpenStep>;

  constructor(
    nodes: readonly PlacedNode[],
    nodeSteps: readonly Step[],
    private readonly names: Names,
  ) {
    this.instances = new Instances(nodes);
    this.steps = nodeSteps.map((step) => ({ ...step, after: [...step.after] }));
    this.#holders = new Map(this.steps.map((step) => [step.element, step]));
  }

  /** The step of a placed node, or of a facet port that is bound on it. */
  stepOf(node: string, binding?: Partial<Binding>): OpenStep {
    return this.#holders.get(holderKey(node, binding)) as OpenStep;
  }

  /** A step on a node, which waits for that node. */
  addOn(node: PlacedNode, kind: Step['kind'], name: string, details: Details): OpenStep {
    const after = [this.stepOf(node.id).id];
    const step = this.#add(`${name}@${nodeName(node)}`, {
      kind,
      element: node.id,
      domain: node.domain,
      after,
      ...details,
    });
    if (details.binding) this.#holders.set(holderKey(node.id, details.binding), step);
    return step;
  }

  /** No provider takes part in a barrier. It has the domain of a step that it waits for. */
  addBarrier(name: string, element: string, earlier: readonly OpenStep[], details: Details = {}): OpenStep {
    const { domain } = earlier[0] as OpenStep;
    return this.#add(name, { kind: 'barrier', element, domain, after: earlier.map(({ id }) => id), ...details });
  }

  #add(name: string, rest: Omit<OpenStep, 'id' | 'produces' | 'consumes'>): OpenStep {
    const step = { id: this.names.step(name, rest.element), ...rest, produces: [], consumes: [] };
    this.steps.push(step);
    return step;
  }
}
