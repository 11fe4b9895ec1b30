import { addTo, reachable } from '../../model/collections.ts';
import type { StepRecord } from '../../model/control-plane.ts';
import type { Task } from '../../model/task.ts';
import type { Dependency, Model } from '../model/model.ts';
import { waitsOf } from '../model/waits.ts';
import { type DesiredStep, onlyRenews } from './blueprint.ts';
import type { Pass } from './pass.ts';

/*
 * Make before break. What a change leaves behind stays up until its replacement is, so that traffic is not cut for
 * longer than a switch-over takes, and so that a change which fails has destroyed nothing. Only a step that holds
 * something which the new ones need is torn down first.
 */

/** The desired steps that are not yet as wanted, leaving aside a mere renewal. */
export function changingSteps({ blueprint, journal }: Pass): DesiredStep[] {
  return [...blueprint.parts.values()].filter(({ task }) => !onlyRenews(journal.records.get(task.key), task));
}

/** Of the unwanted steps, those that must be down before the changing ones begin. */
export function inTheWay(
  pass: Pass,
  unwanted: readonly StepRecord[],
  changing: readonly DesiredStep[],
): Set<StepRecord> {
  const { desired, spared } = pass.assignment;
  if (desired !== 'up') return new Set(unwanted);
  const needed = new Map<string, string[]>();
  for (const { task } of changing) for (const [resource, user] of resourcesOf(task)) addTo(needed, resource, user);
  const newNodes = changing.filter(({ task }) => task.step.kind === 'node' && !exists(pass, task));
  const filling = new Set(newNodes.map(({ task }) => task.node?.pool));
  const hasRoom = new Set(spared);
  const clashes = ({ task }: StepRecord): boolean =>
    pass.blueprint.parts.has(task.key) ||
    resourcesOf(task).some(([resource, user]) => needed.get(resource)?.some((other) => other !== user)) ||
    (task.step.kind === 'node' && filling.has(task.node?.pool) && !hasRoom.has(task.step.element));
  const followers = new Map<string, StepRecord[]>();
  for (const record of unwanted) for (const key of record.after) addTo(followers, key, record);
  return reachable(unwanted.filter(clashes), ({ task }) => followers.get(task.key) ?? []);
}

/**
 * What a step holds, and for whom. Steps can share a thing only if they hold it for the same user, as the nodes on a
 * link share its tag.
 */
function resourcesOf({ key, step, node, produces, consumes }: Task): [resource: string, user: string][] {
  const labels = [...produces, ...consumes].filter(({ prebuilt }) => !prebuilt);
  const addresses = node?.interfaces.flatMap(({ link, address }) => (address ? `address ${link} ${address}` : []));
  const ports = labels.flatMap((label) => label.ports.map(({ port }) => `port ${port}`));
  const local = labels.map(({ tag }) => `circuit ${step.domain} ${tag}`);
  const own = node ? [`node ${node.id}`, ...(addresses ?? [])] : [...ports, ...local];
  return [
    ...own.map((resource): [string, string] => [resource, key]),
    ...labels.map(({ link, tag }): [string, string] => [`tag ${step.domain} ${tag}`, link]),
  ];
}

function exists({ journal }: Pass, { key }: Task): boolean {
  const record = journal.records.get(key);
  return record?.state === 'up' || record?.previous !== undefined;
}

/**
 * Makes the steps that a rerouted link already has wait for its new ones, because changing them is what moves the
 * traffic. A new step that itself waits for one of them is left out, or neither could begin.
 */
export function newRoutesFirst(pass: Pass, changing: readonly DesiredStep[], model: Model): Dependency[] {
  const [added, altered] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { task } of changing) {
    if (task.step.kind === 'circuit') addTo(exists(pass, task) ? altered : added, task.step.element, task.key);
  }
  if (added.size === 0 || altered.size === 0) return [];
  const alteredKeys = new Set([...altered.values()].flat());
  const starts = waitsOf(model, 'setup').filter(({ component }) => alteredKeys.has(component ?? ''));
  const waiting = new Set([...reachable(starts, ({ holdsBack }) => holdsBack)].map(({ component }) => component));
  return [...altered].map(([link, by]) => {
    const on = added.get(link)?.filter((key) => !waiting.has(key)) ?? [];
    return { on, by, relevant: 'setup', enabled: 'up' };
  });
}
