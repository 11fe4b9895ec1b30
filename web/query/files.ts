import { csvText, type ResultTerm, type Rows } from '../../model/query-results.ts';
import { call } from '../api/client.ts';
import { type FileFormat, MANIFEST_FILES } from '../parts/download.tsx';
import type { Answer } from './ask.ts';

const TABLE_FILES = {
  csv: { label: 'CSV', extension: 'csv' },
  tsv: { label: 'TSV', extension: 'tsv' },
  json: { label: 'JSON', extension: 'srj' },
  xml: { label: 'XML', extension: 'srx' },
};

const { turtle, rdfxml, jsonld } = MANIFEST_FILES;

export const filesOf = ({ table }: Answer): Readonly<Record<string, FileFormat>> =>
  table ? TABLE_FILES : { turtle, rdfxml, jsonld };

/** Written from the answer that is shown. Asking again could give other rows. */
export async function fileOf({ table, text }: Answer, format: string): Promise<Response> {
  if (format === 'json' || format === 'turtle') return new Response(text);
  if (!table) return call(`v1/convert?to=${format}`, { body: text });
  return new Response(format === 'xml' ? xmlText(table) : csvText(table, format === 'tsv' ? '\t' : ','));
}

const RESULTS = 'http://www.w3.org/2005/sparql-results#';

function element(name: string, children: readonly (Element | string)[], attributes: object = {}): Element {
  const made = document.createElementNS(RESULTS, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  for (const child of children) made.append(child);
  return made;
}

function termElement(term: ResultTerm): Element {
  if (term.type === 'triple') {
    const parts = Object.entries(term.value).map(([role, part]) => element(role, [termElement(part)]));
    return element('triple', parts);
  }
  const { type, value, ...attributes } = term;
  return element(type, [value], attributes);
}

function xmlText({ columns = [], rows }: Rows): string {
  const variables = columns.map((name) => element('variable', [], { name }));
  const results = rows.map((row) => {
    const bindings = row.flatMap((term, i) =>
      term ? element('binding', [termElement(term)], { name: columns[i] }) : [],
    );
    return element('result', bindings);
  });
  const root = element('sparql', [element('head', variables), element('results', results)]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
}
