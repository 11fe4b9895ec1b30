import type { Quad } from 'n3';
import type { Substrate } from '../../../embedder/substrate.ts';
import { localName } from '../../../model/names.ts';
import { portsOfHop } from '../../../model/paths.ts';
import type { PlacedNode, Plan, RoutedLink } from '../../../model/plan.ts';
import type { Request } from '../../../model/request.ts';
import { componentUrn, hostName, hostUrn, interfaceUrn, managerUrn, parseUrn, portUrn } from '../../../model/urn.ts';
import type { Description, Graph } from '../../../ontology/description.ts';
import { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri } from '../../../ontology/terms.ts';
import { withRequestedEnds } from '../../../reasoner/requests/orca-manifest.ts';
import { expandBootScripts } from '../../boot-scripts/boot-scripts.ts';
import { describeMembers } from '../../manifest/describe-nodes.ts';
import { restated, withoutResults } from '../../manifest/manifest.ts';
import { readManifest } from '../../manifest/read-manifest.ts';
import { describeSlice, reservationState, type SliceFacts } from '../../manifest/slice-facts.ts';
import { poolName } from '../advertisement/from-domains.ts';
import { POOL_KINDS } from '../advertisement/pools.ts';
import { formatRspec, SCHEMA_LOCATION } from '../documents.ts';
import { documentsIn, draftRspec } from '../draft-rspec.ts';
import { directions } from '../mapping/capacities.ts';
import { all, create, type Draft, ensure, first, replace, setAttribute } from '../mapping/draft.ts';
import { SLICE_INFO, SLIVER_INFO } from '../namespaces.ts';
import { setNdlName } from '../request/identity.ts';
import { SECONDS } from '../request/term.ts';
import { addManagers, grantPath, managerAt, pathFinder, type StitchHop } from '../stitching/paths.ts';
import { type Placement, placedGraph } from './placed-graph.ts';
import { withdrawUnconfirmed } from './unconfirmed.ts';

export interface ManifestOptions {
  readonly slice?: SliceFacts;
  /** Adds what only advertisements know: stated URNs, locations, and who translates. */
  readonly substrate?: Substrate;
  readonly sliceUrn?: string;
  readonly creator?: string;
  /** Who can log in, and where, by node. */
  readonly usernames?: readonly string[];
  readonly hosts?: ReadonlyMap<string, { readonly hostname: string; readonly port: number }>;
}

export interface Manifest {
  readonly rspec: string;
  /** The URN of each node and link, by its IRI. */
  readonly slivers: ReadonlyMap<string, string>;
}

interface Context extends ManifestOptions {
  readonly graph: GraphIndex;
  readonly uuid: string | undefined;
  readonly term: { readonly start?: string; readonly end?: string };
  readonly slivers: Map<string, string>;
}

/** A plan as a manifest RSpec: the request that it answers, with the results filled in. */
export async function manifestRspec(
  requestGraph: Graph,
  request: Request,
  plan: Plan,
  options: ManifestOptions = {},
): Promise<Manifest> {
  const { slice = {} } = options;
  const { scripts } = await expandBootScripts(request, plan, slice);
  const stated = withoutResults(requestGraph);
  const facts = new GraphBuilder();
  describeMembers({ graph: facts, asked: new GraphIndex(stated), scripts }, plan.nodes);
  describeSlice(facts, `${request.id}/granted`, request.id, slice);
  for (const { id } of [...plan.nodes, ...plan.links]) facts.describe(id, reservationState(slice));
  return writePlacement('manifest', { plan, scripts, graph: restated(stated, facts.quads) }, options);
}

