import { lineAt } from '../../../ontology/text.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { FORMATS_OF_FORM, type QueryForm } from '../formats.ts';
import { QueryError, readOnly } from '../query-error.ts';
import { MAX_QUERY_LENGTH, MAX_QUERY_NESTING } from '../settings.ts';
import { preambleOf } from './prefixes.ts';
import { type Token, tokensOf } from './tokens.ts';

/** A query, and the little that has to be known of it before an engine parses it. */
export interface Outline {
  /** What errors call it. */
  readonly name: string;
  readonly text: string;
  readonly form: QueryForm;
  /** The line of predefined prefixes. */
  readonly preamble: string;
  /** Its own BASE and PREFIX declarations. */
  readonly prologue: string;
  /** Its FROM and FROM NAMED clauses, each with its graph as written. */
  readonly from: readonly {
    readonly named: boolean;
    readonly graph: string;
    readonly start: number;
    readonly end: number;
  }[];
  /** The number after its outermost LIMIT, or else the empty place where a LIMIT could stand. */
  readonly limit: { readonly start: number; readonly end: number };
  readonly callsServices: boolean;
  /** It may hold a run of operators of one rank, as in `?a - ?b - ?c`. */
  readonly chainsArithmetic: boolean;
}

const UPDATES = new Set(['INSERT', 'DELETE', 'LOAD', 'CLEAR', 'CREATE', 'DROP', 'COPY', 'MOVE', 'ADD', 'WITH']);

export function outlineOf(name: string, text: string): Outline {
  if (text.length > MAX_QUERY_LENGTH) {
    throw new UnreadableError(name, `it is longer than ${MAX_QUERY_LENGTH} characters`, undefined, 'too-large');
  }
  const tokens = tokensOf(text);
  const opening = tokens.find(({ kind, text }) => kind === 'word' && !/^(BASE|PREFIX|VERSION)$/.test(text));
  if (opening && UPDATES.has(opening.text)) throw readOnly();
  if (!opening || !(opening.text in FORMATS_OF_FORM)) {
    const line = lineAt(text, opening?.start ?? text.trimEnd().length);
    throw new UnreadableError(name, 'a query has SELECT, ASK, CONSTRUCT or DESCRIBE after its prefixes', line);
  }
  const outermost = outermostOf(tokens);
  return {
    name,
    text,
    form: opening.text as QueryForm,
    preamble: preambleOf(tokens),
    prologue: text.slice(0, opening.start),
    from: fromClauses(outermost),
    limit: limitPlace(outermost, text.length),
    callsServices: tokens.some((token) => token.text === 'SERVICE'),
    chainsArithmetic: chainsArithmetic(tokens),
  };
}

/** The tokens outside all braces. Deep nesting is refused here, since it would overflow the engine's stack. */
function outermostOf(tokens: readonly Token[]): Token[] {
  let braces = 0;
  let brackets = 0;
  return tokens.filter(({ text }) => {
    if (text === '{') braces++;
    else if (text === '}') braces--;
    else if (text === '(' || text === '[') brackets++;
    else if (text === ')' || text === ']') brackets--;
    if (braces + brackets > MAX_QUERY_NESTING) {
      throw new QueryError('query-too-deep', `The query nests more than ${MAX_QUERY_NESTING} brackets.`);
    }
    return braces === 0;
  });
}

function fromClauses(outermost: readonly Token[]): Outline['from'] {
  return outermost.flatMap(({ text, start }, index) => {
    if (text !== 'FROM') return [];
    const named = outermost[index + 1]?.text === 'NAMED';
    const graph = outermost[index + (named ? 2 : 1)];
    return graph?.kind === 'iri' || graph?.kind === 'name' ? { named, graph: graph.text, start, end: graph.end } : [];
  });
}

function limitPlace(outermost: readonly Token[], length: number): Outline['limit'] {
  const count = outermost.find(({ kind }, index) => kind === 'number' && outermost[index - 1]?.text === 'LIMIT');
  const place = outermost.find(({ text }) => text === 'VALUES')?.start ?? length;
  return count ?? { start: place, end: place };
}

/** Errs towards yes: a property path in parentheses counts too. */
function chainsArithmetic(tokens: readonly Token[]): boolean {
  // For each open parenthesis, whether its expression has had an operator after which the order matters.
  const open: ({ subtracts?: true; scales?: true } | undefined)[] = [];
  for (const { text } of tokens.filter(({ kind }) => kind === 'mark')) {
    const seen = open.at(-1);
    if (text === '(' || text === '{') open.push(text === '(' ? {} : undefined);
    else if (text === ')' || text === '}') open.pop();
    else if (!seen) continue;
    else if (',&|=<>'.includes(text)) open[open.length - 1] = {};
    else if ((seen.subtracts && '+-'.includes(text)) || (seen.scales && '*/'.includes(text))) return true;
    else if (text === '-') seen.subtracts = true;
    else if ('*/'.includes(text)) seen.scales = true;
  }
  return false;
}
