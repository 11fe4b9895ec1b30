import { type Ast, findIslands, type Island } from './islands.ts';
import { type Meter, OverBudgetError } from './meter.ts';

/** The library's syntax tree: text, a reference or directive, or a block that starts with its directive. */
export type Piece = string | (Ast & { readonly island?: Island }) | Piece[];

export type Report = (code: 'boot-script-unresolved' | 'boot-script-syntax', island: Island) => void;

const MAX_DEPTH = 50;
const OPENS_BLOCK = new Set(['if', 'foreach']);
const INSIDE_BLOCK = new Set(['elseif', 'else', 'break', 'end']);

/** Directives with no block to belong to. Most are comments, such as `#end of script`. */
function straysAmong(islands: readonly Island[]): Set<Island> {
  const strays = new Set<Island>();
  const open: Island[][] = [];
  for (const island of islands) {
    const type = island.ast?.type ?? '';
    const block = open.at(-1);
    if (OPENS_BLOCK.has(type)) open.push([island]);
    else if (!INSIDE_BLOCK.has(type)) continue;
    else if (!block || (type.startsWith('else') && block[0]?.ast?.type !== 'if')) strays.add(island);
    else if (type === 'break' && !open.some(([opener]) => opener?.ast?.type === 'foreach')) strays.add(island);
    else if (type === 'end') open.pop();
    else block.push(island);
  }
  for (const island of open.flat()) strays.add(island);
  return strays;
}

/** Parses a script. What cannot be used as Velocity stays as text, and is reported if it was meant as Velocity. */
export function parseTemplate(
  script: string,
  isKnown: (name: string) => boolean,
  meter: Meter,
  report: Report,
): Piece[] {
  const found = findIslands(script, isKnown, meter);
  const strays = straysAmong(found.filter((piece) => typeof piece !== 'string'));
  const top: Piece[] = [];
  const open = [top];
  for (const piece of found) {
    const block = open.at(-1) as Piece[];
    if (typeof piece === 'string') {
      if (piece) block.push(piece);
    } else if (!piece.ast || strays.has(piece)) {
      if (piece.text.includes('(')) report('boot-script-syntax', piece);
      block.push(piece.text);
    } else if (piece.ast.type === 'end') open.pop();
    else if (OPENS_BLOCK.has(piece.ast.type)) {
      const inner: Piece[] = [{ ...piece.ast, island: piece }];
      block.push(inner);
      if (open.push(inner) > MAX_DEPTH) throw new OverBudgetError();
    } else block.push({ ...piece.ast, island: piece });
  }
  return top;
}
