import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { manifestGraphName, requestGraphName } from '../../../formats/federation-graphs/names.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { termOf } from '../../../leasing/lease.ts';
import type { Slice } from '../../../leasing/slice.ts';
import type { Graph } from '../../../ontology/description.ts';
import { ServiceError } from '../../errors.ts';
import { graphOf } from '../../work/triples.ts';

/** By name. A queued slice has no manifest, since its plan promises nothing. */
export async function sliceGraphs(slice: Slice): Promise<[name: string, graph: Graph][]> {
  const { id, name, owner, state, plan } = slice;
  const request = requestOf(slice);
  if (state === 'queued') return [[requestGraphName(id), request]];
  const facts = { id, name, owner, state, ...termOf(slice) };
  const scripts = await expandBootScripts(slice.request, plan, facts);
  const warnings = [...slice.warnings, ...plan.warnings, ...scripts.warnings];
  return [
    [requestGraphName(id), request],
    [manifestGraphName(id), await manifestOf(request, slice.request, { ...plan, warnings }, facts)],
  ];
}

/** Leaving it out would make answers short with no sign of it. */
function requestOf({ id, document }: Slice): Graph {
  try {
    return graphOf(document);
  } catch (error) {
    throw new ServiceError('unavailable', `The slice ${id} cannot be queried; close it. ${(error as Error).message}`);
  }
}
