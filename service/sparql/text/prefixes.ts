import { PREFIXES } from '../../../ontology/terms.ts';
import { GRAPH_NAMESPACE } from '../graphs/names.ts';
import type { Token } from './tokens.ts';

/** The prefixes that a query may use without declaring them. */
export const QUERY_PREFIXES: Readonly<Record<string, string>> = { ...PREFIXES, graph: GRAPH_NAMESPACE };

/** The base of a request that states none, so that `<#left>` names the same thing in both. */
const BASE = 'selvedge:/request';

export const prefixOf = ({ text }: Token): string => text.slice(0, text.indexOf(':'));

/** One line to put before a query. The query's own declarations come later, and so prevail. */
export function preambleOf(tokens: readonly Token[]): string {
  const used = new Set(tokens.filter(({ kind }) => kind === 'name').map(prefixOf));
  const declarations = Object.entries(QUERY_PREFIXES)
    .filter(([prefix]) => used.has(prefix))
    .map(([prefix, namespace]) => ` PREFIX ${prefix}: <${namespace}>`);
  return `BASE <${BASE}>${declarations.join('')}\n`;
}
