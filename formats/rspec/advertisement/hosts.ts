import { addTo, sortedSet } from '../../../model/collections.ts';
import type { Component, Hardware, Host, NodeKind, Pool } from '../../../model/domain.ts';
import { listed } from '../../../model/names.ts';
import { readBoolean, readCount, readNumber } from '../../../model/scalars.ts';
import { componentOfUrn, hostName } from '../../../model/urn.ts';
import { type GraphBuilder, literal, type Statements } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { describeComponents } from '../../../reasoner/hardware.ts';
import { all, create, type Draft, first, type Name } from '../mapping/draft.ts';
import { EMULAB, RSPEC, SELVEDGE } from '../namespaces.ts';
import { sliverTypeNamed } from '../sliver-types.ts';
import { NODE_TYPE, POOL, POOL_KINDS, poolKindOf } from './pools.ts';

const CORE = { uri: RSPEC };
/** What an RSpec cannot say of a host: its pool, its cores and its disk. */
const HOST: Name = [SELVEDGE, 'host'];
const COMPONENT: Name = [SELVEDGE, 'component'];
const FEATURE: Name = [EMULAB, 'fd'];

const isFalse = (text: string | undefined): boolean => readBoolean(text) === false;

/**
 * Describes the nodes that are hosts, and gives the pools that they make up. A host is lent whole if it may be had
 * alone, and otherwise it runs virtual machines. One that names its pool goes there.
 */
export function describeHosts(graph: GraphBuilder, domain: string, nodes: readonly Draft[]): string[] {
  const implied = new Map<NodeKind, string[]>();
  const unusable: Draft[] = [];
  for (const node of nodes) {
    const id = componentOfUrn(node.attributes.component_id ?? '');
    if (poolKindOf(node)) {
      const pool = `${id}/availableLabelSet`;
      graph.describe(pool, hardwareIn(graph, pool, first(node, POOL)));
      continue;
    }
    const stated = first(node, HOST)?.attributes;
    const kind = kindOf(node);
    if (!kind && !stated?.pool) {
      if (first(node, 'sliver_type')) unusable.push(node);
      continue;
    }
    const ram = all(node, FEATURE).find(({ attributes }) => attributes.name === 'ram')?.attributes.weight;
    const slots = kind === 'bare-metal' ? 1 : stated ? readCount(stated.units) : slotsOf(node);
    graph.describe(id, {
      'collections:size': isFalse(first(node, 'available')?.attributes.now) ? 0 : slots,
      'compute:numCPUCores': readCount(stated?.cores),
      'compute:memoryCapacity': readNumber(ram ?? ''),
      'storage:storageCapacity': readNumber(stated?.disk ?? ''),
      ...hardwareIn(graph, id, node),
    });
    if (stated?.pool) graph.describe(`${componentOfUrn(stated.pool)}/availableLabelSet`, { 'sv:hasHost': id });
    else if (kind) addTo(implied, kind, id);
  }
  noteUnusable(graph, domain, unusable);
  return [...implied].map(([kind, hosts]) =>
    graph.describe(`${domain}/${kind}-pool`, {
      'rdf:type': iri('layer:LabelSet'),
      'domain:hasResourceType': iri(POOL_KINDS[kind].type),
      'sv:hasHost': hosts,
    }),
  );
}

/** Real advertisements have hundreds of such nodes, so they get one warning together. */
function noteUnusable(graph: GraphBuilder, domain: string, nodes: readonly Draft[]): void {
  if (nodes.length === 0) return;
  const example = hostName(nodes[0]?.attributes.component_id ?? '');
  const types = nodes.flatMap((node) => all(node, 'sliver_type')).map(({ attributes }) => attributes.name ?? '');
  graph.describe(domain, {
    'sv:leftOut': literal(`Each node that offers only ${listed(sortedSet(types))}, such as ${example},`),
    'sv:because': literal('the table of sliver types has no such type (see SELVEDGE_SLIVER_TYPES)'),
  });
}

function kindOf(node: Draft): NodeKind | undefined {
  const kinds = all(node, 'sliver_type').map(({ attributes }) => sliverTypeNamed(attributes.name)?.kind);
  const isWhole = kinds.includes('bare-metal') && !(isFalse(node.attributes.exclusive) && kinds.includes('vm'));
  return isWhole ? 'bare-metal' : kinds.find((kind) => kind === 'vm');
}

/** How many virtual machines a host takes. One that does not count its slots takes one. Undefined is no limit. */
function slotsOf(host: Draft): number | undefined {
  const types = all(host, 'hardware_type');
  const virtual = types.find(({ attributes }) => attributes.name === 'pcvm');
  const slots = first(virtual ?? types[0], NODE_TYPE)?.attributes.type_slots;
  return virtual && slots?.trim() === 'unlimited' ? undefined : (readCount(slots) ?? 1);
}

function hardwareIn(graph: GraphBuilder, id: string, xml: Draft | undefined): Statements {
  const components = all(xml, COMPONENT).map(
    (element): Component => ({
      kind: element.attributes.kind ?? '',
      model: element.attributes.model,
      count: readCount(element.attributes.count) ?? 1,
      countsAs: all(element, 'counts_as').flatMap(({ attributes }) => attributes.name ?? []),
    }),
  );
  const types = [...all(xml, 'hardware_type'), ...all(xml, [RSPEC, 'hardware_type'])];
  return {
    'sv:hardwareType': [...new Set(types.map(({ attributes }) => attributes.name?.trim() || undefined))].map((name) =>
      literal(name),
    ),
    'sv:hasComponent': describeComponents(graph, id, components),
  };
}

/** The children of a host's node. `pool` is the URN of the node that stands for its pool. */
export function hostElements({ kind }: Pool, pool: string, host: Host): Draft[] {
  const { units, cores, memory, disk } = { ...host.capacity, ...host.unit };
  const sliver = { vm: 'default-vm', 'bare-metal': 'raw-pc', volume: undefined }[kind];
  return [
    ...(sliver ? [create(CORE, 'sliver_type', { name: sliver })] : []),
    ...hardwareElements(host),
    create(CORE, 'available', { now: units !== 0 }),
    ...(memory === undefined ? [] : [create(CORE, FEATURE, { name: 'ram', weight: memory, violatable: true })]),
    create(CORE, HOST, { pool, units: kind === 'bare-metal' ? undefined : units, cores, disk }),
  ];
}

export function hardwareElements({ hardwareTypes = [], components = [] }: Hardware): Draft[] {
  return [
    ...hardwareTypes.map((name) => create(CORE, 'hardware_type', { name })),
    ...components.map(({ kind, model, count, countsAs = [] }) =>
      create(
        CORE,
        COMPONENT,
        { kind, model, count },
        countsAs.map((name) => create({ uri: SELVEDGE }, 'counts_as', { name })),
      ),
    ),
  ];
}
