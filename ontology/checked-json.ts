import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { z } from 'zod';
import type { Source } from './description.ts';
import { lineAt, readText } from './text.ts';
import { UnreadableError } from './unreadable.ts';

type Path = readonly (string | number)[];

/** JSON as people write it, with comments and trailing commas. Every fault names its line. */
export function readJsonAs<T>(
  schema: z.ZodType<T>,
  source: Source,
): { value: T; faultAt(path: Path, problem: string): UnreadableError } {
  const { name, text } = readText(source);
  const errors: ParseError[] = [];
  const tree = treeOf(name, text, errors);
  const [error] = errors;
  if (error) {
    const problem = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new UnreadableError(name, `it is not JSON: ${problem}`, lineAt(text, error.offset));
  }
  const repeated = repeatedKey(tree);
  if (repeated) throw new UnreadableError(name, `"${repeated.value}" is given twice`, lineAt(text, repeated.offset));

  const nearest = (path: Path): Node => findNodeAtLocation(tree, [...path]) ?? nearest(path.slice(0, -1));
  const faultAt = (path: Path, problem: string): UnreadableError =>
    new UnreadableError(
      name,
      path.length > 0 ? `${path.join('.')}: ${problem}` : problem,
      lineAt(text, nearest(path).offset),
    );
  const result = schema.safeParse(getNodeValue(tree));
  if (result.success) return { value: result.data, faultAt };
  // A misspelt key is the likelier cause of one that is missing.
  const { issues } = result.error;
  const stray = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (stray) throw faultAt([...stray.path, stray.keys[0]] as Path, 'there is no such setting');
  throw faultAt(issues[0]?.path as Path, issues[0]?.message as string);
}

function treeOf(name: string, text: string, errors: ParseError[]): Node {
  try {
    return parseTree(text, errors, { allowTrailingComma: true }) as Node;
  } catch {
    // The parser recurses, and reports every other fault through `errors`.
    throw new UnreadableError(name, 'it nests too deeply');
  }
}

function repeatedKey(tree: Node): Node | undefined {
  const nodes = [tree];
  for (const { type, children = [] } of nodes) {
    const seen = new Set<string>();
    for (const child of children) {
      const key = type === 'object' ? child.children?.[0] : undefined;
      if (key && seen.has(key.value)) return key;
      seen.add(key?.value);
      nodes.push(child);
    }
  }
  return undefined;
}
