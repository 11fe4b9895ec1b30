import { unlessEmpty } from '../../../model/collections.ts';
import type { Domain, Pool, Port } from '../../../model/domain.ts';
import { translatesAt } from '../../../model/domain.ts';
import { formatTags, NO_TAGS, subtractTags } from '../../../model/tags.ts';
import {
  componentUrn,
  domainOfUrn,
  hostName,
  hostUrn,
  interfaceUrn,
  managerOf,
  managerUrn,
  parseUrn,
  portUrn,
} from '../../../model/urn.ts';
import { ownedPorts, Wiring } from '../../../model/wiring.ts';
import { iri } from '../../../ontology/terms.ts';
import { formatCapacity } from '../capacity.ts';
import { directions } from '../mapping/capacities.ts';
import { create, type Draft, setAttribute } from '../mapping/draft.ts';
import { descriptor, leaf, stitchingElement } from '../mapping/stitching.ts';
import { RSPEC, STITCHING } from '../namespaces.ts';
import { sliverTypes } from '../sliver-types.ts';
import { DOMAIN } from './domains.ts';
import { hardwareElements, hostElements } from './hosts.ts';
import { ATTACHED, NODE_TYPE, POOL, POOL_KINDS, TRANSIT_NODE } from './pools.ts';
import { PORT } from './ports.ts';
import { NAMED_VLAN } from './shared-vlans.ts';

export interface AdvertisementOptions {
  /** Where a domain's aggregate manager listens. */
  urlOf?(domain: Domain): string | undefined;
  /** The URN of an interface that none of the domains has. */
  farUrnOf?(id: string): string | undefined;
}

const CORE = { uri: RSPEC };
const STITCH = { uri: STITCHING[0] };

/** To GENI an aggregate is one switch, and the way through it is the aggregate's own affair. */
function withoutInnerWires(domain: Domain): Domain {
  if (!domain.switches) return domain;
  const own = new Set(domain.ports.map(({ id }) => id));
  const ports = domain.ports.flatMap((port) => {
    const linkTo = port.linkTo.filter((far) => !own.has(far));
    return linkTo.length === 0 && port.linkTo.length > 0 ? [] : { ...port, linkTo };
  });
  return { ...domain, ports };
}

/** Domains in ExoGENI's manner: a node for each pool, for each host and for the switch, with every port in the stitching extension. */
export function draftAdvertisement(
  described: readonly Domain[],
  { urlOf, farUrnOf }: AdvertisementOptions = {},
): Draft {
  const domains = described.map(withoutInnerWires);
  const ports = new Map(domains.flatMap(ownedPorts).map((port) => [port.advertised.id, port]));
  const wiring = new Wiring(
    (id) => ports.get(id),
    () => ports.values(),
  );
  const farEndOf = ({ id, linkTo: [name] }: Port): string | undefined => {
    const near = ports.get(id);
    if (!near || name === undefined) return undefined;
    const far = wiring.peersOf(near)[0] ?? wiring.named(name);
    return far ? portUrn(far.advertised) : (farUrnOf?.(name) ?? interfaceUrn(name));
  };
  const managers = new Map(
    [...ports.values()].map(({ advertised, domain }) => [portUrn(advertised), managerOf(domain)]),
  );
  const wires = new Map<string, Draft[]>();
  for (const { advertised: port } of ports.values()) {
    const [near, far] = [portUrn(port), farEndOf(port)];
    if (far && !wires.has(`${far} ${near}`)) wires.set(`${near} ${far}`, wire(near, far, port, managers));
  }
  const aggregates = domains.map((domain) => aggregate(domain, urlOf?.(domain) ?? '', farEndOf));
  const children = [...domains.flatMap(nodes), ...[...wires.values()].flat(), stitchingElement(aggregates)];
  return create(CORE, 'rspec', { type: 'advertisement' }, children);
}

function nodes(domain: Domain): Draft[] {
  const manager = managerOf(domain);
  const unlisted = new Set(domain.ports);
  const node = (
    name: string,
    exclusive: boolean,
    children: Draft[],
    id = componentUrn(manager, 'node', name),
  ): Draft => {
    const names = {
      component_id: id,
      component_manager_id: manager,
      component_name: name,
    };
    const location = domain.location ? [create(CORE, 'location', { country: 'Unspecified', ...domain.location })] : [];
    return create(CORE, 'node', { ...names, exclusive }, [...location, ...children]);
  };
  const pools = domain.pools.map((pool) => {
    const attachments = domain.ports
      .filter((port) => port.pools.includes(pool.id))
      .map((port) =>
        unlisted.delete(port) ? interfaceElement(port) : create(CORE, ATTACHED, { port: portUrn(port) }),
      );
    return node(poolName(domain, pool), pool.kind === 'bare-metal', [...poolElements(pool), ...attachments]);
  });
  const hosts = domain.pools.flatMap((pool) => {
    const poolUrn = componentUrn(manager, 'node', poolName(domain, pool));
    return (pool.hosts ?? []).map((host) =>
      node(hostName(host.id), pool.kind === 'bare-metal', hostElements(pool, poolUrn, host), hostUrn(domain, host)),
    );
  });
  const facts = {
    name: domain.name,
    local_tags: formatTags(domain.localTags) || undefined,
    shared_tags: formatTags(domain.sharedTags) || undefined,
    applies: domain.applies?.join(' '),
    multipoint: domain.multipoint || undefined,
  };
  const vlans = domain.sharedVlans?.map(({ name, tag }) => create(CORE, NAMED_VLAN, { name, localTag: tag }));
  const transit = [create(CORE, 'hardware_type', { name: TRANSIT_NODE }), create(CORE, 'available', { now: true })];
  return [
    ...pools,
    ...hosts,
    node(TRANSIT_NODE, true, [...transit, ...[...unlisted].map(interfaceElement), create(CORE, DOMAIN, facts, vlans)]),
  ];
}

