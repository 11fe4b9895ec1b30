import type { NodeKind } from '../../../model/domain.ts';
import { readBoolean, readCount } from '../../../model/scalars.ts';
import { asIri } from '../../../model/urn.ts';
import type { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { all, type Draft, first, type Name } from '../mapping/draft.ts';
import { NUMBER } from '../mapping/values.ts';
import { EMULAB, SELVEDGE } from '../namespaces.ts';
import { sliverTypes } from '../sliver-types.ts';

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

/** Other testbeds list hosts. A free one is a whole machine if it may be had alone, and otherwise its slots are VMs. */
export function describeHostPools(graph: GraphBuilder, domain: string, hosts: readonly Draft[]): string[] {
  const sizes = new Map<'vm' | 'bare-metal', number>();
  for (const host of hosts) {
    const kinds = all(host, 'sliver_type').map(
      ({ attributes }) => sliverTypes().get(attributes.name?.toLowerCase() ?? '')?.kind,
    );
    const isWhole = kinds.includes('bare-metal') && !(isFalse(host.attributes.exclusive) && kinds.includes('vm'));
    if (!isWhole && !kinds.includes('vm')) continue;
    const kind = isWhole ? 'bare-metal' : 'vm';
    const free = isFalse(first(host, 'available')?.attributes.now) ? 0 : isWhole ? 1 : slotsOf(host);
    sizes.set(kind, (sizes.get(kind) ?? 0) + free);
  }
  return [...sizes].map(([kind, size]) =>
    graph.describe(`${domain}/${kind}-pool`, {
      'rdf:type': iri('layer:LabelSet'),
      'domain:hasResourceType': iri(POOL_KINDS[kind].type),
      'collections:size': size,
    }),
  );
}

const isFalse = (text: string | undefined): boolean => readBoolean(text) === false;

/** A host that does not count its slots has one. */
function slotsOf(host: Draft): number {
  const types = all(host, 'hardware_type');
  const virtual = types.find(({ attributes }) => attributes.name === 'pcvm') ?? types[0];
  return readCount(first(virtual, NODE_TYPE)?.attributes.type_slots) ?? 1;
}
