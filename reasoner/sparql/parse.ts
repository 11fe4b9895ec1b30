import { Generator } from '@traqula/generator-sparql-1-2';
import { sparql12ParserBuilder } from '@traqula/parser-sparql-1-2';
import { completeParseContext, lex, type Query, type SparqlQuery } from '@traqula/rules-sparql-1-2';
import { reachable } from '../../model/collections.ts';
import { lineAt } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';

export interface ParsedQuery {
  /** What errors call it. */
  readonly name: string;
  /** The text with each prefixed name written in full, and its lines as they were. */
  readonly text: string;
  readonly tree: SparqlQuery;
  /** How deeply its brackets nest. */
  readonly depth: number;
}

const lexer = lex.sparql12LexerBuilder.build({ positionTracking: 'onlyOffset', skipValidations: true });
type Token = ReturnType<typeof lexer.tokenize>['tokens'][number];

const parser = sparql12ParserBuilder.build({
  tokenVocabulary: lex.sparql12LexerBuilder.tokenVocabulary,
  errorHandler: ([error]) => {
    throw error;
  },
});
const generator = new Generator();

/** `predefined` are the prefixes that need no declaration. Throws `UnreadableError`, with the line at fault. */
export function parseQuery(name: string, text: string, predefined: Readonly<Record<string, string>>): ParsedQuery {
  const refuse = (problem: string, offset: number): never => {
    throw new UnreadableError(name, problem, lineAt(text, offset));
  };
  const near = (found: string): string => `syntax error near ${JSON.stringify(found.slice(0, 40))}`;
  const { tokens, errors } = lexer.tokenize(text);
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
    // The engine checks what the grammar cannot, such as grouping. The parser's own checks refuse some right queries.
    const tree = parser.queryOrUpdate(expanded, completeParseContext({ skipValidation: true }));
    return { name, text: expanded, tree, depth: depthOf(tokens) };
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const { token, message } = error as Error & { token?: Token };
    const found = token && (tokenAt.get(token.startOffset) ?? tokens.at(-1));
    if (found) return refuse(near(found.image), found.startOffset);
    throw new UnreadableError(name, message);
  }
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
export const writeQuery = (query: Query): string => generator.generate(query);

/** Every node of a tree that has this type and subtype. */
export const nodesIn = <T extends { type: string; subType: string }>(
  tree: object,
  type: T['type'],
  subType: T['subType'],
): T[] =>
  [...reachable([tree], (node) => Object.values(node).filter((part) => part instanceof Object))].filter(
    (node): node is T => (node as T).type === type && (node as T).subType === subType,
  );
