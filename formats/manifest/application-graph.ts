import { addressesOf } from '../../embedder/applications/addresses.ts';
import type { WiredApplication } from '../../embedder/applications/wire-application.ts';
import { compact, unlessEmpty } from '../../model/collections.ts';
import { Instances } from '../../model/instances.ts';
import type { PlacedNode } from '../../model/plan.ts';
import type { Step } from '../../model/workflow.ts';
import { type GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import type { TermName } from '../../ontology/terms.ts';
import { describeInOrder, inOrder } from './ordered.ts';

/** The addresses of a channel's targets are left out, since their interfaces state them. */
export function describeWiring(
  graph: GraphBuilder,
  manifest: string,
  { channels = [], facets = [] }: WiredApplication,
): void {
  graph.describe(manifest, {
    'sv:wiring': describeInOrder(graph, `${manifest}/wiring`, channels, (channel, id) => ({
      'sv:ofChannel': channel.id,
      'sv:ofInstance': channel.instance,
      'sv:ofPort': channel.port,
      'sv:sourceNode': channel.from,
      'sv:targetNode': channel.to,
      'sv:ofLink': channel.link,
      'sv:wireBundle': describeInOrder(graph, id, channel.wires, ({ sources, targets }) => ({
        'sv:sourceMembers': literal(sources),
        'sv:targetMembers': literal(targets),
      })),
    })),
    'sv:facetPlacement': describeInOrder(graph, `${manifest}/facet`, facets, (facet, id) => ({
      'sv:ofInstance': facet.id,
      'sv:ownNode': facet.nodes,
      'sv:binding': describeInOrder(graph, id, facet.bindings, ({ port, node }) => ({
        'sv:ofPort': port,
        'sv:boundOn': node,
      })),
    })),
  });
}

const listed = (graph: GraphIndex, id: string, property: TermName): string[] =>
  inOrder(graph, graph.resources(id, property));

export function readWiring(graph: GraphIndex, manifest: string, nodes: readonly PlacedNode[]): WiredApplication {
  const value = (id: string, property: TermName): string => graph.text(id, property) ?? '';
  const wirings = listed(graph, manifest, 'sv:wiring');
  const instances = new Instances(wirings.length > 0 ? nodes : []);
  const channels = wirings.map((id) => {
    const channel = compact({
      id: value(id, 'sv:ofChannel'),
      instance: graph.resource(id, 'sv:ofInstance'),
      port: graph.resource(id, 'sv:ofPort'),
      from: value(id, 'sv:sourceNode'),
      to: value(id, 'sv:targetNode'),
      link: graph.resource(id, 'sv:ofLink'),
      wires: listed(graph, id, 'sv:wireBundle').map((bundle) => ({
        sources: value(bundle, 'sv:sourceMembers'),
        targets: value(bundle, 'sv:targetMembers'),
      })),
    });
    return { ...channel, addresses: addressesOf(instances, channel) };
  });
  const facets = listed(graph, manifest, 'sv:facetPlacement').map((id) => ({
    id: value(id, 'sv:ofInstance'),
    bindings: listed(graph, id, 'sv:binding').map((binding) => ({
      port: value(binding, 'sv:ofPort'),
      node: value(binding, 'sv:boundOn'),
    })),
    nodes: graph.resources(id, 'sv:ownNode').sort(),
  }));
  return compact({ channels: unlessEmpty(channels), facets: unlessEmpty(facets) });
}

/** What a step of an application does. */
export function workStatements(graph: GraphBuilder, id: string, step: Step): Statements | undefined {
  if (step.kind === 'node' || step.kind === 'circuit') return undefined;
  return {
    'sv:ofInstance': step.binding?.instance,
    'sv:ofPort': step.binding?.port,
    'topology:hasURL': literal(step.package?.url),
    'sv:fileName': literal(step.package?.file),
    'sv:unpack': step.package?.unpack,
    'sv:argument': describeInOrder(graph, `${id}/argument`, step.process?.command ?? [], (word) => ({
      'rdf:value': literal(word),
    })),
    'sv:directory': literal(step.process?.directory),
    'sv:quorum': step.quorum,
  };
}

export function readWork(graph: GraphIndex, id: string): Partial<Step> {
  const value = (property: TermName): string => graph.text(id, property) ?? '';
  if (graph.is(id, 'sv:FacetStep')) return { binding: { instance: value('sv:ofInstance'), port: value('sv:ofPort') } };
  if (graph.is(id, 'sv:SoftwareStep'))
    return {
      package: { url: value('topology:hasURL'), file: value('sv:fileName'), unpack: value('sv:unpack') === 'true' },
    };
  if (!graph.is(id, 'sv:ProcessStep')) return compact({ quorum: graph.number(id, 'sv:quorum') });
  const command = listed(graph, id, 'sv:argument').map((word) => graph.text(word, 'rdf:value') ?? '');
  return { process: compact({ command, directory: graph.text(id, 'sv:directory') }) };
}
