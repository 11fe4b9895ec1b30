import type { Application } from '../../model/application.ts';
import { localName } from '../../model/names.ts';
import type { PlacedNode } from '../../model/plan.ts';
import { nodeName } from '../assembly/names.ts';
import type { OpenStep, StepWriter } from './step-writer.ts';

/** Each machine gets its packages one after another, and then runs its processes as their predecessors allow. */
export function addExperimentSteps(writer: StepWriter, { software, processes, barriers }: Application): void {
  const machinesOf = (on: readonly string[]): PlacedNode[] => on.flatMap((group) => writer.instances.all(group));
  const installed = new Map<string, OpenStep>();
  const readyStep = ({ id }: PlacedNode): OpenStep => installed.get(id) ?? writer.stepOf(id);
  for (const { id, on, ...details } of software) {
    for (const node of machinesOf(on)) {
      const step = writer.addOn(node, 'software', localName(id), { package: details });
      step.after.push(readyStep(node).id);
      installed.set(node.id, step);
    }
  }

  // By process or barrier, and then by machine: its own step, which for a barrier is its arrival.
  const own = new Map<string, Map<string, OpenStep>>();
  const ownSteps = (ids: readonly string[], node: PlacedNode): OpenStep[] =>
    ids.flatMap((id) => own.get(id)?.get(node.id) ?? []);
  for (const { id, on, after: _, ...details } of processes) {
    const add = (node: PlacedNode): OpenStep => writer.addOn(node, 'process', localName(id), { process: details });
    own.set(id, new Map(machinesOf(on).map((node) => [node.id, add(node)])));
  }

  const opened = new Map<string, OpenStep>();
  for (const { id, on, quorum } of barriers) {
    const machines = machinesOf(on);
    if (machines.length === 0) continue;
    const isPartial = quorum !== undefined && quorum < machines.length;
    const name = localName(id);
    const arrivals = machines.map((node) => writer.addBarrier(`${name}@${nodeName(node)}`, id, [readyStep(node)]));
    own.set(id, new Map(machines.map((node, index) => [node.id, arrivals[index] as OpenStep])));
    opened.set(id, writer.addBarrier(name, id, arrivals, isPartial ? { quorum } : {}));
  }

  for (const { id, on, after } of [...processes, ...barriers]) {
    const gates = after.flatMap((earlier) => opened.get(earlier) ?? []);
    for (const node of machinesOf(on)) {
      const earlier = [readyStep(node), ...ownSteps(after, node), ...gates];
      for (const step of earlier) own.get(id)?.get(node.id)?.after.push(step.id);
    }
  }
}
