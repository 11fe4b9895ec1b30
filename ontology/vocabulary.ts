import { readdirSync, readFileSync } from 'node:fs';
import { Parser } from 'n3';
import type { Graph } from './description.ts';
import { GraphIndex } from './graph-index.ts';
import { packageFile } from './package-file.ts';

let loaded: { graph: Graph; index: GraphIndex } | undefined;

function load(): NonNullable<typeof loaded> {
  if (!loaded) {
    const folder = packageFile('ontology/vocabulary');
    const graph = readdirSync(folder)
      .filter((file) => file.endsWith('.ttl'))
      .sort()
      .flatMap((file) => new Parser().parse(readFileSync(`${folder}/${file}`, 'utf8')));
    loaded = { graph, index: new GraphIndex(graph) };
  }
  return loaded;
}

/** The bundled ontology: every file in `ontology/vocabulary`. */
export const vocabulary = (): Graph => load().graph;

export const vocabularyIndex = (): GraphIndex => load().index;

export const isDefinedTerm = (id: string): boolean => load().index.about(id).length > 0;
