import type { Term } from 'n3';
import { plainText, type ResultTerm, type Rows, readJsonResults } from '../../../model/query-results.ts';
import { QUERY_PREFIXES } from '../../../reasoner/sparql/prefixes.ts';
import type { QueryResult } from '../../../service/sparql/queries.ts';
import { graphOf } from '../../../service/work/triples.ts';
import { printable } from '../io.ts';
import { table } from './layout.ts';

/** Reads JSON results, or N-Triples, which give a row for each triple. */
export function rowsOf({ format, text }: QueryResult): Rows {
  if (format === 'ntriples') {
    const rows = graphOf(text).map(({ subject, predicate, object }) => [subject, predicate, object].map(valueOfTerm));
    return { columns: ['subject', 'predicate', 'object'], rows };
  }
  return readJsonResults(text);
}

function valueOfTerm(term: Term): ResultTerm {
  if (term.termType === 'Literal') return { type: 'literal', value: term.value, datatype: term.datatype.value };
  return { type: term.termType === 'BlankNode' ? 'bnode' : 'uri', value: term.value };
}

const PREFIX_OF = new Map(Object.entries(QUERY_PREFIXES).map(([prefix, namespace]) => [namespace, prefix]));

function shortened(cell: ResultTerm | undefined): string {
  const text = plainText(cell);
  const end = text.indexOf('#') + 1 || text.lastIndexOf(':') + 1;
  const prefix = cell?.type === 'uri' && PREFIX_OF.get(text.slice(0, end));
  return printable(prefix ? `${prefix}:${text.slice(end)}` : text);
}

export function tableText({ columns, rows }: Rows): string {
  const cells = rows.map((row) => row.map(shortened));
  return table(columns ? [columns, ...cells] : cells, '').join('\n');
}
