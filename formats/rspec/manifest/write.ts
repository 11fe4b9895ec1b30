import type { Substrate } from '../../../embedder/substrate.ts';
import { portsOfHop } from '../../../model/paths.ts';
import type { PlacedNode, RoutedLink } from '../../../model/plan.ts';
import type { Description } from '../../../ontology/description.ts';
import type { GraphIndex } from '../../../ontology/graph-index.ts';
import { localName } from '../../../ontology/terms.ts';
import { readManifest } from '../../manifest/read-manifest.ts';
import { poolName } from '../advertisement/from-domains.ts';
import { POOL_KINDS } from '../advertisement/pools.ts';
import { formatRspec, SCHEMA_LOCATION } from '../documents.ts';
import { directions } from '../mapping/capacities.ts';
import { all, create, type Draft, first, replace, setAttribute } from '../mapping/draft.ts';
import { SLICE_INFO, SLIVER_INFO } from '../namespaces.ts';
import { setNdlName } from '../request/identity.ts';
import { SECONDS } from '../request/term.ts';
import { documentsIn, draftRspec } from '../request/write.ts';
import { componentUrn, interfaceUrn, managerUrn, portUrn } from '../urn.ts';
import { addManagers, grantPath, managerAt, pathFinder, type StitchHop } from './paths.ts';
import { placedGraph } from './placed-graph.ts';

export interface ManifestOptions {
  /** Adds what only advertisements know: stated URNs, locations, and who translates. */
  readonly substrate?: Substrate;
  readonly sliceUrn?: string;
}

interface Context extends ManifestOptions {
  readonly graph: GraphIndex;
  readonly uuid: string | undefined;
  readonly term: { readonly start?: string; readonly end?: string };
  readonly creator: string;
}

/** An NDL-OWL manifest, ours or ORCA's, as an RSpec. */
export function manifestRspec(manifest: Description, options: ManifestOptions = {}): string {
  return formatRspec(draftManifest(manifest, options).rspec);
}

/** `elements` has the element of each node, link and interface, by IRI. */
export function draftManifest(
  manifest: Description,
  options: ManifestOptions,
): { rspec: Draft; elements: ReadonlyMap<string, Draft> } {
  const plan = readManifest(manifest);
  const [reservation = ''] = documentsIn(manifest.graph, 'request');
  const { rspec, writing } = draftRspec(
    { ...manifest, graph: placedGraph(manifest.graph, reservation, plan) },
    'request',
  );
  const { elements } = writing;
  const context = { ...options, ...sliceFacts(writing, reservation), graph: writing };

  for (const node of plan.nodes) describeNode(elements.get(node.id) as Draft, node, context);
  const pathOf = pathFinder(rspec);
  for (const link of plan.links) {
    const xml = elements.get(link.id) as Draft;
    describeLink(xml, link, context);
    const branches = link.paths.map((path) => hopsOf(path, context)).filter((hops) => hops.length > 0);
    const resolve = (port: string): string => options.substrate?.findPort(port)?.port.id ?? port;
    if (branches.length > 0 && !link.prebuilt)
      grantPath(pathOf(xml.attributes.client_id ?? ''), branches, link.bandwidth, resolve);
  }
  for (const link of all(rspec, 'link')) link.attributes.vlantag ??= 'unknown';

  if (options.sliceUrn !== undefined) {
    const state = writing.resource(reservation, 'geni:hasSliceGeniState');
    const info = { urn: options.sliceUrn, uuid: context.uuid ?? '', state: state && localName(state) };
    rspec.children.push(create(rspec, [SLICE_INFO, 'geni_slice_info'], info));
  }
  const schemas = rspec.attributes[SCHEMA_LOCATION]?.replace('/3/request.xsd', '/3/manifest.xsd');
  setAttribute(rspec, SCHEMA_LOCATION, schemas);
  setAttribute(rspec, 'expires', context.term.end);
  setAttribute(rspec, 'type', 'manifest');
  return { rspec, elements };
}

