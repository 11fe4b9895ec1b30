import { iri } from '../../../ontology/terms.ts';
import { unescaped } from '../../../reasoner/sparql/table.ts';
import { checkSize } from './results.ts';

/** The engine takes longer to write JSON than to run most queries. Asking it for TSV, and rewriting that, halves the time. */
export function jsonOfTsv(tsv: string): string {
  const lines = tsv.split('\n');
  const names = lines[0]?.match(/[^?\t]+/g) ?? [];
  const keys = names.map((name) => `"${name}":`);
  let json = `{"head":{"vars":${JSON.stringify(names)}},"results":{"bindings":[`;
  for (let row = 1; row < lines.length - 1; row++) {
    const cells = (lines[row] as string).split('\t');
    let members = '';
    for (let column = 0; column < keys.length; column++) {
      const cell = cells[column];
      if (cell) members += (members && ',') + keys[column] + jsonOfTerm(cell);
    }
    json += row > 1 ? `,{${members}}` : `{${members}}`;
    checkSize(json.length);
  }
  return `${json}]}}`;
}

const [BOOLEAN, INTEGER, DECIMAL] = (['xsd:boolean', 'xsd:integer', 'xsd:decimal'] as const).map(iri);

function jsonOfTerm(term: string): string {
  if (term[0] === '"') {
    const end = term.lastIndexOf('"');
    return `{"type":"literal","value":${JSON.stringify(unescaped(term.slice(1, end)))}${jsonOfTag(term.slice(end + 1))}}`;
  }
  if (term[0] === '_') return `{"type":"bnode","value":"${term.slice(2)}"}`;
  if (term[0] !== '<') {
    const datatype = term === 'true' || term === 'false' ? BOOLEAN : term.includes('.') ? DECIMAL : INTEGER;
    return `{"type":"literal","value":"${term}","datatype":"${datatype}"}`;
  }
  if (term[1] !== '<') return `{"type":"uri","value":${JSON.stringify(term.slice(1, -1))}}`;
  const [subject, predicate, object] = (/^<<\( (\S+) (\S+) (.+) \)>>$/s.exec(term) as string[])
    .slice(1)
    .map(jsonOfTerm);
  return `{"type":"triple","value":{"subject":${subject},"predicate":${predicate},"object":${object}}}`;
}

/** What follows a literal's text: nothing, its datatype, or its language and perhaps a direction. */
function jsonOfTag(tag: string): string {
  if (tag === '') return '';
  if (tag[0] === '^') return `,"datatype":${JSON.stringify(tag.slice(3, -1))}`;
  const [language, direction] = tag.slice(1).split('--');
  return `,"xml:lang":"${language}"${direction ? `,"its:dir":"${direction}"` : ''}`;
}