/** An NDL-OWL manifest, ours or ORCA's, as an RSpec. */
export function convertManifest({ name, graph: written }: Description, options: ManifestOptions = {}): string {
  const manifest = { name, graph: withRequestedEnds(written) };
  const plan = readManifest(manifest);
  const stated = new GraphIndex(manifest.graph);
  const scripts = new Map(plan.nodes.map(({ id }) => [id, stated.text(id, 'request:postBootScript')]));
  // ORCA's manifests, which have no workflow, repeat interfaces and addresses under other names. The plan has each once.
  const isRepeated = ({ subject, predicate }: Quad): boolean =>
    predicate.id === iri('ip4:localIPAddress') ||
    (predicate.id === iri('topology:hasInterface') && scripts.has(subject.id));
  const graph = plan.workflow.steps.length > 0 ? manifest.graph : manifest.graph.filter((quad) => !isRepeated(quad));
  return writePlacement(manifest.name, { plan, scripts, graph }, options).rspec;
}

function writePlacement(name: string, placement: Placement, options: ManifestOptions): Manifest {
  const { plan } = placement;
  const [reservation = ''] = documentsIn(placement.graph, 'request');
  const { rspec, writing } = draftRspec({ name, graph: placedGraph(placement, reservation) }, 'request');
  const { elements } = writing;
  const creator = options.creator ?? writing.text(reservation, 'topology:hasDN');
  const context = { ...options, ...sliceFacts(writing, reservation), creator, graph: writing, slivers: new Map() };

  withdrawUnconfirmed(plan, (id) => (id === reservation ? rspec : elements.get(id)), reservation);
  for (const node of plan.nodes) describeNode(elements.get(node.id) as Draft, node, context);
  const pathOf = pathFinder(rspec);
  // A path would limit the link if this were read as a request, and the link to a volume takes no limits.
  const volumes = plan.nodes.filter(({ kind }) => kind === 'volume');
  const toVolumes = new Set(volumes.flatMap(({ interfaces }) => interfaces.map(({ link }) => link)));
  for (const link of plan.links) {
    const xml = elements.get(link.id) as Draft;
    describeLink(xml, link, context);
    const branches = link.paths.map((path) => hopsOf(path, context)).filter((hops) => hops.length > 0);
    const resolve = (port: string): string => options.substrate?.findPort(port)?.port.id ?? port;
    if (branches.length > 0 && !link.prebuilt && !toVolumes.has(link.id))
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
  return { rspec: formatRspec(rspec), slivers: context.slivers };
}

function sliceFacts(graph: GraphIndex, reservation: string): Pick<Context, 'uuid' | 'term'> {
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
  };
}

function describeSliver(xml: Draft, id: string, manager: string, context: Context): void {
  const { graph, uuid, term, creator = '', slivers } = context;
  const name = encodeURIComponent(xml.attributes.client_id ?? '');
  xml.attributes.sliver_id = componentUrn(manager, 'sliver', uuid ? `${uuid}:${name}` : name);
  slivers.set(id, xml.attributes.sliver_id);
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
  const ofPool = domain && pool ? poolName(domain, pool) : POOL_KINDS[node.kind].name;
  const name = node.host === undefined ? ofPool : hostName(node.host);
  const manager = managerAt(context.substrate, node.domain);
  if (manager !== managerUrn(node.domain)) setNdlName(xml, 'domain', undefined);
  xml.attributes.component_manager_id = manager;
  const listed = pool?.hosts?.find(({ id }) => id === node.host);
  const urn = domain && listed ? hostUrn(domain, listed) : node.host && parseUrn(node.host) && node.host;
  xml.attributes.component_id = urn || componentUrn(manager, 'node', encodeURIComponent(name));
  xml.attributes.component_name = name;
  xml.attributes.exclusive = `${node.kind === 'bare-metal'}`;
  if (domain?.location)
    replace(xml, 'location', [create(xml, 'location', { country: 'Unspecified', ...domain.location })]);
  const login = first(xml, 'services', 'login');
  if (login) login.attributes.authentication ??= 'ssh-keys';
  describeSliver(xml, node.id, manager, context);
  const { hosts, usernames = [] } = context;
  const host = hosts?.get(node.id);
  const logins = usernames.map((username) => create(xml, 'login', { authentication: 'ssh-keys', ...host, username }));
  if (host) replace(ensure(xml, 'services'), 'login', logins);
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
