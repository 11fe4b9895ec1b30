import { defaultGraph, Store } from 'oxigraph';
import { writeRdf } from '../../../ontology/write.ts';
import { N_TRIPLES } from '../../../reasoner/sparql/loader.ts';
import { ServiceError } from '../../errors.ts';
import { graphOf } from '../../work/triples.ts';
import type { GraphFormat, ResultFormat, TableFormat } from '../formats.ts';
import { QueryError } from '../query-error.ts';
import { MAX_RESULT_BYTES } from '../settings.ts';

function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

const ROW_COUNTERS = {
  xml: (text: string) => occurrences(text, '<result>') + occurrences(text, '<result/>'),
  csv: (text: string) => occurrences(text.replace(/"[^"]*"/g, ''), '\n') - 1,
  tsv: (text: string) => occurrences(text, '\n') - 1,
};

export function checkRows(text: string, format: Exclude<TableFormat, 'json'>, limit: number): void {
  if (text.length <= limit || ROW_COUNTERS[format](text) <= limit) return;
  throw new QueryError('result-too-large', `The result has more than ${limit} rows. Page it with LIMIT and OFFSET.`);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: XML cannot carry these
const NOT_IN_XML = /[\u0000-\u0008\u000b\u000c\u000e-\u001f\ufffe\uffff]/;

export function checkSize(bytes: number): void {
  if (bytes <= MAX_RESULT_BYTES) return;
  throw new QueryError('result-too-large', `The result is larger than ${MAX_RESULT_BYTES / 2 ** 20} MiB.`);
}

export function checkSendable(text: string, format: ResultFormat): void {
  checkSize(Buffer.byteLength(text));
  if (format === 'xml' && NOT_IN_XML.test(text)) {
    throw new ServiceError('not-acceptable', 'The result holds a control character, which XML cannot carry.');
  }
}

export async function writeGraph(nTriples: string, format: GraphFormat): Promise<string> {
  if (format === 'ntriples') return nTriples;
  if (format !== 'jsonld') return writeRdf(graphOf(nTriples), format);
  // Selvedge's own JSON-LD names a context, which other clients could not fetch.
  const store = new Store() as Store & { free(): void };
  store.load(nTriples, N_TRIPLES);
  const text = store.dump({ format: 'jsonld', from_graph_name: defaultGraph() });
  store.free();
  return text;
}
