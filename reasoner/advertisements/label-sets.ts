import { compact } from '../../model/collections.ts';
import type { NodeKind, Pool } from '../../model/domain.ts';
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
} from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import { RESOURCE_TYPES } from '../resource-types.ts';
import { type Fields, numberIn, resourcesOf } from '../sparql/fields.ts';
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
  | 'cores'
  | 'memory'
  | 'disk'
  | 'unitCores'
  | 'unitMemory'
  | 'unitDisk'
>;

const KINDS = Object.keys(RESOURCE_TYPES) as NodeKind[];

const typesOf = ({ type = [], above = [] }: LabelSet): string[] => [...type, ...above];

export const labelsOf = (lists: readonly string[] = []): TagSet =>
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
  const kind = KINDS.findLast((candidate) => types.includes(iri(RESOURCE_TYPES[candidate])));
  if (!kind || !isAllocatable(set)) return undefined;
  const size = numberIn(set.size) ?? (set.range && countTags(labelsOf(set.range)));
  const stated = resourcesOf(set.cores, set.memory, set.disk);
  const units = size ?? (stated ? undefined : 0);
  const unit = kind === 'volume' ? undefined : resourcesOf(set.unitCores, set.unitMemory, set.unitDisk);
  const totals = Object.entries(unit ?? {}).flatMap(([measure, each = 0]) =>
    units === undefined ? [] : [[measure, each * units]],
  );
  const counted = kind === 'vm' && unit ? Object.fromEntries(totals) : compact({ units });
  return compact({ id, kind, types, capacity: { ...counted, ...stated }, unit });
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
  if (size === undefined && poolOf(id, set)?.capacity.units === 0) {
    findings.push(caution('pool-size', id, `The pool ${shown(id)} states no size, so it is empty.`));
  }
  return findings;
}
