import { readDescription } from '../../formats/read-description.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { type PackedGraph, packGraph, unpackGraph } from '../../ontology/packed-graph.ts';
import { type Document, documentOf } from '../../reasoner/advertisements/document.ts';
import { type Extraction, extractGroups, type GroupSource } from '../../reasoner/advertisements/extract-groups.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';

export interface PackedDocument extends Omit<Document, 'description' | 'graph'> {
  readonly description: Omit<Description, 'graph'>;
  readonly written: PackedGraph;
  /** Absent if the document is written in the long form. */
  readonly long?: PackedGraph;
}

export async function readPackedDocument({ key, source }: { key: string; source: Source }): Promise<PackedDocument> {
  return packDocument(documentOf(key, await readDescription(source)));
}

export function packDocument({ description: read, graph, ...summary }: Document): PackedDocument {
  const { graph: written, ...description } = read;
  return { ...summary, description, written: packGraph(written), ...(graph !== written && { long: packGraph(graph) }) };
}

export function unpackDocument({ description, written, long, ...summary }: PackedDocument): Document {
  const graph = unpackGraph(written);
  return { ...summary, description: { ...description, graph }, graph: long ? unpackGraph(long) : graph };
}

export function packGroup(source: GroupSource): GroupSource<PackedGraph> {
  return { ...source, graphs: source.graphs.map(packGraph) };
}

export function extractPackedGroups(groups: readonly GroupSource<PackedGraph>[], rules: Rules): Extraction[] {
  return extractGroups(
    groups.map((source) => ({ ...source, graphs: source.graphs.map(unpackGraph) })),
    rules,
  );
}
