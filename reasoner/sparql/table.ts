/** A query's solutions: for each, the text of each variable, or undefined where it is unbound. */
export interface Table {
  readonly variables: readonly string[];
  readonly rows: Iterable<readonly (string | undefined)[]>;
}

const ESCAPED: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

/** Reads SPARQL results in TSV, which take half the time of JSON to write and to read. */
export function readTable(tsv: string): Table {
  const end = tsv.indexOf('\n');
  return { variables: tsv.slice(0, end).match(/[^?\t]+/g) ?? [], rows: rowsOf(tsv, end + 1) };
}

function* rowsOf(tsv: string, start: number): Generator<(string | undefined)[]> {
  for (let end = tsv.indexOf('\n', start); end >= 0; start = end + 1, end = tsv.indexOf('\n', start)) {
    yield tsv.slice(start, end).split('\t').map(textOf);
  }
}

function textOf(cell: string): string | undefined {
  if (cell === '') return undefined;
  return unescaped(cell[0] === '<' ? cell.slice(1, -1) : cell[0] === '"' ? cell.slice(1, cell.lastIndexOf('"')) : cell);
}

export function unescaped(text: string): string {
  return text.includes('\\') ? text.replace(/\\(.)/g, (_, letter: string) => ESCAPED[letter] ?? letter) : text;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: N-Triples cannot hold these in an IRI
const NOT_IN_IRI = /[\u0000-\u0020<>"{}|\\^`]|\p{Surrogate}/gu;
const IN_TABLE: Readonly<Record<string, string>> = { '\t': 't', '\n': 'n', '\r': 'r', '\\': '\\u005c' };

/** An IRI in N-Triples. The store writes IRIs into a table as they are, so what would break one is escaped twice. */
export function iriTerm(id: string): string {
  const escaped = (character: string): string => {
    if (IN_TABLE[character]) return `\\u005c${IN_TABLE[character]}`;
    return character < '\ud800' ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : '\uFFFD';
  };
  return `<${id.replace(NOT_IN_IRI, escaped)}>`;
}
