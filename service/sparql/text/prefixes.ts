import { PREFIXES } from '../../../ontology/terms.ts';
import { GRAPH_NAMESPACE } from '../graphs/names.ts';

/** The prefixes that a query may use without declaring them. */
export const QUERY_PREFIXES: Readonly<Record<string, string>> = { ...PREFIXES, graph: GRAPH_NAMESPACE };

/** The base of a request that states none, so that `<#left>` names the same thing in both. */
export const QUERY_BASE = 'selvedge:/request';
