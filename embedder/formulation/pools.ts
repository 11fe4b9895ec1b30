import { sortedSet } from '../../model/collections.ts';
import type { Host } from '../../model/domain.ts';
import { sharedTagIn } from '../../model/domain.ts';
import { componentName, hasHardwareType, hostsOf, serves, suits } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { RequestNode } from '../../model/request.ts';
import { formatTags } from '../../model/tags.ts';
import { hostName } from '../../model/urn.ts';
import { POOLED_HOST } from '../../reasoner/applications/hosts.ts';
import { classWishesOf, membersOf, placesIn } from '../indexing/classes.ts';
import { KIND_NAMES } from '../refusal/wording.ts';
import type { IndexedPool, Substrate } from '../substrate.ts';

/** What a node needs of a site, beyond what it says itself. */
export interface Needs {
  readonly openflow: boolean;
  readonly sharedTags: readonly { readonly link: string; readonly tag: number | string }[];
  readonly failed: ReadonlySet<string>;
  /** A set that it is in, and that works on hosts. */
  readonly hostSet: string | undefined;
}

const MOST_LISTED = 12;

/** The pools that could host the node if they had room, or why there is none. */
export function poolsFor(substrate: Substrate, node: RequestNode, needs: Needs): readonly IndexedPool[] | Reason {
  const site = node.domain === undefined ? undefined : substrate.findDomainIndex(node.domain);
  const domain = site === undefined ? undefined : substrate.domain(site);
  let pools =
    site === undefined
      ? substrate.poolsOfKind[node.kind]
      : substrate.poolsAt(site).filter(({ advertised: pool }) => pool.kind === node.kind);
  const narrow = (keep: (pool: IndexedPool) => boolean): boolean => {
    pools = pools.filter(keep);
    return pools.length > 0;
  };
  const refuse = (code: string, lack: string, more?: Partial<Reason>): Reason => ({
    code,
    message: domain
      ? `${localName(node.id)} is bound to ${domain.name}, which does not ${lack}.`
      : `No site that could host ${localName(node.id)} can ${lack}.`,
    element: node.id,
    ...(domain && { domain: domain.id }),
    ...more,
  });

  const { type, drawnFrom, size, avoid } = node;
  const wanted = drawnFrom ? `hosts of ${drawnFrom.map(localName).join(' or ')}` : KIND_NAMES[node.kind];
  if (pools.length === 0) return refuse('resource-not-offered', `offer ${wanted}`);
  if (type && !narrow(({ advertised: pool }) => pool.types.includes(type)))
    return refuse('resource-not-offered', `offer ${localName(type)}`);
  // A host of a directory is a login on a running machine, so it goes only to those who ask for one.
  const isWanted = ({ advertised: pool }: IndexedPool): boolean =>
    drawnFrom ? drawnFrom.some((group) => pool.types.includes(group)) : !pool.types.includes(POOLED_HOST);
  if (node.kind === 'bare-metal' && !narrow(isWanted)) return refuse('resource-not-offered', `offer ${wanted}`);
  // Where a pool lists hosts, the refusal can name the nearest.
  const mayHold = ({ advertised: pool }: IndexedPool): boolean =>
    pool.hosts !== undefined || suits(hostsOf(pool)[0] as Host, pool, { ...node, hardwareType: undefined });
  if (node.kind === 'bare-metal' && size && !narrow(mayHold))
    return refuse('resource-not-offered', 'offer a machine that large');
  const { host, hardwareType, components = [] } = node;
  const pinned = host === undefined || membersOf(substrate, host) ? undefined : substrate.hosts.named(host);
  if (pinned && !narrow((pool) => pinned.some((one) => one.pool === pool))) {
    return refuse('resource-not-offered', `offer ${wanted} on the host ${hostName(host as string)}`);
  }
  const { hostSet } = needs;
  if (hostSet && !narrow(({ advertised }) => advertised.hosts !== undefined))
    return refuse('affinity-unmet', `list its hosts, as ${localName(hostSet)} needs`);
  const offered = (among: readonly IndexedPool[], names: (host: Host) => readonly string[]): string => {
    const all = sortedSet(among.flatMap(({ advertised }) => hostsOf(advertised)).flatMap(names));
    return all.length > 0 ? `. On offer for ${wanted}: ${all.slice(0, MOST_LISTED).join(', ')}` : ` for ${wanted}`;
  };
  const hasHost = (isRight: (host: Host) => boolean): boolean =>
    narrow(({ advertised }) => hostsOf(advertised).some(isRight));
  const candidates = pools;
  if (hardwareType !== undefined && !hasHost((host) => hasHardwareType(host, hardwareType))) {
    const types = offered(candidates, ({ hardwareTypes = [] }) => hardwareTypes);
    return refuse('resource-not-offered', `offer the hardware type ${hardwareType}${types}`);
  }
  for (const component of components) {
    if (hasHost((host) => host.components?.some((one) => serves(one, component)) ?? false)) continue;
    const others = offered(candidates, (host) => host.components?.map(componentName) ?? []);
    return refuse('resource-not-offered', `offer a component ${componentName(component)}${others}`);
  }
  const wishes = classWishesOf(substrate, node);
  const unmetIn = (pool: IndexedPool) => placesIn(substrate, pool).map((place) => wishes?.unmetAt(place));
  const [example] = pools;
  if (wishes && !narrow((pool) => unmetIn(pool).includes(undefined))) {
    const { name = '', isAvoided } = (example && unmetIn(example)[0]) ?? {};
    return refuse('constraint-unmet', `offer a place ${isAvoided ? 'outside' : 'in'} the class ${localName(name)}`);
  }
  const avoided = avoid?.map((name) => substrate.findDomainIndex(name));
  if (avoided && !narrow(({ site }) => !avoided.includes(site)))
    return refuse('constraint-unmet', 'satisfy its sv:avoid');
  if (needs.openflow && !narrow(({ site }) => substrate.domain(site).ports.some(({ openflow }) => openflow))) {
    return refuse('resource-not-offered', 'offer OpenFlow');
  }
  for (const { link, tag } of needs.sharedTags) {
    if (narrow(({ site }) => sharedTagIn(substrate.domain(site), tag) !== undefined)) continue;
    const free =
      typeof tag === 'number'
        ? domain && formatTags(domain.sharedTags)
        : domain?.sharedVlans
            ?.slice(0, 20)
            .map(({ name }) => name)
            .join();
    return refuse('shared-vlan-not-offered', `offer shared VLAN ${tag} for ${localName(link)}`, {
      needed: `${tag}`,
      ...(free && { free }),
    });
  }
  if (needs.failed.size > 0 && !narrow(({ site }) => !needs.failed.has(substrate.domain(site).id))) {
    return refuse('domain-failed', 'work at present');
  }
  return pools;
}
