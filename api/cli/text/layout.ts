import { stripVTControlCharacters, styleText } from 'node:util';
import { localName } from '../../../model/names.ts';
import { printable } from '../io.ts';

/** Wider cells overflow their column, so that one long name does not push every row out. */
const WIDEST_COLUMN = 48;

/** Lines with their cells in columns. A column that is empty throughout is left out. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, Math.min(widthOf(cell), WIDEST_COLUMN));
  }
  const pad = (cell: string, width = 0): string[] =>
    width === 0 ? [] : [cell + ' '.repeat(Math.max(0, width - widthOf(cell)))];
  return rows.map((row) => (indent + row.flatMap((cell, i) => pad(cell, widths[i])).join('  ')).trimEnd());
}

/** Blocks of lines, with a blank line between those that have any. */
export function paragraphs(blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** One style at a time, since Node 20 applies a list of them even on a pipe. */
export function headlineText(text: string, colour: 'green' | 'red'): string {
  return styleText('bold', styleText(colour, text));
}

export function shortName(id: string): string {
  return printable(localName(id));
}
