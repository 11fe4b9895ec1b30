import { compact, unlessEmpty } from '../../model/collections.ts';
import type { CrossConnect } from '../../model/domain.ts';
import type { Hop, InnerHop, TaggedPort } from '../../model/plan.ts';
import { type GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { describeInOrder, inOrder } from './ordered.ts';

type Passage = Pick<Hop, 'in' | 'out' | 'inside'>;

/** Where a hop enters and leaves its domain, and each switch on the way. */
export function passageStatements(
  graph: GraphBuilder,
  id: string,
  { in: entry, out, inside = [] }: Passage,
): Statements {
  return {
    'sv:inPort': entry?.port,
    'sv:inTag': entry?.tag,
    'sv:outPort': out?.port,
    'sv:outTag': out?.tag,
    'sv:insideHop': describeInOrder(graph, `${id}/inside`, inside, (inner, innerId) => ({
      'sv:onDevice': inner.device,
      ...passageStatements(graph, innerId, inner),
    })),
  };
}

export function readPassage(graph: GraphIndex, id: string): Passage {
  const side = (name: 'in' | 'out'): TaggedPort | null => {
    const [port, tag] = [graph.resource(id, `sv:${name}Port`), graph.number(id, `sv:${name}Tag`)];
    return port === undefined || tag === undefined ? null : { port, tag };
  };
  const inside = inOrder(graph, graph.resources(id, 'sv:insideHop')).map(
    (inner): InnerHop => ({ device: graph.resource(inner, 'sv:onDevice') ?? '', ...readPassage(graph, inner) }),
  );
  return compact({ in: side('in'), out: side('out'), inside: unlessEmpty(inside) });
}

export function describeActions(graph: GraphBuilder, step: string, actions: readonly CrossConnect[] = []): string[] {
  return describeInOrder(graph, `${step}/action`, actions, ({ device, layer, ports, channel }, id) => ({
    'sv:onDevice': device,
    'layer:atLayer': layer,
    'sv:joins': describeInOrder(graph, `${id}/port`, ports, (port) => ({ 'sv:carriedOn': port })),
    'sv:onChannel': literal(channel),
  }));
}

export function readActions(graph: GraphIndex, step: string): { actions?: readonly CrossConnect[] } {
  const actions = inOrder(graph, graph.resources(step, 'sv:action')).map((id) =>
    compact({
      device: graph.resource(id, 'sv:onDevice') ?? '',
      layer: graph.resource(id, 'layer:atLayer') ?? '',
      ports: inOrder(graph, graph.resources(id, 'sv:joins')).flatMap((end) => graph.resources(end, 'sv:carriedOn')),
      channel: graph.text(id, 'sv:onChannel'),
    }),
  );
  return compact({ actions: unlessEmpty(actions) });
}
