import { PREFIXES } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabularyIndex } from '../../ontology/vocabulary.ts';
import { GRAPH_NAMESPACE } from '../sparql/prefixes.ts';
import { didYouMean, shown } from './names.ts';

const among = (namespace: string, names: string): string[] => names.split(/\s+/).map((name) => namespace + name);

/** What changes from moment to moment. Only the SPARQL endpoint shows it. */
const PASSING = new Set([
  ...among(GRAPH_NAMESPACE, 'capacity maintenance slices'),
  ...among(
    PREFIXES.sv,
    `freeUnits freeCores freeMemory freeDisk freeBandwidth freeOutbound freeInbound freeTags freeTagCount isDown
    Slice sliceId owner requestGraph manifestGraph Maintenance outOfService`,
  ),
]);

/** What is known only of a whole federation. A check sees one document at a time. */
const FEDERATED = new Set([
  ...among(GRAPH_NAMESPACE, 'federation derived ontology'),
  ...among(PREFIXES.sv, 'neighbour wiredTo unansweredLink wireMetric wireLatency wireRisk advertisedIn boundAs'),
]);

/** Why a term could never match in an operator's rule, which would then let everything through in silence. */
export function whyUnmatchable(id: string, form: 'check' | 'derivation'): string | undefined {
  const name = id.startsWith(GRAPH_NAMESPACE) ? `graph:${id.slice(GRAPH_NAMESPACE.length)}` : shown(id);
  if (PASSING.has(id)) return `a rule cannot use ${name}: it sees neither slices, nor outages, nor what is free`;
  if (form === 'check' && FEDERATED.has(id)) return `a check cannot use ${name}: it sees one document at a time`;
  if (!id.startsWith(PREFIXES.sv) || id === PREFIXES.sv || isDefinedTerm(id)) return undefined;
  return `${name} is not a Selvedge term.${didYouMean(id, vocabularyIndex().subjects())}`;
}
