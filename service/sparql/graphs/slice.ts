import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { termOf } from '../../../leasing/lease.ts';
import type { Slice } from '../../../leasing/slice.ts';
import { formatTime } from '../../../model/units.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { term } from '../../../ontology/terms.ts';
import { ServiceError } from '../../errors.ts';
import { graphOf } from '../../work/triples.ts';
import { manifestGraphName, requestGraphName, sliceIri } from './names.ts';

export interface SliceGraphs {
  /** Its entry in the list of slices. */
  readonly entry: Graph;
  readonly request: Graph;
  /** Absent while it is queued, when its plan promises nothing. */
  readonly manifest?: Graph;
}

export async function sliceGraphs(slice: Slice): Promise<SliceGraphs> {
  const request = requestOf(slice);
  if (slice.state === 'queued') return { entry: entryOf(slice, false), request };
  const { id, name, owner, state, plan } = slice;
  const facts = { id, name, owner, state, ...termOf(slice) };
  const scripts = await expandBootScripts(slice.request, plan, facts);
  const warnings = [...slice.warnings, ...plan.warnings, ...scripts.warnings];
  const manifest = await manifestOf(request, slice.request, { ...plan, warnings }, facts);
  return { entry: entryOf(slice, true), request, manifest };
}

/** Leaving it out would make answers short with no sign of it. */
function requestOf({ id, document }: Slice): Graph {
  try {
    return graphOf(document);
  } catch (error) {
    throw new ServiceError('unavailable', `The slice ${id} cannot be queried; close it. ${(error as Error).message}`);
  }
}

function entryOf(slice: Slice, isPlaced: boolean): Graph {
  const graph = new GraphBuilder();
  const { start, end } = termOf(slice) ?? {};
  const time = (at: number | undefined) => literal(at === undefined ? at : formatTime(at), 'xsd:dateTime');
  graph.describe(sliceIri(slice.id), {
    'rdf:type': term('sv:Slice'),
    'sv:sliceId': literal(slice.id),
    'sv:name': literal(slice.name),
    'sv:owner': literal(slice.owner),
    'sv:sliceState': literal(slice.state),
    'sv:start': time(start),
    'sv:end': time(end),
    'sv:requestGraph': requestGraphName(slice.id),
    'sv:manifestGraph': isPlaced ? manifestGraphName(slice.id) : undefined,
  });
  return graph.quads;
}
