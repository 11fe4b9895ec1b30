import type { Quad } from 'n3';
import { readBoolean, readNumber } from '../../model/scalars.ts';
import { iri, irisOf, type TermName } from '../../ontology/terms.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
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
  readonly settings: readonly Setting[];
  /** The terms that it states. There should be one at most. */
  readonly terms: readonly string[];
  /** The modify request itself and its changes, which are no part of the slice. */
  readonly own: ReadonlySet<string>;
}

/** The new values of one property of an element. With none, the property is unset. */
export interface Setting {
  readonly change: string;
  readonly subject: string;
  readonly property: string;
  readonly values: readonly Quad[];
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

/** What a change may say of itself. Anything else in our vocabulary is a value for its subject. */
const OF_THE_CHANGE = irisOf(
  ...ACTIONS,
  'modify:modifySubject',
  'sv:unset',
  'request:hasTerm',
  'rdf:type',
  'rdfs:comment',
  'rdfs:label',
  'topology:hasName',
  'topology:hasGUID',
);

export function readActions(modify: Rewrite, findings: Finding[]): Actions {
  const targets = (property: TermName): string[] => modify.uses(property).map(({ object }) => object.id);
  const reservations = modify.instancesOf('modify:ModifyReservation');
  const listed = reservations.flatMap((id) => modify.resources(id, 'collections:element'));
  const changes = new Set(ACTIONS.flatMap((action) => modify.holdersOf(action)));
  const settings: Setting[] = [];
  for (const id of listed.filter((id) => !modify.isA(id, ...ELEMENTS))) {
    const faults = findings.length;
    const found = settingsOf(modify, id, findings);
    settings.push(...found);
    if (found.length > 0 || findings.length > faults || modify.resource(id, 'request:hasTerm')) changes.add(id);
  }
  const own = new Set([...reservations, ...changes, ...modify.instancesOf('modify:ModifyElement')]);
  const terms = [...own].flatMap((id) => modify.resources(id, 'request:hasTerm'));
  for (const id of listed) {
    if (changes.has(id) || modify.isA(id, ...ELEMENTS)) continue;
    findings.push(violation('bad-change', id, 'A change adds, extends, removes, resizes and sets nothing.'));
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
  if (changes.size + listed.length + terms.length === 0) {
    findings.push(violation('empty-modify', reservations[0] as string, 'The modify request changes nothing.'));
  }
  return {
    added,
    extended: new Set(targets('modify:modifyElement').concat(marked.filter((id) => !added.has(id)))),
    removed: new Set(targets('modify:removeElement')),
    resized,
    settings,
    terms,
    own,
  };
}

function settingsOf(modify: Rewrite, change: string, findings: Finding[]): Setting[] {
  const stated = modify.about(change).filter(({ predicate: { id } }) => !OF_THE_CHANGE.has(id) && isDefinedTerm(id));
  const unset = modify.objects(change, 'sv:unset').map(({ value }) => value);
  const named = new Set(stated.map(({ predicate }) => predicate.id));
  // Beside what an end sends, a node or a port says which end is meant.
  if ([...named, ...unset].includes(iri('sv:sends'))) for (const id of irisOf('sv:at', 'sv:port')) named.delete(id);
  const properties = [...named];
  const [subject, other] = modify.resources(change, 'modify:modifySubject');
  if (subject === undefined || other !== undefined) {
    const [property] = [...properties, ...unset];
    const message = property && `A change of ${shown(property)} needs exactly one modify:modifySubject, the link.`;
    if (message) findings.push(violation('bad-change', change, message));
    return [];
  }
  return [
    ...properties.map((property) => ({
      change,
      subject,
      property,
      values: stated.filter(({ predicate }) => predicate.id === property),
    })),
    ...unset.map((property) => ({ change, subject, property, values: [] })),
  ];
}
