import type { Term } from 'n3';
import { PREFIXES } from '../../../ontology/terms.ts';
import { QUERY_PREFIXES } from '../../../reasoner/sparql/prefixes.ts';
import type { QueryResult } from '../../../service/sparql/queries.ts';
import { graphOf } from '../../../service/work/triples.ts';
import { printable } from '../io.ts';
import { table } from './layout.ts';

/** A term as SPARQL's JSON results give it. */
interface Value {
  readonly type: string;
  readonly value: string | Readonly<Record<string, Value>>;
  readonly datatype?: string;
}

interface JsonResult {
  readonly head: { readonly vars?: readonly string[] };
  readonly results?: { readonly bindings: readonly Readonly<Record<string, Value>>[] };
  readonly boolean?: boolean;
}

/** The answer to an ASK has one cell and no columns. */
export interface Rows {
  readonly columns?: readonly string[];
  readonly rows: readonly (readonly (Value | undefined)[])[];
}

/** Reads JSON results, or N-Triples, which give a row for each triple. */
export function rowsOf({ format, text }: QueryResult): Rows {
  if (format === 'ntriples') {
    const rows = graphOf(text).map(({ subject, predicate, object }) => [subject, predicate, object].map(valueOfTerm));
    return { columns: ['subject', 'predicate', 'object'], rows };
  }
  const { head, results, boolean }: JsonResult = JSON.parse(text);
  if (!results) return { rows: [[{ type: 'literal', value: `${boolean}` }]] };
  const { vars: columns = [] } = head;
  const cell = (row: Readonly<Record<string, Value>>, name: string) =>
    Object.hasOwn(row, name) ? row[name] : undefined;
  return { columns, rows: results.bindings.map((row) => columns.map((name) => cell(row, name))) };
}

function valueOfTerm(term: Term): Value {
  if (term.termType === 'Literal') return { type: 'literal', value: term.value, datatype: term.datatype.value };
  return { type: term.termType === 'BlankNode' ? 'bnode' : 'uri', value: term.value };
}

function plain(cell: Value | undefined): string {
  if (!cell) return '';
  if (typeof cell.value !== 'string') return `<<( ${Object.values(cell.value).map(plain).join(' ')} )>>`;
  return cell.type === 'bnode' ? `_:${cell.value}` : cell.value;
}

const PREFIX_OF = new Map(Object.entries(QUERY_PREFIXES).map(([prefix, namespace]) => [namespace, prefix]));

function shortened(cell: Value | undefined): string {
  const text = plain(cell);
  const end = text.indexOf('#') + 1 || text.lastIndexOf(':') + 1;
  const prefix = cell?.type === 'uri' && PREFIX_OF.get(text.slice(0, end));
  return printable(prefix ? `${prefix}:${text.slice(end)}` : text);
}

export function tableText({ columns, rows }: Rows): string {
  const cells = rows.map((row) => row.map(shortened));
  return table(columns ? [columns, ...cells] : cells, '').join('\n');
}

/** A spreadsheet runs a cell that opens like a formula, so an apostrophe goes before it. Numbers stay numbers. */
function csvField(cell: Value | undefined): string {
  const text = plain(cell);
  const isNumber = cell?.datatype?.startsWith(PREFIXES.xsd) && /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text);
  const safe = !isNumber && /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  // Where a spreadsheet splits at semicolons or tabs, quotes keep what follows one from becoming a cell.
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function csvText({ columns, rows }: Rows): string {
  const lines = rows.map((row) => `${row.map(csvField).join(',')}\r\n`).join('');
  return columns ? `${columns.join(',')}\r\n${lines}` : lines;
}
