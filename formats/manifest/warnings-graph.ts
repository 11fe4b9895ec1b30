import type { Reason } from '../../model/reason.ts';
import { type GraphBuilder, literal } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { term } from '../../ontology/terms.ts';
import { describeInOrder, inOrder } from './ordered.ts';

export function describeWarnings(graph: GraphBuilder, manifest: string, warnings: readonly Reason[]): string[] {
  return describeInOrder(graph, `${manifest}/warning`, warnings, ({ code, message, element, ...details }) => ({
    'rdf:type': term('sv:PlanWarning'),
    'sv:warningCode': literal(code),
    'request:message': literal(message),
    'sv:concerns': literal(element),
    'sv:warningDetails': Object.keys(details).length > 0 ? literal(JSON.stringify(details)) : undefined,
  }));
}

/** Throws a `SyntaxError` if details are not JSON. */
export function readWarnings(graph: GraphIndex, manifest: string): Reason[] {
  return inOrder(graph, graph.resources(manifest, 'sv:planWarning')).map((id) => ({
    code: graph.text(id, 'sv:warningCode') ?? '',
    message: graph.text(id, 'request:message') ?? '',
    element: graph.text(id, 'sv:concerns') ?? '',
    ...JSON.parse(graph.text(id, 'sv:warningDetails') ?? '{}'),
  }));
}
