import { manifestGraphName, requestGraphName, sliceIri } from '../../../formats/federation-graphs/names.ts';
import { termOf } from '../../../leasing/lease.ts';
import type { Slice } from '../../../leasing/slice.ts';
import { formatTime } from '../../../model/units.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { PREFIXES, term } from '../../../ontology/terms.ts';

/**
 * Terms of the federation's graphs and of the list of slices that no plan adds to a manifest. A query in these needs
 * no slice's request or manifest, unless that request itself states one.
 */
export const SUMMARY_TERMS: ReadonlySet<string> = new Set(
  `Domain name advertisedIn boundAs translates multipoint producesLabels acceptsLabels sharedTags neighbour pool
  poolKind hasSwitch switchTranslates hasPort wiredTo unansweredLink binds offeredTags tagRange firstTag lastTag totalUnits totalCores
  totalMemory totalDisk totalBandwidth totalTagCount freeUnits freeCores freeMemory freeDisk freeBandwidth freeTags
  freeTagCount freeOutbound freeInbound wireMetric wireLatency wireRisk listsHost typeName stock stockKind stockModel
  answersTo Slice sliceId owner start end requestGraph manifestGraph Maintenance outOfService isDown`
    .split(/\s+/)
    .map((name) => PREFIXES.sv + name),
);

const A_SUMMARY_TERM = new RegExp(`<(${[...SUMMARY_TERMS].join('|')})>`);

/** The little of a slice that a worker always knows. */
export interface Entry extends Pick<Slice, 'id' | 'name' | 'owner' | 'state'> {
  readonly start?: number;
  readonly end?: number;
  readonly statesSummaryTerms: boolean;
}

export function entryOf(slice: Slice): Entry {
  const { id, name, owner, state, document } = slice;
  return { id, name, owner, state, ...termOf(slice), statesSummaryTerms: A_SUMMARY_TERM.test(document) };
}

export function entryGraph({ id, name, owner, state, start, end }: Entry): Graph {
  const graph = new GraphBuilder();
  const time = (at: number | undefined) => literal(at === undefined ? at : formatTime(at), 'xsd:dateTime');
  graph.describe(sliceIri(id), {
    'rdf:type': term('sv:Slice'),
    'sv:sliceId': literal(id),
    'sv:name': literal(name),
    'sv:owner': literal(owner),
    'sv:sliceState': literal(state),
    'sv:start': time(start),
    'sv:end': time(end),
    'sv:requestGraph': requestGraphName(id),
    'sv:manifestGraph': state === 'queued' ? undefined : manifestGraphName(id),
  });
  return graph.quads;
}
