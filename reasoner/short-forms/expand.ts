import type { Graph } from '../../ontology/description.ts';
import { kindOf } from '../kind.ts';
import { expandAdvertisement } from './advertisement.ts';
import { expandRequest } from './request.ts';

/** The same description in plain NDL-OWL. A short form that cannot be read stays, so that validation reports it. */
export function expandShortForms(graph: Graph): Graph {
  switch (kindOf(graph)) {
    case 'advertisement':
      return expandAdvertisement(graph);
    case 'request':
      return expandRequest(graph);
    default:
      // A modify request can be expanded only against its slice, and a manifest is long already.
      return graph;
  }
}
