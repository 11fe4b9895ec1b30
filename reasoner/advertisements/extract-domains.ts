import { addTo, byId, compact, groupBy, sortedSet } from '../../model/collections.ts';
import type { Domain, Pool, Port } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import { readCount } from '../../model/scalars.ts';
import { ALL_TAGS, hasTag, tagsOfRanges, uniteTags } from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import { HARDWARE_QUERY, type HardwareRecords, queryHardware } from '../hardware.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { booleanIn, type Fields } from '../sparql/fields.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { HostReader } from './hosts.ts';
import { holdsTags, isAllocatable, type LabelSet, labelSetFindings, poolOf, tagsOf } from './label-sets.ts';
import { Ownership } from './ownership.ts';
import { extractSockets, outerPorts, type Records } from './ports.ts';
import { type DeviceRecords, extractInside, type Inside } from './switches.ts';
import { queryLayers } from './underlays.ts';

type Stated = Fields<
  'pool' | 'cast' | 'producesLabels' | 'acceptsLabels' | 'labelKey' | 'applies' | 'sharedVlan' | 'name' | 'urn'
>;

export interface AdvertisedRecords extends Records, DeviceRecords {
  readonly domains: ReadonlyMap<string, Stated>;
  readonly hardware: HardwareRecords;
}

export const ADVERTISEMENT_QUERIES = {
  domains: 'advertisement/domains',
  parts: 'advertisement/parts',
  devices: 'advertisement/devices',
  interfaces: 'advertisement/interfaces',
  sets: 'advertisement/pools',
  hardware: HARDWARE_QUERY,
} as const;

export function queryAdvertisements(store: FactStore): AdvertisedRecords {
  const sets: Map<string, LabelSet> = store.records(ADVERTISEMENT_QUERIES.sets);
  const held = new Map<string, string[]>();
  for (const [id, { holder = [] }] of sets) for (const by of holder) addTo(held, by, id);
  return {
    domains: store.records(ADVERTISEMENT_QUERIES.domains),
    parts: store.records(ADVERTISEMENT_QUERIES.parts),
    interfaces: store.records(ADVERTISEMENT_QUERIES.interfaces),
    devices: store.records(ADVERTISEMENT_QUERIES.devices),
    patching: queryLayers(store),
    hardware: queryHardware(store),
    sets,
    held,
  };
}

/** The domains `ids` of one group of documents, which describes the things in `subjects`. */
export function extractDomains(
  ids: readonly string[],
  subjects: ReadonlySet<string>,
  records: AdvertisedRecords,
  findings: Finding[],
): Domain[] {
  const ownership = new Ownership(ids, records.parts);
  const sockets = extractSockets(subjects, records, ownership, findings);
  const translators = new Set<string | undefined>();
  const places = new Map<string | undefined, string[]>();
  const declared = new Map<string | undefined, string[]>();
  for (const id of subjects) {
    if (records.devices.get(id)?.declared) addTo(declared, ownership.ownerOf([id]), id);
    const { swaps, coordinates } = records.parts.get(id) ?? {};
    const owner = (swaps ?? coordinates) && (ownership.ownerOf([id]) ?? ownership.onlyCandidate([id]));
    if (swaps) translators.add(owner);
    if (coordinates) addTo(places, owner, `${id} ${coordinates[0]}`);
    const set = records.sets.get(id);
    if (set?.holder && !records.hardware.get(id)?.host) findings.push(...labelSetFindings(id, set));
  }
  const hosts = new HostReader(subjects, records.hardware, records.sets);
  return ids.map((id) => {
    const stated = records.domains.get(id) ?? {};
    const sets = (stated.pool ?? []).map((pool) => [pool, records.sets.get(pool) ?? {}] as const);
    const tagSets = sets.map(([, set]) => set).filter(holdsTags);
    const sharedVlans = stated.sharedVlan?.flatMap((text) => namedVlan(id, text, findings));
    const aliases = sortedSet([...(stated.urn ?? []), ...(stated.name ?? []).slice(1)]);
    const pools = sets
      .flatMap(([pool, set]) => poolOf(pool, set) ?? [])
      .map((pool) => hosts.equip(pool, { id, aliases }));
    const name = stated.name?.[0] ?? nameOf(id);
    const own = (sockets.get(id) ?? []).sort((a, b) => byId(a.port, b.port));
    const inside = extractInside({ id, pools, sockets: own, declared: declared.get(id) ?? [] }, records, findings);
    return compact<Domain>({
      id,
      name,
      aliases,
      translates: inside ? inside.switches.some(({ translates }) => translates) : translators.has(id),
      producesLabels: booleanIn(stated.producesLabels) ?? booleanIn(stated.acceptsLabels) === false,
      acceptsLabels: booleanIn(stated.acceptsLabels) ?? true,
      multipoint: stated.cast?.includes(iri('layer:Multicast')) || bridgesItsPools(inside?.switches),
      pools,
      localTags: tagsOf(tagSets.filter(isAllocatable)),
      sharedTags: uniteTags(
        tagsOf(tagSets.filter((set) => !isAllocatable(set))),
        tagsOfRanges(sharedVlans?.map(({ tag }) => [tag, tag]) ?? []),
      ),
      sharedVlans,
      applies: stated.applies,
      ports: inside ? attachBySwitch(inside, pools) : attachPools(outerPorts(own), pools),
      switches: inside?.switches,
      underlays: inside?.underlays,
      location: locationOf(places.get(id)),
      labelKeys: stated.labelKey,
    });
  });
}

