import { DataFactory, type Quad_Subject, termFromId } from 'n3';
import type { PlacedNode } from '../../model/plan.ts';
import type { RequestNode } from '../../model/request.ts';
import { type GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { iri, term } from '../../ontology/terms.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { describeComponents } from '../../reasoner/hardware.ts';
import { RESOURCE_TYPES } from '../../reasoner/resource-types.ts';
import { describeAddresses } from './addresses.ts';
import { typedDomain } from './typed-domain.ts';

export interface NodeContext {
  readonly graph: GraphBuilder;
  readonly asked: GraphIndex;
  readonly reservation: string;
  readonly scripts: ReadonlyMap<string, string>;
}

export const CHARGES = {
  units: 'sv:chargedUnits',
  cores: 'sv:chargedCores',
  memory: 'sv:chargedMemory',
  disk: 'sv:chargedDisk',
} as const;

/** What a group says of itself as a whole. Its members inherit all else: size, image, colours, order, extensions. */
const NOT_INHERITED = new Set(
  (
    [
      'rdf:type',
      'rdfs:label',
      'layer:numCE',
      'topology:splittable',
      'topology:hasInterface',
      'topology:hasGUID',
      'topology:hasName',
      'request:groupName',
      'request:inDomain',
      'request:postBootScript',
      'sv:members',
      'sv:nextMember',
      'sv:endpoint',
      'sv:perInstance',
    ] as const
  ).map(iri),
);

const MOST_REPEATED_BYTES = 256 * 2 ** 20;
const BYTES_PER_TRIPLE = 200;

/** Each member repeats what its group says. A short request can so ask for a huge manifest, which is refused. */
export function describeMembers(
  { graph, asked, scripts }: Omit<NodeContext, 'reservation'>,
  nodes: readonly PlacedNode[],
): void {
  let bytes = 0;
  for (const { id, group } of nodes) {
    bytes += scripts.get(id)?.length ?? 0;
    const member = termFromId(id) as Quad_Subject;
    for (const { predicate, object } of asked.about(group)) {
      if (NOT_INHERITED.has(predicate.id)) continue;
      bytes += BYTES_PER_TRIPLE + object.id.length;
      graph.quads.push(DataFactory.quad(member, predicate, object));
    }
    if (bytes <= MOST_REPEATED_BYTES) continue;
    const problem = `its groups' members would repeat more than ${MOST_REPEATED_BYTES / 2 ** 20} MiB; ask for the plan as JSON`;
    throw new UnreadableError('the manifest', problem, undefined, 'too-large');
  }
}

export function describeNode(context: NodeContext, node: PlacedNode, wanted: RequestNode, extra: Statements): void {
  const { graph, asked, scripts } = context;
  const script = scripts.get(node.id);
  graph.describe(node.id, {
    ...extra,
    'rdf:type': term(node.kind === 'volume' ? 'storage:ISCSI' : 'compute:ComputeElement'),
    'domain:hasResourceType': asked.resource(wanted.id, 'domain:hasResourceType')
      ? undefined
      : term(RESOURCE_TYPES[node.kind]),
    'request:inDomain': typedDomain(node.domain, node.kind),
    'compute:hasRequestGroupURL': literal(node.group),
    'compute:diskImage': defaultImage(context, wanted),
    'request:postBootScript': literal(script),
    'sv:bootTemplate':
      node.group === undefined && script !== wanted.bootScript ? literal(wanted.bootScript) : undefined,
    'sv:fromPool': node.pool,
    'sv:onHost': node.host,
    'sv:grantedComponent': describeComponents(graph, `${node.id}/granted`, node.components),
    [CHARGES.units]: node.charge.units,
    [CHARGES.cores]: node.charge.cores,
    [CHARGES.memory]: node.charge.memory,
    [CHARGES.disk]: node.charge.disk,
    'topology:hasInterface': node.interfaces.map((end, position) =>
      graph.describe(end.id, {
        'rdf:type': term('topology:Interface'),
        'sv:interfaceNumber': position,
        'ethernet:macAddress': literal(end.mac),
        'ip4:localIPAddress': describeAddresses(graph, asked, end.id, end),
      }),
    ),
  });
}

/** The reservation's image, for a node that takes it for want of its own. */
function defaultImage({ asked, reservation }: NodeContext, { id, image }: RequestNode): string | undefined {
  return image && !asked.resource(id, 'compute:diskImage')
    ? asked.resource(reservation, 'compute:diskImage')
    : undefined;
}