function sliceFacts(graph: GraphIndex, reservation: string): Pick<Context, 'uuid' | 'term' | 'creator'> {
  const interval = graph.resource(reservation, 'request:hasTerm');
  const instant = (end: 'time:hasBeginning' | 'time:hasEnd'): number =>
    Date.parse(graph.text(graph.resource(interval, end), 'time:inXSDDateTime') ?? '');
  const duration = graph.resource(interval, 'time:hasDurationDescription');
  const seconds = Object.entries(SECONDS).map(([unit, each]) => each * (graph.number(duration, `time:${unit}`) ?? 0));
  const start = instant('time:hasBeginning');
  const end = instant('time:hasEnd') || (duration ? start + 1000 * seconds.reduce((a, b) => a + b) : Number.NaN);
  const format = (time: number): string | undefined => new Date(time).toJSON() ?? undefined;
  return {
    uuid:
      graph.text(reservation, 'topology:hasGUID') ?? /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.exec(reservation)?.[0],
    term: { start: format(start), end: format(end) },
    creator: graph.text(reservation, 'topology:hasDN') ?? '',
  };
}

function describeSliver(xml: Draft, id: string, manager: string, { graph, uuid, term, creator }: Context): void {
  const name = encodeURIComponent(xml.attributes.client_id ?? '');
  xml.attributes.sliver_id = componentUrn(manager, 'sliver', uuid ? `${uuid}:${name}` : name);
  const state = graph.resource(id, 'request:hasReservationState');
  if (!state || !term.start || !term.end) return;
  const info = {
    creator_urn: creator,
    creation_time: term.start,
    start_time: term.start,
    expiration_time: term.end,
    state: localName(state),
    error: localName(state) === 'Failed' ? graph.text(id, 'request:message') : undefined,
  };
  replace(xml, [SLIVER_INFO, 'geni_sliver_info'], []);
  xml.children.push(create(xml, [SLIVER_INFO, 'geni_sliver_info'], info));
}

function describeNode(xml: Draft, node: PlacedNode, context: Context): void {
  const domain = context.substrate?.findDomain(node.domain);
  const pool = domain?.pools.find(({ id }) => id === node.pool);
  const name = domain && pool ? poolName(domain, pool) : POOL_KINDS[node.kind].name;
  const manager = managerAt(context.substrate, node.domain);
  if (manager !== managerUrn(node.domain)) setNdlName(xml, 'domain', undefined);
  xml.attributes.component_manager_id = manager;
  Object.assign(xml.attributes, { component_id: componentUrn(manager, 'node', name), component_name: name });
  xml.attributes.exclusive = `${node.kind === 'bare-metal'}`;
  if (domain?.location)
    replace(xml, 'location', [create(xml, 'location', { country: 'Unspecified', ...domain.location })]);
  const login = first(xml, 'services', 'login');
  if (login) login.attributes.authentication ??= 'ssh-keys';
  describeSliver(xml, node.id, manager, context);
}

function describeLink(xml: Draft, { id, tag, paths }: RoutedLink, context: Context): void {
  const hops = paths.flat();
  const managers = [...new Set(hops.map(({ domain }) => managerAt(context.substrate, domain)))];
  addManagers(xml, managers);
  // A group's interface has given way to its members'.
  const ends = new Set(all(xml, 'interface_ref').map(({ attributes }) => attributes.client_id));
  const [stale] = all(xml, 'property').filter(({ attributes }) => !ends.has(attributes.source_id));
  if (stale) {
    const renamed = directions(xml, 'client_id').map(({ attributes }) =>
      create(xml, 'property', { ...stale.attributes, ...attributes }),
    );
    replace(xml, 'property', renamed);
  }
  setAttribute(xml, 'vlantag', tag ?? hops.flatMap((hop) => hop.in?.tag ?? hop.out?.tag ?? [])[0]);
  if (managers[0]) describeSliver(xml, id, managers[0], context);
}

function hopsOf(path: RoutedLink['paths'][number], { substrate }: Context): StitchHop[] {
  return path.flatMap(portsOfHop).map((end) => {
    const advertised = substrate?.findPort(end.port);
    return {
      ...end,
      urn: advertised ? portUrn(advertised.port) : interfaceUrn(end.port),
      translates: advertised?.domain.translates,
    };
  });
}
