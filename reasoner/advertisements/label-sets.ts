import { iri } from '../../ontology/terms.ts';
import { compact } from '../collections.ts';
import type { NodeKind, Pool } from '../domain.ts';
import { type Fields, numberIn } from '../sparql/fact-store.ts';
import {
  ALL_TAGS,
  countTags,
  intersectTags,
  NO_TAGS,
  parseTags,
  rangesOf,
  subtractTags,
  type TagSet,
  tagsOfRanges,
} from '../tags.ts';
import { caution, type Finding } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

export type LabelSet = Fields<
  | 'holder'
  | 'tagHolder'
  | 'type'
  | 'above'
  | 'size'
  | 'range'
  | 'used'
  | 'allocatable'
  | 'disk'
  | 'unitCores'
  | 'unitMemory'
  | 'unitDisk'
>;

const KINDS: readonly (readonly [string, NodeKind])[] = [
  [iri('compute:BareMetalCE'), 'bare-metal'],
  [iri('compute:VM'), 'vm'],
  [iri('storage:LUN'), 'volume'],
];

const typesOf = ({ type = [], above = [] }: LabelSet): string[] => [...type, ...above];

const labelsOf = (lists: readonly string[] = []): TagSet =>
  tagsOfRanges(lists.flatMap((list) => rangesOf(parseTags(list) ?? NO_TAGS)));

/** The property that leads to a pool may mislead, so it counts only if the pool states no type. */
export const holdsTags = (set: LabelSet): boolean =>
  set.tagHolder !== undefined || typesOf(set).includes(iri('domain:VLAN'));

export const isAllocatable = (set: LabelSet): boolean => set.allocatable?.[0] !== 'false';

/** A set with a size and no elements does not say which tags it has. */
export const statesTags = (set: LabelSet): boolean => set.range !== undefined || !numberIn(set.size);

export function tagsOf(sets: readonly LabelSet[]): TagSet {
  const free = sets.flatMap((set) => rangesOf(subtractTags(labelsOf(set.range), labelsOf(set.used))));
  return intersectTags(tagsOfRanges(free), ALL_TAGS);
}

/** Undefined for a pool of anything but machines and volumes. */
export function poolOf(id: string, set: LabelSet): Pool | undefined {
  const types = typesOf(set);
  const kind = KINDS.find(([type]) => types.includes(type))?.[1];
  if (!kind || !isAllocatable(set)) return undefined;
  const units = numberIn(set.size) ?? countTags(labelsOf(set.range));
  if (kind === 'volume') return { id, kind, types, capacity: compact({ units, disk: numberIn(set.disk) }) };
  const unit = compact({
    cores: numberIn(set.unitCores),
    memory: numberIn(set.unitMemory),
    disk: numberIn(set.unitDisk),
  });
  const measures = Object.entries(unit) as [string, number][];
  if (measures.length === 0) return { id, kind, types, capacity: { units } };
  const capacity =
    kind === 'vm' ? Object.fromEntries(measures.map(([measure, each]) => [measure, each * units])) : { units };
  return { id, kind, types, capacity, unit };
}

export function labelSetFindings(id: string, set: LabelSet): Finding[] {
  const size = numberIn(set.size);
  const labels = labelsOf(set.range);
  const count = countTags(labels);
  const findings: Finding[] = [];
  if (size !== undefined && size !== count && (holdsTags(set) || set.range)) {
    findings.push(
      caution('pool-size', id, `The pool ${shown(id)} states a size of ${size}, but lists ${count} labels.`),
    );
  }
  if (holdsTags(set) && subtractTags(labels, ALL_TAGS).length > 0) {
    findings.push(caution('bad-tag', id, `The pool ${shown(id)} lists tags outside 1 to 4094, which are not used.`));
  }
  if (size === undefined && !set.range && poolOf(id, set)) {
    findings.push(caution('pool-size', id, `The pool ${shown(id)} states no size, so it is empty.`));
  }
  return findings;
}