/** From the tag, a space and the name. */
function namedVlan(domain: string, text: string, findings: Finding[]): NonNullable<Domain['sharedVlans']> {
  const [written = '', ...words] = text.trim().split(' ');
  const [name, tag = 0] = [words.join(' ').trim(), readCount(written)];
  if (hasTag(ALL_TAGS, tag)) return [{ name, tag }];
  const message = `The tag of the shared VLAN ${shown(name)} must be a whole number from 1 to 4094, not "${shown(written)}".`;
  findings.push(violation('bad-tag', domain, message));
  return [];
}

/** `ben` for `ben.rdf#ben/Domain`, `…/ben/Domain` and `…/ben.ttl#domain` alike. */
function nameOf(id: string): string {
  const stem = id.replace(/[/#:]domain$/i, '');
  return stem.includes('#') ? localName(stem) : localName(stem).replace(/\.(rdf|owl|ttl|json|jsonld)$/, '');
}

function attachBySwitch({ switches, ports }: Inside, pools: readonly Pool[]): Port[] {
  const poolsOf = new Map(switches.map((each) => [each.id, pools.filter(({ id }) => each.pools.includes(id))]));
  return groupBy(ports, ({ device = '' }) => device)
    .flatMap((own) => attachPools(own, poolsOf.get(own[0].device ?? '') ?? []))
    .sort(byId);
}

/** For the ports of one switch. A pool whose device has no port of its own is reached through them all. */
function attachPools(ports: readonly Port[], pools: readonly Pool[]): Port[] {
  const held = new Set(ports.flatMap((port) => port.pools));
  return ports.map((port) => ({
    ...port,
    pools: pools
      .filter(({ id, kind }) =>
        held.has(id) ? port.pools.includes(id) : (kind === 'volume') === (port.fixedTag !== undefined),
      )
      .map(({ id }) => id),
  }));
}

function locationOf(places: string[] = []): Domain['location'] {
  return places
    .sort()
    .map((place) => place.trim().split(/\s+/).slice(1).map(Number))
    .map(([latitude = Number.NaN, longitude = Number.NaN]) => ({ latitude, longitude }))
    .find(({ latitude, longitude }) => Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180);
}

/** A LAN may join any nodes of one site. Where they can be on several switches, the site must be able to branch. */
function bridgesItsPools(switches: Domain['switches'] = []): boolean {
  return switches.filter(({ pools }) => pools.length > 0).length > 1;
}
