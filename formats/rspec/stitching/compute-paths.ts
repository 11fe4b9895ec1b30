import { claimsOf } from '../../../embedder/claims.ts';
import { type Booked, Load } from '../../../embedder/load.ts';
import type { Substrate } from '../../../embedder/substrate.ts';
import type { Domain } from '../../../model/domain.ts';
import type { Embedding, Refusal, RoutedLink } from '../../../model/plan.ts';
import type { Request, RequestLink, RequestNode } from '../../../model/request.ts';
import { formatTags } from '../../../model/tags.ts';
import { managerOf } from '../../../model/urn.ts';
import type { Source } from '../../../ontology/description.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { locate } from '../../../reasoner/validation/findings.ts';
import { capabilitiesOf } from '../advertisement/from-domains.ts';
import { formatRspec } from '../documents.ts';
import { ensure } from '../mapping/draft.ts';
import { STITCHING_ROOT } from '../mapping/stitching.ts';
import { readRequestRspec } from '../read.ts';
import { type RoutedHop, stretchesOfPath } from './hops.ts';
import { networkOf } from './network.ts';
import { addManagers, pathFinder, type StitchHop, setPath } from './paths.ts';
import { type PathOptions, profileOf, withProfile } from './profiles.ts';
import { ReservationOrder } from './reservation-order.ts';
import { type StitchedLink, stitchedLinks } from './stitched-links.ts';

export interface Circumstances {
  readonly substrate: Substrate;
  readonly booked: Booked;
  /** Embeds around `booked`. */
  search(network: Substrate, request: Request): Promise<Embedding>;
  urlOf(domain: Domain): string;
  readonly now: string;
}

/** A hop, and the hops to reserve before it. */
type Dependency = {
  readonly hop_urn: string;
  readonly aggregate_urn: string;
  readonly aggregate_url: string;
  readonly import_vlans: boolean;
  readonly dependencies?: readonly Dependency[];
};

export interface ComputedPaths {
  readonly outcome: 'embedded';
  readonly rspec: string;
  readonly workflow: Readonly<Record<string, { readonly dependencies: readonly Dependency[] }>>;
}

/** What the original service gives a link that states no capacity, in bit/s. */
const DEFAULT_BANDWIDTH = 100e6;
const MERGED = '##all_paths_merged##';

/** Routes the links of a request RSpec that span aggregates, all together, and adds their paths to it. */
export async function computePaths(
  source: Source,
  options: PathOptions,
  circumstances: Circumstances,
): Promise<ComputedPaths | Refusal> {
  const { description, rspec } = await readRequestRspec(source);
  const { links, request: stitched } = stitchedLinks(description, rspec, options, circumstances.substrate);
  if (links.length === 0) return nothingToStitch(description.name);
  const reading = readRequest(stitched);
  if (reading.outcome === 'invalid') return reading;

  const network = networkOf(circumstances.substrate);
  const byId = new Map(links.map((link) => [link.id, link]));
  const wanted = reading.request.links.map((link) => {
    const { clientId } = byId.get(link.id) as StitchedLink;
    return withProfile(
      network,
      { ...link, bandwidth: link.bandwidth || DEFAULT_BANDWIDTH },
      profileOf(options, clientId),
    );
  });
  const nodes = reading.request.nodes.map((node) => hostable(network, node));
  const affinities = reading.request.affinities.filter(({ by }) => by !== 'host');
  const plan = await circumstances.search(network, { ...reading.request, nodes, affinities, links: wanted });
  if (plan.outcome !== 'embedded') {
    // A name that no advertisement has is no fault in the request's form: there is just no path.
    const outcome = plan.outcome === 'invalid' ? 'infeasible' : plan.outcome;
    return { ...plan, outcome, reasons: plan.reasons.map((reason) => locate(reason, [description])) };
  }

  const held = [circumstances.booked, new Load(claimsOf(network, plan))];
  const routes = new Map(plan.links.map((link) => [link.id, link]));
  const order = new ReservationOrder();
  const pathOf = pathFinder(rspec);
  const workflow = new Map<string, { dependencies: Dependency[] }>();
  for (const link of wanted) {
    const { clientId, xml } = byId.get(link.id) as StitchedLink;
    const branches = describeBranches(link, routes.get(link.id) as RoutedLink, {
      ...circumstances,
      network,
      held,
      order,
    });
    const dependencies = branches.flat().map(({ dependency }) => dependency);
    setPath(pathOf(clientId), branches, link.bandwidth);
    addManagers(
      xml,
      dependencies.map(({ aggregate_urn }) => aggregate_urn),
    );
    workflow.set(clientId, { dependencies });
  }
  if (options.geni_workflow_paths_merged) {
    workflow.set(MERGED, { dependencies: [...workflow.values()].flatMap(({ dependencies }) => dependencies) });
  }
  ensure(rspec, STITCHING_ROOT).attributes.lastUpdateTime = circumstances.now;
  return { outcome: 'embedded', rspec: formatRspec(rspec), workflow: Object.fromEntries(workflow) };
}

function nothingToStitch(element: string): Refusal {
  const message =
    'Nothing to stitch: no link of type vlan, or of no type, joins nodes of different aggregates. ' +
    'Links of type lan, and links between ExoGENI sites, are routed only with attempt_path_finding.';
  return { outcome: 'invalid', reasons: [{ code: 'nothing-to-stitch', message, element }], warnings: [] };
}

/** The node as a kind that its site has, since only its place matters. */
function hostable(network: Substrate, asked: RequestNode): RequestNode {
  const node = { ...asked, type: undefined, host: undefined, hardwareType: undefined, components: undefined };
  const kinds = network.findDomain(node.domain ?? '')?.pools.map(({ kind }) => kind) ?? [];
  return kinds.includes(node.kind) ? node : { ...node, kind: kinds.find((kind) => kind !== 'volume') ?? node.kind };
}

function describeBranches(
  link: RequestLink,
  { paths }: RoutedLink,
  {
    network,
    held,
    order,
    urlOf,
  }: Circumstances & { network: Substrate; held: readonly Booked[]; order: ReservationOrder },
): (StitchHop & { dependency: Dependency })[][] {
  return paths.map((path) =>
    stretchesOfPath(network, link, path, held).flatMap((stretch) => {
      const imports = order.order(stretch);
      const entryOf = (hop: RoutedHop): Dependency => ({
        hop_urn: hop.urn,
        aggregate_urn: managerOf(hop.domain),
        aggregate_url: urlOf(hop.domain),
        import_vlans: imports?.has(hop) ?? false,
      });
      // The client learns of a hop from the first entry that names it, wherever that is nested.
      const dependencyOf = (hop: RoutedHop): Dependency => {
        const source = imports?.get(hop);
        return source ? { ...entryOf(hop), dependencies: [entryOf(source)] } : entryOf(hop);
      };
      return stretch.hops.map((hop) => ({
        ...hop,
        tag: stretch.tag,
        // With nobody to hand a tag on, all must keep to the planned one.
        available: imports ? formatTags(stretch.free) : `${stretch.tag}`,
        translates: hop.domain.translates,
        capabilities: capabilitiesOf(hop.domain),
        dependency: dependencyOf(hop),
      }));
    }),
  );
}
