import { createRequire } from 'node:module';
import type * as Core from '@traqula/core';
import type * as Generating from '@traqula/generator-sparql-1-2';
import type * as Parsing from '@traqula/parser-sparql-1-2';
import type * as Sparql from '@traqula/rules-sparql-1-2';
import { lineAt } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { openStore } from './engine.ts';
import { QUERY_BASE } from './prefixes.ts';
import { call, isVariable, mapTree } from './tree.ts';

export interface ParsedQuery {
  /** What errors call it. */
  readonly name: string;
  /** The text with each prefixed name written in full, and its lines as they were. */
  readonly text: string;
  readonly tree: Sparql.SparqlQuery;
  /** How deeply its brackets nest. */
  readonly depth: number;
}

const require = createRequire(import.meta.url);

function build() {
  const { lex, completeParseContext }: typeof Sparql = require('@traqula/rules-sparql-1-2');
  const { sparql12ParserBuilder }: typeof Parsing = require('@traqula/parser-sparql-1-2');
  const { Generator }: typeof Generating = require('@traqula/generator-sparql-1-2');
  const { traqulaIndentation }: typeof Core = require('@traqula/core');
  const parser = sparql12ParserBuilder.build({
    tokenVocabulary: lex.sparql12LexerBuilder.tokenVocabulary,
    errorHandler: ([error]) => {
      throw error;
    },
  });
  return {
    lexer: lex.sparql12LexerBuilder.build({ positionTracking: 'onlyOffset', skipValidations: true }),
    // The engine checks what the grammar cannot, such as grouping. The parser's own checks refuse some right queries.
    parse: (text: string) => parser.queryOrUpdate(text, completeParseContext({ skipValidation: true })),
    // A negative indentation turns line breaks off. Each would copy all that has been written so far.
    generator: new Generator({ indentInc: 0, [traqulaIndentation]: -1 }),
  };
}

let built: ReturnType<typeof build> | undefined;

/** Built on first use, since that takes a quarter of a second and most commands read no query of a user's. */
function grammar(): NonNullable<typeof built> {
  built ??= build();
  return built;
}

type Token = ReturnType<ReturnType<typeof build>['lexer']['tokenize']>['tokens'][number];

/** `predefined` are the prefixes that need no declaration. Throws `UnreadableError`, with the line at fault. */
export function parseQuery(name: string, typed: string, predefined: Readonly<Record<string, string>>): ParsedQuery {
  // The lexer would run a comment on past a lone CR.
  const text = typed.replace(/\r(?!\n)/g, '\n');
  const refuse = (problem: string, offset: number): never => {
    throw new UnreadableError(name, problem, lineAt(text, offset));
  };
  const near = (found: string): string => `syntax error near ${JSON.stringify(found.slice(0, 40))}`;
  const { tokens, errors } = grammar().lexer.tokenize(text);
  for (const { offset } of errors) {
    const start = offset - (/\w*$/.exec(text.slice(Math.max(0, offset - 20), offset))?.[0].length ?? 0);
    refuse(near(text.slice(start).split(/\s/, 1).join('')), offset);
  }

  // The parser would cut `a:b:c` short at its second colon.
  const namespaces = new Map(Object.entries(predefined));
  const tokenAt = new Map<number, Token>();
  let [expanded, position] = ['', 0];
  for (const [index, token] of tokens.entries()) {
    const { image, startOffset, tokenType } = token;
    expanded += text.slice(position, startOffset);
    position = startOffset;
    tokenAt.set(expanded.length, token);
    if (!tokenType.name.startsWith('PName')) continue;
    const prefix = image.slice(0, image.indexOf(':'));
    if (tokens[index - 1]?.image.toUpperCase() === 'PREFIX') {
      namespaces.set(prefix, tokens[index + 1]?.image.slice(1, -1) ?? '');
      continue;
    }
    const namespace = namespaces.get(prefix) ?? refuse(`the prefix ${prefix}: is not declared`, startOffset);
    expanded += `<${namespace}${image.slice(prefix.length + 1).replaceAll('\\', '')}>`;
    position += image.length;
  }
  expanded += text.slice(position);

  try {
    return { name, text: expanded, tree: flattened(grammar().parse(expanded)), depth: depthOf(tokens) };
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const { token, message } = error as Error & { token?: Token };
    const found = token && (tokenAt.get(token.startOffset) ?? tokens.at(-1));
    if (found) return refuse(near(found.image), found.startOffset);
    throw new UnreadableError(name, message);
  }
}

/**
 * With each `[ ... ]` and `( ... )` as plain triples about a labelled blank node. The generator would write one that is
 * the subject of two triples twice, and so make two nodes of it.
 */
