import { readBoolean, readNumber } from '../../model/scalars.ts';
import type { TermName } from '../../ontology/terms.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

/** What a modify request asks for. Its changes are a set, so their order means nothing. */
export interface Actions {
  readonly added: ReadonlySet<string>;
  readonly extended: ReadonlySet<string>;
  readonly removed: ReadonlySet<string>;
  /** By group: how many members to add, or if negative to take away. */
  readonly resized: ReadonlyMap<string, number>;
  /** The modify request itself and its changes, which are no part of the slice. */
  readonly own: ReadonlySet<string>;
}

export const ELEMENTS = [
  'compute:ComputeElement',
  'storage:NetworkStorage',
  'topology:Link',
  'topology:Device',
  'sv:Together',
  'sv:Apart',
  'sv:ApplicationPart',
] as const;

const ACTIONS = [
  'modify:addElement',
  'modify:modifyElement',
  'modify:removeElement',
  'modify:increaseBy',
  'modify:decreaseBy',
] as const;

export function readActions(modify: Rewrite, findings: Finding[]): Actions {
  const targets = (property: TermName): string[] => modify.uses(property).map(({ object }) => object.id);
  const reservations = modify.instancesOf('modify:ModifyReservation');
  const listed = reservations.flatMap((id) => modify.resources(id, 'collections:element'));
  const changes = new Set(ACTIONS.flatMap((action) => modify.holdersOf(action)));
  for (const id of listed) {
    if (changes.has(id) || modify.isA(id, ...ELEMENTS)) continue;
    findings.push(violation('bad-change', id, `The change ${shown(id)} adds, extends, removes and resizes nothing.`));
  }
  const resized = new Map<string, number>();
  for (const [action, sign] of [
    ['modify:increaseBy', 1],
    ['modify:decreaseBy', -1],
  ] as const) {
    for (const { subject, object } of modify.uses(action)) {
      const [group, other] = modify.resources(subject.id, 'modify:modifySubject');
      const count = readNumber(object.value) ?? 0;
      const refuse = (id: string, problem: string) =>
        findings.push(violation('bad-change', id, `${action} ${problem}.`));
      if (group === undefined || other !== undefined)
        refuse(subject.id, 'needs exactly one modify:modifySubject, the group');
      else if (!Number.isSafeInteger(count) || count < 1)
        refuse(group, `must be a whole number above 0, not "${shown(object.value)}"`);
      else resized.set(group, (resized.get(group) ?? 0) + sign * count);
    }
  }
  const marked = modify
    .uses('modify:isModify')
    .flatMap(({ subject, object }) => (readBoolean(object.value) ? subject.id : []));
  const added = new Set(targets('modify:addElement').concat(listed.filter((id) => modify.isA(id, ...ELEMENTS))));
  if (changes.size + listed.length === 0) {
    findings.push(violation('empty-modify', reservations[0] as string, 'The modify request changes nothing.'));
  }
  return {
    added,
    extended: new Set(targets('modify:modifyElement').concat(marked.filter((id) => !added.has(id)))),
    removed: new Set(targets('modify:removeElement')),
    resized,
    own: new Set([...reservations, ...changes, ...modify.instancesOf('modify:ModifyElement')]),
  };
}
