import { isDeepStrictEqual } from 'node:util';
import { byId, groupBy, reachable } from '../../model/collections.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { PendingChange } from '../records.ts';
import type { Slice } from '../slice.ts';

/*
 * A modification is acknowledged when it is booked, and a controller carries it out later. Until then it is kept as the
 * difference that it made. If a provider cannot carry it out, that difference is taken back, and other modifications
 * stay unless they build on it.
 */

export const MAX_PENDING_CHANGES = 64;

const LISTS = ['nodes', 'stitchPorts', 'links', 'affinities'] as const;

/** The parts of a slice that a modification replaces. */
export type Contents = Pick<Slice, 'request' | 'document' | 'plan'>;

export function changeBetween(before: Contents, after: Contents): PendingChange {
  const edited = differing(elementsIn(before.request), elementsIn(after.request));
  // The parts of an application bear on each other in many ways, so its changes are never taken apart.
  if (before.request.application || after.request.application) edited.add(before.request.id);
  const rebuilt = differing(partsIn(before), partsIn(after));
  const [old, fresh] = [before, after].map(({ request }) => requestOf(request, (id) => edited.has(id))) as [
    Request,
    Request,
  ];
  const [oldLines, newLines] = [new Set(linesOf(before.document)), new Set(linesOf(after.document))];
  return {
    edited: [...edited],
    mentioned: [...new Set([...edited, ...referredBy(old), ...referredBy(fresh)])],
    rebuilt: [...rebuilt],
    request: old,
    plan: planOf(before.plan, (id) => rebuilt.has(id)),
    addedLines: [...newLines].filter((line) => !oldLines.has(line)),
    removedLines: [...oldLines].filter((line) => !newLines.has(line)),
  };
}

/** The last change that bears on the element, and the later ones that build on it. The latest comes first. */
export function changesToUndo(pending: readonly PendingChange[], element: string): PendingChange[] {
  const culprit = pending.findLast(({ rebuilt }) => rebuilt.includes(element));
  const edits = (a: PendingChange, b: PendingChange): boolean => a.edited.some((id) => b.mentioned.includes(id));
  const undone = reachable(culprit ? [culprit] : [], (change) =>
    pending.slice(pending.indexOf(change) + 1).filter((later) => edits(change, later) || edits(later, change)),
  );
  return pending.filter((change) => undone.has(change)).reverse();
}

/** The contents without the change. The plan only says where things were, and has yet to be checked. */
export function withoutChange({ request, document, plan }: Contents, change: PendingChange): Contents {
  const [edited, rebuilt] = [new Set(change.edited), new Set(change.rebuilt)];
  const others = requestOf(request, (id) => !edited.has(id));
  const lists = LISTS.map((list) => [list, [...others[list], ...change.request[list]].sort(byId)]);
  const { nodes, links, workflow } = planOf(plan, (id) => !rebuilt.has(id));
  return {
    request: { ...change.request, ...Object.fromEntries(lists), term: request.term },
    document: documentWithout(document, change),
    plan: {
      ...change.plan,
      nodes: [...nodes, ...change.plan.nodes],
      links: [...links, ...change.plan.links],
      workflow: { steps: [...workflow.steps, ...change.plan.workflow.steps] },
    },
  };
}

function documentWithout(document: string, { addedLines, removedLines }: PendingChange): string {
  const added = new Set(addedLines);
  const lines = new Set([...linesOf(document).filter((line) => !added.has(line)), ...removedLines]);
  // A later change may use something that this one described, such as a disk image. That description stays.
  const described = new Set([...lines].map(subjectOf));
  const descriptions = new Map(groupBy(addedLines, subjectOf).map((group) => [subjectOf(group[0]), group]));
  const needed = reachable(lines, (line) =>
    described.has(objectOf(line)) ? [] : (descriptions.get(objectOf(line)) ?? []),
  );
  return [...needed].map((line) => `${line}\n`).join('');
}

const linesOf = (document: string): string[] => document.split('\n').filter((line) => line !== '');
const subjectOf = (triple: string): string => triple.split(' ', 1)[0] ?? '';
const objectOf = (triple: string): string => triple.split(' ', 3)[2] ?? '';

const elementsIn = (request: Request): Map<string, unknown> =>
  new Map(LISTS.flatMap((list) => request[list].map((element) => [element.id, element] as const)));

/** By node or link, all that its provider is told. */
function partsIn({ request, plan }: Contents): Map<string, unknown> {
  const asked = elementsIn(request);
  const nodes = new Map(
    plan.nodes.map((node) => [node.id, [node, { ...(asked.get(node.group ?? node.id) as object), group: undefined }]]),
  );
  const links = new Map(plan.links.map((link) => [link.id, link]));
  const steps = new Map(groupBy(plan.workflow.steps, ({ element }) => element).map((own) => [own[0].element, own]));
  const ids = new Set([...links.keys(), ...steps.keys()]);
  return new Map([...ids].map((id) => [id, [nodes.get(id), links.get(id), steps.get(id)]]));
}

/** Values are compared as the ledger stores them, where an undefined field is an absent one. */
function differing(a: ReadonlyMap<string, unknown>, b: ReadonlyMap<string, unknown>): Set<string> {
  const stored = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  return new Set([...a.keys(), ...b.keys()].filter((id) => !isDeepStrictEqual(stored(a.get(id)), stored(b.get(id)))));
}

function referredBy({ nodes, links, affinities }: Request): string[] {
  return [
    ...nodes.flatMap(({ dependsOn }) => dependsOn),
    ...links.flatMap(({ ends }) => ends.map(({ element }) => element)),
    ...affinities.flatMap((affinity) => [...affinity.nodes]),
  ];
}

function requestOf(request: Request, has: (id: string) => boolean): Request {
  return { ...request, ...Object.fromEntries(LISTS.map((list) => [list, request[list].filter(({ id }) => has(id))])) };
}

function planOf(plan: Plan, has: (id: string) => boolean): Plan {
  return {
    ...plan,
    nodes: plan.nodes.filter(({ id }) => has(id)),
    links: plan.links.filter(({ id }) => has(id)),
    workflow: { steps: plan.workflow.steps.filter(({ element }) => has(element)) },
  };
}