/** A second pool of one kind is numbered. */
export function poolName({ pools }: Domain, pool: Pool): string {
  const number = pools.filter(({ kind }) => kind === pool.kind).indexOf(pool) + 1;
  return POOL_KINDS[pool.kind].name + (number > 1 ? `-${number}` : '');
}

function poolElements(pool: Pool): Draft[] {
  const { kind, types, capacity, unit } = pool;
  const fits = (['cores', 'memory', 'disk'] as const).flatMap((measure) =>
    unit?.[measure] && capacity[measure] !== undefined ? Math.floor(capacity[measure] / unit[measure]) : [],
  );
  const slots = capacity.units ?? (fits.length > 0 ? Math.min(...fits) : undefined);
  const sizes = new Map([...sliverTypes().values()].toReversed().map((type) => [`${type.kind} ${type.size}`, type]));
  const offered = [...sizes.values()].filter((type) => type.kind === kind).reverse();
  return [
    ...offered.map(({ name }) => create(CORE, 'sliver_type', { name })),
    create(CORE, 'hardware_type', { name: POOL_KINDS[kind].name }, [create(CORE, NODE_TYPE, { type_slots: slots })]),
    create(CORE, 'available', { now: slots !== 0 }),
    create(
      CORE,
      POOL,
      {
        type: types[0] === iri(POOL_KINDS[kind].type) ? undefined : types[0],
        ...unit,
        capacity: kind === 'volume' ? capacity.disk : undefined,
      },
      hardwareElements(pool),
    ),
  ];
}

function interfaceElement(port: Port): Draft {
  const [component_name, ...names] = port.aliases.filter((alias) => alias !== portUrn(port));
  const facts = {
    names: unlessEmpty(names)?.map(encodeURIComponent).join(' '),
    binds_wire: port.tags && !port.bindsWire ? false : undefined,
    fixed_tag: port.fixedTag,
    openflow: port.openflow || undefined,
    untagged: port.untagged,
    metric: port.metric,
    latency: port.latency,
    risks: port.risks?.map(encodeURIComponent).join(' '),
  };
  const extension = Object.values(facts).some((value) => value !== undefined) ? [create(CORE, PORT, facts)] : [];
  return create(CORE, 'interface', { component_id: portUrn(port), component_name, role: 'experimental' }, extension);
}

function wire(near: string, far: string, { bandwidth }: Port, managers: ReadonlyMap<string, string>): Draft[] {
  const farManager = managers.get(far) ?? (parseUrn(far) && managerUrn(domainOfUrn(far)));
  const name = [near, far].map((urn) => parseUrn(urn)?.name ?? urn).join('_');
  const link = create(CORE, 'link', { component_id: componentUrn(managers.get(near) ?? '', 'link', name) }, [
    ...[near, far].map((component_id) => create(CORE, 'interface_ref', { component_id })),
    ...[managers.get(near), farManager].flatMap((manager) =>
      manager ? create(CORE, 'component_manager', { name: manager }) : [],
    ),
    create(CORE, 'link_type', { name: 'ethernet' }),
  ]);
  for (const property of bandwidth === undefined ? [] : directions(link, 'component_id')) {
    setAttribute(property, 'capacity', formatCapacity(bandwidth ?? 0));
    link.children.push(property);
  }
  return managers.has(far)
    ? [link]
    : [create(CORE, 'external_ref', { component_id: far, component_manager_id: farManager }), link];
}

export function capabilitiesOf({ producesLabels, acceptsLabels }: Domain): string[] {
  return [...(acceptsLabels ? ['consumer'] : []), ...(producesLabels || !acceptsLabels ? ['producer'] : [])];
}

function aggregate(domain: Domain, url: string, farEndOf: (port: Port) => string | undefined): Draft {
  const manager = managerOf(domain);
  const capabilities = capabilitiesOf(domain);
  const ports = domain.ports.map((port) => {
    const [id, far] = [portUrn(port), farEndOf(port)];
    const capacity = (): Draft[] =>
      port.bandwidth === undefined ? [] : [leaf(STITCH, 'capacity', formatCapacity(port.bandwidth))];
    const link = create(STITCH, 'link', { id }, [
      ...(far ? [leaf(STITCH, 'remoteLinkId', far)] : []),
      ...capacity(),
      descriptor(STITCH, {
        // The schema has room for one, and an aggregate that states none is taken to have both.
        capability: capabilities.length === 1 ? capabilities[0] : undefined,
        vlanRangeAvailability: port.tags && formatTags(subtractTags(port.tags, port.usedTags ?? NO_TAGS)),
        vlanTranslation: translatesAt(domain, port),
      }),
    ]);
    return create(STITCH, 'port', { id: id.replace('+interface+', '+stitchport+') }, [...capacity(), link]);
  });
  const traits = { aggregatetype: 'orca', stitchingmode: 'tree', scheduledservices: true, negotiatedservices: false };
  return create(STITCH, 'aggregate', { id: manager, url }, [
    ...Object.entries(traits).map(([local, text]) => leaf(STITCH, local, text)),
    create(STITCH, 'node', { id: componentUrn(manager, 'node', TRANSIT_NODE) }, ports),
  ]);
}
