import { addressed } from '../../model/addresses.ts';
import { addTo, byId, compact, compareText } from '../../model/collections.ts';
import type {
  Affinity,
  Disjoint,
  LinkConstraints,
  LinkEnd,
  LinkSet,
  Request,
  RequestLink,
  StitchPort,
} from '../../model/request.ts';
import { readNumber } from '../../model/scalars.ts';
import { NO_TAGS, parseTags, type TagSet } from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { BLANK } from '../sparql/facts.ts';
import { type Fields, numberIn } from '../sparql/fields.ts';
import { type Cells, itemsOf } from '../sparql/lists.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { isIpv6, withNetmask } from './ip.ts';

const CONSTRAINTS = [
  'via',
  'route',
  'firstEnd',
  'sends',
  'maxLatency',
  'minimize',
  'avoid',
  'tags',
  'portTags',
  'maxHops',
  'backup',
  'Together',
  'Apart',
] as const;
type Constraint = Lowercase<'Together' | 'Apart'> | 'port' | 'by' | 'disjoint' | (typeof CONSTRAINTS)[number];
type Constraints = ReadonlyMap<string, Fields<Constraint>>;
type LinkField = 'link' | 'bandwidth' | 'sharedTag';
type EndField = 'endOf' | 'element' | 'ip' | 'mac';
type AddressField = 'address' | 'netmask';

const tagsIn = (lists: readonly string[] | undefined): TagSet | undefined => lists && parseTags(lists.join());

export function readConstraints(store: FactStore): Constraints {
  const isConstrained = CONSTRAINTS.some((name) => store.terms.has(iri(`sv:${name}`)));
  return isConstrained ? store.records('request/constraints') : new Map();
}

export function extractLinks(store: FactStore, constraints: Constraints, findings: Finding[]): RequestLink[] {
  const records = store.records<LinkField | EndField | AddressField>('request/links');
  const ends = new Map<string, LinkEnd[]>();
  for (const [id, stated] of records)
    for (const link of stated.endOf ?? []) addTo(ends, link, endOf(id, stated, records, constraints));
  const cells: Cells = store.terms.has(iri('sv:route')) ? store.records('request/routes') : new Map();
  return [...records]
    .filter(([, { link }]) => link)
    .map(([id, { bandwidth, sharedTag }]) =>
      compact<RequestLink>({
        id,
        ends: (ends.get(id) ?? []).sort((a, b) => compareText(a.interface, b.interface)),
        bandwidth: Math.ceil(numberIn(bandwidth) ?? 0),
        sharedTag: readNumber(sharedTag?.[0] ?? '') ?? sharedTag?.[0],
        firstEnd: constraints.get(id)?.firstEnd?.find((first) => ends.get(id)?.some((end) => end.interface === first)),
        constraints: constraintsOf(id, constraints, routeOf(id, constraints, cells, findings)),
      }),
    );
}

/** Course labs write this to keep an aggregate from choosing an address, as for the ports of a bridge. */
const NO_ADDRESS = /^(0\.0\.0\.0|::|)(\/\d+)?$/;

function endOf(
  id: string,
  stated: Fields<EndField>,
  holders: ReadonlyMap<string, Fields<AddressField>>,
  constraints: Constraints,
): LinkEnd {
  const sends = numberIn(constraints.get(id)?.sends);
  const addresses = (stated.ip ?? []).flatMap((holder) => {
    const { address: [written = ''] = [], netmask: [netmask] = [] } = holders.get(holder) ?? {};
    return NO_ADDRESS.test(written) ? [] : withNetmask(written, netmask?.trim() || undefined);
  });
  return compact({
    interface: id,
    element: stated.element?.[0] as string,
    ...addressed([false, true].flatMap((ipv6) => addresses.find(({ address }) => isIpv6(address) === ipv6) ?? [])),
    mac: stated.mac?.[0],
    sends: sends && Math.ceil(sends),
  });
}

/** Each place of a route costs the search a table as large as the federation. Real routes have a dozen. */
const LONGEST_ROUTE = 256;

function routeOf(link: string, constraints: Constraints, cells: Cells, findings: Finding[]): string[] | undefined {
  const { route: [list] = [], avoid } = constraints.get(link) ?? {};
  if (list === undefined) return undefined;
  const places = itemsOf(list, cells)?.map((place) => place.trim());
  const refuse = (problem: string): number =>
    findings.push(violation('bad-constraint', link, `The route of ${shown(link)} ${problem}.`));
  const avoided = places?.find((place) => avoid?.includes(place));
  if (!places || places.some((place) => place === '' || place.startsWith(BLANK)))
    refuse('must be a list of domains and ports');
  else if (places.length > LONGEST_ROUTE) refuse(`has ${places.length} places, but may have at most ${LONGEST_ROUTE}`);
  else if (avoided) refuse(`passes ${shown(avoided)}, which the link avoids`);
  return places?.length ? places : undefined;
}

function constraintsOf(link: string, constraints: Constraints, route: string[] | undefined): LinkConstraints {
  const stated = constraints.get(link) ?? {};
  return compact<LinkConstraints>({
    via: stated.via,
    route,
    avoid: stated.avoid,
    tags: tagsIn(stated.tags),
    portTags: stated.portTags
      ?.map((id) => constraints.get(id))
      .map((entry) => ({ port: entry?.port?.[0] ?? '', tags: tagsIn(entry?.tags) ?? NO_TAGS }))
      .sort((a, b) => compareText(a.port, b.port)),
    maxHops: numberIn(stated.maxHops),
    maxLatency: numberIn(stated.maxLatency),
    minimize: stated.minimize?.[0]?.trim().toLowerCase() === 'latency' ? 'latency' : undefined,
    backup: stated.backup && disjointIn(stated.backup),
  });
}

export function extractStitchPorts(store: FactStore): StitchPort[] {
  if (!store.terms.has(iri('topology:Device'))) return [];
  return [...store.records<'port' | 'tags'>('request/stitch-ports')].map(([id, { port, tags }]) =>
    compact({ id, port: port?.[0] as string, tags: tagsIn(tags) }),
  );
}

/** An `sv:Apart` set holds either nodes or links. */
export function extractSets(
  constraints: Constraints,
  links: readonly RequestLink[],
): Pick<Request, 'affinities' | 'linkSets'> {
  const ids = new Set(links.map(({ id }) => id));
  const linkSets = [...constraints].flatMap(([id, { apart, disjoint }]): LinkSet | [] =>
    apart?.some((element) => ids.has(element)) ? { id, links: apart, disjoint: disjointIn(disjoint) } : [],
  );
  const affinities = affinitiesIn(constraints).filter(({ id }) => !linkSets.some((set) => set.id === id));
  return { affinities: affinities.sort(byId), ...(linkSets.length > 0 && { linkSets: linkSets.sort(byId) }) };
}

function disjointIn([way]: readonly string[] = []): Disjoint {
  return way === iri('sv:DomainDisjoint') ? 'domains' : way === iri('sv:RiskDisjoint') ? 'risks' : 'wires';
}

function affinitiesIn(constraints: Constraints): Affinity[] {
  return [...constraints].flatMap(([id, { together, apart, by }]): Affinity | [] => {
    const scope = by?.[0]?.trim().toLowerCase() === 'host' && { by: 'host' as const };
    if (together) return { id, kind: 'together', ...scope, nodes: together };
    return apart ? { id, kind: 'apart', ...scope, nodes: apart } : [];
  });
}
