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

const termsOfQuery = new Map<string, readonly string[]>();

/** The terms that a bundled query or rule names with a prefix. */
export function termsIn(query: string): readonly string[] {
  let terms = termsOfQuery.get(query);
  if (!terms) {
    const resolve = namesOf(query);
    terms = (query.match(/[\w-]+:[\w-]+/g) ?? []).flatMap((name) => resolve(name) ?? []);
    termsOfQuery.set(query, terms);
  }
  return terms;
}
