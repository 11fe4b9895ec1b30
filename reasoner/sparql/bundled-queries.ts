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
