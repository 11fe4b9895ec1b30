import type { NodeKind } from '../../../model/domain.ts';
import { asIri } from '../../../model/urn.ts';
import type { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { type Draft, first, type Name } from '../mapping/draft.ts';
import { NUMBER } from '../mapping/values.ts';
import { EMULAB, SELVEDGE } from '../namespaces.ts';

interface PoolKind {
  /** ExoGENI advertises each pool as one node of this hardware type. */
  readonly name: string;
  readonly type: TermName;
  readonly unit?: TermName;
}

export const POOL_KINDS: Readonly<Record<NodeKind, PoolKind>> = {
  vm: { name: 'orca-vm-cloud', type: 'compute:VM', unit: 'exogeni:ExoGENIUnitServer' },
  'bare-metal': { name: 'orca-xcat-cloud', type: 'compute:BareMetalCE', unit: 'exogeni:ExoGENI-M4' },
  volume: { name: 'orca-iscsi-luns', type: 'storage:LUN' },
};

export const TRANSIT_NODE = 'orca-transit-net-vlan';
export const NODE_TYPE: Name = [EMULAB, 'node_type'];
export const POOL: Name = [SELVEDGE, 'pool'];

/** Names a port that reaches the pool but is listed under another node. */
export const ATTACHED: Name = [SELVEDGE, 'attached'];

export function poolKindOf(node: Draft): PoolKind | undefined {
  const name = first(node, 'hardware_type')?.attributes.name;
  return Object.values(POOL_KINDS).find((kind) => kind.name === name);
}

/** Says what a node that stands for a pool is a pool of. Its size is the mapping's business. */
export function describePool(graph: GraphBuilder, id: string, node: Draft, { type, unit }: PoolKind): string {
  const stated = first(node, POOL)?.attributes;
  const number = (name: string): ReturnType<typeof NUMBER.term> => stated?.[name] && NUMBER.term(stated[name]);
  const ownUnit = (): string | undefined =>
    (stated?.cores ?? stated?.memory ?? stated?.disk) &&
    graph.describe(`${id}/unit`, {
      'compute:numCPUCores': number('cores'),
      'compute:memoryCapacity': number('memory'),
      'storage:storageCapacity': number('disk'),
    });
  return graph.describe(id, {
    'domain:hasResourceType': stated?.type ? asIri(stated.type) : iri(type),
    'compute:hasUnitServer': stated ? ownUnit() : unit && iri(unit),
    'storage:storageCapacity': number('capacity'),
  });
}
