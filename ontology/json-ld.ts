import jsonld from 'jsonld';
import { Parser, type Quad } from 'n3';
import type { Graph } from './description.ts';
import { PREFIXES } from './terms.ts';
import type { Text } from './text.ts';
import { UnreadableError } from './unreadable.ts';
import { writeNTriples } from './write.ts';

const N_QUADS = 'application/n-quads';

function documentLoader(url: string): never {
  throw new Error(`the remote context <${url}> is never fetched`);
}

export async function readJsonLd({ name, text, base }: Text): Promise<Quad[]> {
  try {
    const quads = await jsonld.toRDF(JSON.parse(text), { base, documentLoader, format: N_QUADS });
    return new Parser({ format: N_QUADS }).parse(String(quads));
  } catch (error) {
    throw new UnreadableError(name, (error as Error).message);
  }
}

export async function writeJsonLd(graph: Graph): Promise<string> {
  const expanded = await jsonld.fromRDF(writeNTriples(graph) as unknown as object, { format: N_QUADS });
  return `${JSON.stringify(await jsonld.compact(expanded, { ...PREFIXES }), null, 2)}\n`;
}
