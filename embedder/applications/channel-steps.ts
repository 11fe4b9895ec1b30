import type { Application } from '../../model/application.ts';
import { numbersIn } from '../../model/instances.ts';
import { localName } from '../../model/names.ts';
import type { PlacedNode } from '../../model/plan.ts';
import { countTags, NO_TAGS, parseTags } from '../../model/tags.ts';
import { portAt } from './scopes.ts';
import type { OpenStep, StepWriter } from './step-writer.ts';
import type { WiredApplication } from './wire-application.ts';

/** With more wires than this for each instance, sources wait at one barrier and not for their own targets. */
const MOST_DIRECT_WAITS = 8;

export function addFacetSteps(
  writer: StepWriter,
  nodes: readonly PlacedNode[],
  { facets = [] }: WiredApplication,
): void {
  const placed = new Map(facets.length > 0 ? nodes.map((node) => [node.id, node]) : []);
  for (const { id: instance, bindings } of facets) {
    for (const { port, node } of bindings) {
      const name = `${localName(instance)}/${localName(port)}`;
      writer.addOn(placed.get(node) as PlacedNode, 'facet', name, { binding: { instance, port } });
    }
  }
}

/** A source starts after its targets. */
export function orderByChannels(
  writer: StepWriter,
  application: Application,
  { channels = [] }: WiredApplication,
): void {
  const stated = new Map(application.channels.map((channel) => [channel.id, channel]));
  const sizeOf = (members: string): number => countTags(parseTags(members) ?? NO_TAGS);
  for (const { id, instance, wires } of channels) {
    const channel = stated.get(id);
    if (!channel?.ordered) continue;
    const stepsAt = (end: 'from' | 'to', members: string): OpenStep[] =>
      writer.instances
        .numbered(channel[end].node, numbersIn(members))
        .map((node) => writer.stepOf(node.id, { instance, port: portAt(channel[end]) }));
    const [sources, targets] = [
      wires.map((bundle) => bundle.sources).join(),
      wires.map((bundle) => bundle.targets).join(),
    ];
    const count = wires.reduce((sum, bundle) => sum + sizeOf(bundle.sources) * sizeOf(bundle.targets), 0);
    if (count > MOST_DIRECT_WAITS * (sizeOf(sources) + sizeOf(targets))) {
      const name = (instance ? `${localName(instance)}/` : '') + localName(id);
      const barrier = writer.addBarrier(name, id, stepsAt('to', targets));
      for (const { after } of stepsAt('from', sources)) after.push(barrier.id);
      continue;
    }
    for (const bundle of wires) {
      const earlier = stepsAt('to', bundle.targets);
      for (const { after } of stepsAt('from', bundle.sources)) for (const step of earlier) after.push(step.id);
    }
  }
}
