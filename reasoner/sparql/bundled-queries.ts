import { readFileSync } from 'node:fs';
import { packageFile } from '../../ontology/package-file.ts';

const queries = new Map<string, string>();

/** The query `reasoner/queries/<name>.rq`, without its comments. */
export function bundledQuery(name: string): string {
  let query = queries.get(name);
  if (query === undefined) {
    query = readFileSync(packageFile(`reasoner/queries/${name}.rq`), 'utf8').replace(/^\s*#.*\n/gm, '');
    queries.set(name, query);
  }
  return query;
}

/** A line such as `UNION { ?id a:b/c:d ?value }`, with the last property of its path. */
const SIMPLE_BRANCH = /^ *UNION \{ \?\w+ (?:[\w:-]+\??\/)*([\w-]+:[\w-]+) \?\w+ \}\n/;

const linesOfQuery = new Map<string, { text: string; property: string | undefined }[]>();

/**
 * The query without those branches that are one triple, of a property that does not occur. Reading a query takes the
 * engine longer than answering it about a small document, and most documents use few of the properties asked for.
 */
export function prunedQuery(name: string, occurs: (property: string) => boolean): string {
  let lines = linesOfQuery.get(name);
  if (!lines) {
    const resolve = namesOf(bundledQuery(name));
    lines = bundledQuery(name)
      .split(/^/m)
      .map((text) => ({ text, property: resolve(SIMPLE_BRANCH.exec(text)?.[1] ?? '') }));
    linesOfQuery.set(name, lines);
  }
  return lines.map(({ text, property }) => (!property || occurs(property) ? text : '')).join('');
}

/** Resolves names such as `layer:label` by a query's prefixes, to undefined if it declares no such prefix. */
export function namesOf(query: string): (name: string) => string | undefined {
  const namespaces = new Map(
    [...query.matchAll(/PREFIX\s+([\w-]*):\s*<([^>]*)>/gi)].map(([, prefix, namespace]) => [prefix, namespace]),
  );
  return (name) => {
    const [prefix, local = ''] = name.split(':');
    return namespaces.get(prefix)?.concat(local);
  };
}

/** The terms that a query names with a prefix. */
export function termsIn(query: string): string[] {
  const resolve = namesOf(query);
  return (query.match(/[\w-]+:[\w-]+/g) ?? []).flatMap((name) => resolve(name) ?? []);
}
