import type { Path } from '../json.ts';

const NODE_KEYWORDS = new Set(['@context', '@id', '@type', '@graph']);

/**
 * Gives each object of a document an `@index`, which expansion keeps and which states nothing. The result has the path
 * for each index. It suits only our own context, in which an object is a resource unless it has some other keyword.
 */
export function indexObjects(document: unknown): Path[] {
  const paths: Path[] = [];
  const visit = (value: unknown, path: Path): void => {
    if (typeof value !== 'object' || value === null) return;
    const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    const keys = Array.isArray(value) ? [] : Object.keys(value);
    if (keys.some((key) => key.startsWith('@') && !NODE_KEYWORDS.has(key))) return;
    for (const [key, inner] of entries)
      if (typeof inner === 'object' && key !== '@context') visit(inner, [...path, key]);
    if (keys.some((key) => !key.startsWith('@') && key !== 'id'))
      Object.assign(value, { '@index': `${paths.push(path) - 1}` });
  };
  visit(document, []);
  return paths;
}
