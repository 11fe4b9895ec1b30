import { parse } from 'velocityjs';
import type { Meter } from './meter.ts';

/*
 * A boot script is mostly shell, which Velocity's grammar would mangle (`## note`, `${x#*y}`) or refuse (`${x:-y}`).
 * So only the islands of Velocity in it are given to the parser, and all between them stays text.
 */

export type Ast = ReturnType<typeof parse>[number];

export interface Island {
  /** As typed. */
  readonly text: string;
  readonly line: number;
  /** Absent if the text looks like Velocity but cannot be used. */
  readonly ast?: Ast;
}

const LONGEST_ISLAND = 2000;
const STEPS_PER_PARSE = 50;
const START =
  /#\[\[|#(?:set|if|elseif|foreach|macro|define|parse|include|evaluate|eval)[ \t]*\(|#(?:else|end|break)(?![\w-])|#\{(?:else|end)\}|\\?\$!?(\{?)([A-Za-z_][\w-]*)/g;
const SUPPORTED = new Set(['references', 'set', 'if', 'elseif', 'else', 'foreach', 'break', 'end']);
const VARIABLE = /#(?:set|foreach)[ \t]*\(\s*\$\{?([A-Za-z_][\w-]*)/g;
const STEP = /\.[A-Za-z_]\w*\(?|\[(?:\d+|\$\w+|"[^"\n]*"|'[^'\n]*')\]/y;
const CALL = /\.[A-Za-z_]\w*\(/y;
const REST_OF_LINE = /[ \t]*\r?\n/y;

function matchAt(pattern: RegExp, script: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(script)?.[0] ?? '';
}

/** The offset after the parenthesis that closes the one before `offset`. */
function closing(script: string, offset: number): number | undefined {
  const end = Math.min(script.length, offset + LONGEST_ISLAND);
  let quote = '';
  for (let depth = 1, at = offset; at < end; at++) {
    const character = script[at] as string;
    if (quote) quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '(') depth++;
    else if (character === ')' && --depth === 0) return at + 1;
  }
  return undefined;
}

function endOfPath(script: string, offset: number): number {
  let end = offset;
  for (
    let step = matchAt(STEP, script, end);
    step && end - offset < LONGEST_ISLAND;
    step = matchAt(STEP, script, end)
  ) {
    if (!step.endsWith('(')) end += step.length;
    else end = closing(script, end + step.length) ?? end + step.length;
  }
  return end;
}

/** Names may hold hyphens (`$Condor-Master`), and may also be followed by one (`$i-th`). */
function longestKnown(word: string, isKnown: (name: string) => boolean): string | undefined {
  for (let end = Math.min(word.length, 256); end > 0; end = word.lastIndexOf('-', end - 1)) {
    if (isKnown(word.slice(0, end))) return word.slice(0, end);
  }
  return undefined;
}

function parseIsland(text: string): Ast | undefined {
  try {
    const [ast, ...rest] = parse(text).flat();
    const assignsProperty = ast?.type === 'set' && ast.equal[0].path !== undefined;
    return ast && rest.length === 0 && SUPPORTED.has(ast.type) && !assignsProperty ? ast : undefined;
  } catch {
    return undefined;
  }
}

/** The variables that a script assigns. */
export function variablesOf(script: string): Set<string> {
  return new Set(Array.from(script.matchAll(VARIABLE), ([, name]) => name as string));
}

/** Cuts a script into text and islands. A `$name` is Velocity's if the name is known, or if a method is called on it. */
export function findIslands(script: string, isKnown: (name: string) => boolean, meter: Meter): (string | Island)[] {
  const pieces: (string | Island)[] = [];
  const starts = new RegExp(START);
  const lastRawEnd = script.lastIndexOf(']]#');
  let done = 0;
  let line = 1;
  const take = (end: number): string => {
    const text = script.slice(done, end);
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) line++;
    done = starts.lastIndex = end;
    return text;
  };
  const addIsland = (start: number, end: number, read: (text: string) => Ast | undefined): void => {
    meter.spend(STEPS_PER_PARSE + end - start);
    pieces.push(take(start));
    pieces.push({ line, text: take(end), ast: read(script.slice(start, end)) });
  };

  for (let match = starts.exec(script); match; match = starts.exec(script)) {
    const { 0: opening, 1: brace, 2: word, index: start } = match;
    const after = start + opening.length;
    if (word !== undefined) {
      const name = longestKnown(word, isKnown);
      if (name === undefined && !matchAt(CALL, script, after)) continue;
      const end = endOfPath(script, after - word.length + (name ?? word).length);
      if (brace && script[end] !== '}') continue;
      addIsland(start, brace ? end + 1 : end, (text) => parseIsland(text.replace(/^\\/, '')));
    } else if (opening === '#[[') {
      if (lastRawEnd < after) continue;
      const end = script.indexOf(']]#', after) + 3;
      pieces.push(take(start), take(end).slice(3, -3));
    } else {
      const closed = opening.endsWith('(') ? closing(script, after) : after;
      if (closed === undefined) meter.spendOnText(LONGEST_ISLAND);
      const end = closed ?? after;
      // A directive takes its line break with it. The parser drops a lone `#end`, so that one is made here.
      addIsland(start, end + matchAt(REST_OF_LINE, script, end).length, (text) =>
        /^#\{?end/.test(text) ? ({ type: 'end' } as Ast) : parseIsland(text.trimEnd()),
      );
    }
  }
  pieces.push(take(script.length));
  return pieces;
}
