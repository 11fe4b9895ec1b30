import type { MaintenanceWindow } from '../../../leasing/records.ts';
import { formatTime } from '../../../model/units.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { term } from '../../../ontology/terms.ts';

/** Everyone may query a window, so it says nothing of slices. */
export type PublicWindow = Omit<MaintenanceWindow, 'slices'>;

export function maintenanceGraph(windows: readonly PublicWindow[]): Graph {
  const graph = new GraphBuilder();
  for (const { id, element, start, end, message } of windows) {
    graph.describe(`urn:selvedge:maintenance:${id}`, {
      'rdf:type': term('sv:Maintenance'),
      'sv:outOfService': element,
      'sv:start': literal(formatTime(start), 'xsd:dateTime'),
      'sv:end': literal(formatTime(end), 'xsd:dateTime'),
      'rdfs:comment': literal(message),
    });
  }
  return graph.quads;
}
