import { PREFIXES } from '../../ontology/terms.ts';

export const GRAPH_NAMESPACE = 'urn:selvedge:graph:';

/** The prefixes that a query or a rule may use without declaring them. */
export const QUERY_PREFIXES: Readonly<Record<string, string>> = { ...PREFIXES, graph: GRAPH_NAMESPACE };

/** The base of a request that states none, so that `<#left>` names the same thing in both. */
export const QUERY_BASE = 'selvedge:/request';
