/** An RDF term, as SPARQL's JSON results give it. */
export type ResultTerm =
  | { readonly type: 'uri' | 'bnode'; readonly value: string }
  | { readonly type: 'literal'; readonly value: string; readonly datatype?: string; readonly 'xml:lang'?: string }
  | { readonly type: 'triple'; readonly value: Readonly<Record<'subject' | 'predicate' | 'object', ResultTerm>> };

/** The answer to an ASK has one cell and no columns. */
export interface Rows {
  readonly columns?: readonly string[];
  readonly rows: readonly (readonly (ResultTerm | undefined)[])[];
}

interface JsonResults {
  readonly head: { readonly vars?: readonly string[] };
  readonly results?: { readonly bindings: readonly Readonly<Record<string, ResultTerm>>[] };
  readonly boolean?: boolean;
}

const XSD = 'http://www.w3.org/2001/XMLSchema#';

export function readJsonResults(text: string): Rows {
  const { head, results, boolean }: JsonResults = JSON.parse(text);
  if (!results) return { rows: [[{ type: 'literal', value: `${boolean}` }]] };
  const { vars: columns = [] } = head;
  const rows = results.bindings.map((row) => columns.map((name) => (Object.hasOwn(row, name) ? row[name] : undefined)));
  return { columns, rows };
}

export function plainText(term: ResultTerm | undefined): string {
  if (term?.type === 'triple') return `<<( ${Object.values(term.value).map(plainText).join(' ')} )>>`;
  return term?.type === 'bnode' ? `_:${term.value}` : (term?.value ?? '');
}

export const isNumber = (term: ResultTerm | undefined): boolean =>
  term?.type === 'literal' &&
  term.datatype?.startsWith(XSD) === true &&
  /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(term.value);

/** A spreadsheet runs a cell that opens like a formula, so an apostrophe goes before it. Numbers stay numbers. */
function spreadsheetField(term: ResultTerm | undefined): string {
  const text = plainText(term);
  const safe = !isNumber(term) && /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  // Where a spreadsheet splits at semicolons or tabs, quotes keep what follows one from becoming a cell.
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** For a spreadsheet. With a tab as the separator, it is TSV. */
export function csvText({ columns, rows }: Rows, separator = ','): string {
  const lines = rows.map((row) => `${row.map(spreadsheetField).join(separator)}\r\n`).join('');
  return columns ? `${columns.join(separator)}\r\n${lines}` : lines;
}
