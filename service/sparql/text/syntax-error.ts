import { lineAt } from '../../../ontology/text.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import type { Outline } from './outline.ts';
import { prefixOf, QUERY_PREFIXES } from './prefixes.ts';
import { type Token, tokensOf } from './tokens.ts';

/** Oxigraph says this only at the end of the grouping, so the text near there is not the variable at fault. */
const UNGROUPED = 'The SELECT contains a variable that is unbound';

/** Oxigraph's complaint about the preamble and the text, in terms of the text. Undefined for any other error. */
export function syntaxErrorOf(error: unknown, { name, text }: Outline): UnreadableError | undefined {
  const [, row, column, expected] = /^error at (\d+):(\d+): expected (.*)/s.exec((error as Error).message) ?? [];
  if (expected === undefined) return undefined;
  const tokens = tokensOf(text);
  const unknown = expected.includes('Prefix not found') && undeclaredName(tokens);
  if (unknown) {
    return new UnreadableError(name, `the prefix ${prefixOf(unknown)}: is not declared`, lineAt(text, unknown.start));
  }
  const offset = offsetAt(text, Number(row) - 1, Number(column));
  // The parser stops at, or just past, the character that it could not use.
  const { start = 0, end = 0 } = tokens.findLast((token) => token.start <= offset) ?? {};
  // Among the characters that could have come next, the parser lists the rules that the query breaks.
  const rule = /(?:^|one of |, )([A-Z][\w']*(?: [\w*'()]+){2,})(?=,|$)/.exec(expected.replace(/\s+/g, ' '))?.[1];
  const line = lineAt(text, start);
  if (rule === UNGROUPED) {
    return new UnreadableError(name, 'a selected variable is neither in GROUP BY nor inside an aggregate', line);
  }
  const near = `near ${JSON.stringify(text.slice(start, Math.min(end, start + 40)))}`;
  return new UnreadableError(name, rule ? `${rule} (${near})` : `syntax error ${near}`, line);
}

function undeclaredName(tokens: readonly Token[]): Token | undefined {
  const known = new Set(['_', ...Object.keys(QUERY_PREFIXES)]);
  return tokens.find((token, index) => {
    if (token.kind !== 'name') return false;
    if (tokens[index - 1]?.text === 'PREFIX') known.add(prefixOf(token));
    return !known.has(prefixOf(token));
  });
}

function offsetAt(text: string, line: number, column: number): number {
  const lines = text.split('\n').slice(0, line);
  const last = [...(lines.pop() ?? '')].slice(0, column - 1).join('');
  return [...lines, last].join('\n').length;
}