function flattened(tree: Sparql.SparqlQuery): Sparql.SparqlQuery {
  return mapTree(tree, (node) => {
    if (node.type !== 'pattern' || node.subType !== 'bgp') return node;
    const triples: Sparql.BasicGraphPattern = [];
    const seen = new Set<string>();
    const plain = (part: Sparql.GraphNode): Sparql.GraphNode => {
      if (part.type === 'term' || part.subType === 'reifiedTriple') return part;
      const { label } = part.identifier as Sparql.TermBlank;
      if (!seen.has(label)) part.triples.forEach(add);
      seen.add(label);
      return part.identifier;
    };
    const add = (triple: Sparql.TripleNesting): number =>
      triples.push({ ...triple, subject: plain(triple.subject), object: plain(triple.object) });
    for (const part of node.triples) {
      if (part.type === 'triple') add(part);
      else if (plain(part) === part) triples.push(part);
    }
    return { ...node, triples };
  });
}

function depthOf(tokens: readonly Token[]): number {
  let [depth, deepest] = [0, 0];
  for (const { image } of tokens) {
    if (image === '{' || image === '(' || image === '[') deepest = Math.max(deepest, ++depth);
    else if (image === '}' || image === ')' || image === ']') depth--;
  }
  return deepest;
}

/** The text states every grouping, since Oxigraph 0.5 reads `10 - 3 - 2` as `10 - (3 - 2)`. */
export const writeQuery = (query: Sparql.Query): string =>
  grammar().generator.generate(mapTree(query, (node) => balanced(bracketed(node))));

const lengths = new WeakMap<object, number>();

/**
 * The generator brackets every operation, so a run of a thousand `||` would nest deeper than the engine can follow.
 * Grouping does not matter to `||` or `&&`, so neighbours of like length are joined, as carries are in counting.
 */
function balanced(node: object): object {
  const { operator, args } = node as Partial<Sparql.ExpressionOperation>;
  if (operator !== '||' && operator !== '&&') return node;
  const lengthOf = (part: object): number =>
    ('operator' in part && part.operator === operator && lengths.get(part)) || 1;
  const joined = (left: Sparql.Expression, right: Sparql.Expression): Sparql.Expression => {
    const [first, last] = lengthOf(left) > 1 ? (left as Sparql.ExpressionOperation).args : [];
    if (first && last && lengthOf(last) <= lengthOf(right) && lengthOf(first) > lengthOf(last))
      return joined(first, joined(last, right));
    const operation = call(operator, left, right);
    lengths.set(operation, lengthOf(left) + lengthOf(right));
    return operation;
  };
  return joined(...(args as [Sparql.Expression, Sparql.Expression]));
}

const SIGNS = new Set(['!', 'uminus', 'uplus']);
const isSigned = (node: object): node is Sparql.ExpressionOperation =>
  'operator' in node && SIGNS.has(node.operator as string);

/** The generator leaves out brackets that the grammar needs, as in `HAVING (!?a)`. COALESCE of one value is that value. */
function bracketed(node: Sparql.Sparql12Nodes): object {
  const wrapped = (part: Sparql.Expression): Sparql.Expression => call('coalesce', part);
  if (isSigned(node)) return node.args.some(isSigned) ? { ...node, args: node.args.map(wrapped) } : node;
  if ('having' in node) return { ...node, having: node.having.map(wrapped) };
  if (!('groupings' in node)) return node;
  const isBare = (part: object): part is Sparql.Expression => 'type' in part && !isVariable(part as Sparql.Expression);
  return { ...node, groupings: node.groupings.map((part) => (isBare(part) ? wrapped(part) : part)) };
}

/** Oxigraph says this only at the end of the grouping, so the text near there is not the variable at fault. */
const UNGROUPED = 'The SELECT contains a variable that is unbound';

/** Throws if the query breaks a rule that the grammar cannot state. Oxigraph checks these as part of running. */
export function checkRules({ name, text }: ParsedQuery): void {
  const store = openStore(0);
  try {
    store.query(text, { base_iri: QUERY_BASE });
  } catch (error) {
    const [, line, expected] = /^error at (\d+):\d+: expected (.*)/s.exec((error as Error).message) ?? [];
    if (expected === undefined) return;
    // Among the characters that could have come next, the parser lists the rules that the query breaks.
    const rule = /(?:^|one of |, )([A-Z][\w']*(?: [\w*'()]+){2,})(?=,|$)/.exec(expected.replace(/\s+/g, ' '))?.[1];
    const problem = rule === UNGROUPED ? 'a selected variable is neither in GROUP BY nor inside an aggregate' : rule;
    if (problem) throw new UnreadableError(name, problem, Number(line));
  } finally {
    store.free();
  }
}
