import type { Substrate } from '../../../embedder/substrate.ts';
import { aggregateOf, componentOfUrn, managerOf, managerUrn } from '../../../model/urn.ts';
import { formatCapacity } from '../capacity.ts';
import { all, create, type Draft, first, replace } from '../mapping/draft.ts';
import { descriptor, leaf, STITCHING_ROOT, setVlans, stitchingElement } from '../mapping/stitching.ts';
import { isWildcard, pathsOf } from '../request/paths.ts';

/** A hop of the stitching extension is one port. */
export interface StitchHop {
  readonly port: string;
  readonly urn: string;
  readonly tag: number;
  /** The tags that could be used instead. */
  readonly available?: string;
  readonly translates?: boolean;
  readonly capabilities?: readonly string[];
}

/** Finds the path of a link by its `client_id`, and makes it if the RSpec has none. */
export function pathFinder(rspec: Draft): (clientId: string) => Draft {
  const paths = new Map(pathsOf(rspec).map((path) => [path.attributes.id, path]));
  let stitching = first(rspec, STITCHING_ROOT);
  return (id) => {
    if (!stitching) {
      stitching = stitchingElement([]);
      rspec.children.push(stitching);
    }
    const path = paths.get(id) ?? create(stitching, 'path', { id });
    if (!paths.has(id)) stitching.children.push(path);
    return path;
  };
}

function hopElement(
  path: Draft,
  { urn, tag, available, translates, capabilities }: StitchHop,
  bandwidth: number,
): Draft {
  const vlans = {
    vlanRangeAvailability: available ?? `${tag}`,
    suggestedVLANRange: `${tag}`,
    vlanTranslation: translates,
  };
  const link = create(path, 'link', { id: urn }, [
    leaf(path, 'trafficEngineeringMetric', 10),
    leaf(path, 'capacity', formatCapacity(bandwidth)),
    descriptor(path, vlans),
    ...(capabilities
      ? [
          create(
            path,
            'capabilities',
            {},
            capabilities.map((name) => leaf(path, 'capability', name)),
          ),
        ]
      : []),
  ]);
  return create(path, 'hop', {}, [link]);
}

/** Makes these the path's hops, numbering those that have no id. Each path of a tree is a chain of its own. */
function setChains(path: Draft, chains: readonly Draft[][]): void {
  const hops = chains.flat();
  const used = new Set(hops.map(({ attributes }) => attributes.id));
  let number = 0;
  for (const { attributes } of hops) {
    while (attributes.id === undefined) if (!used.has(`${++number}`)) attributes.id = `${number}`;
  }
  for (const chain of chains) {
    for (const [index, hop] of chain.entries())
      replace(hop, 'nextHop', [leaf(hop, 'nextHop', chain[index + 1]?.attributes.id ?? 'null')]);
  }
  replace(path, 'hop', hops);
}

export function setPath(path: Draft, branches: readonly StitchHop[][], bandwidth: number): void {
  setChains(
    path,
    branches.map((hops) => hops.map((hop) => hopElement(path, hop, bandwidth))),
  );
}

/** Keeps every hop that the request had, under its own ids and with its granted tag, and adds those that it left out. */
export function grantPath(
  path: Draft,
  branches: readonly StitchHop[][],
  bandwidth: number,
  resolve: (port: string) => string,
): void {
  const asked = all(path, 'hop');
  const urnOf = (hop: Draft): string => first(hop, 'link')?.attributes.id ?? '';
  const unmatched = new Set(asked);
  const grant = (hop: Draft, tag: number): Draft => {
    const link = first(hop, 'link');
    if (link) setVlans(link, { vlanRangeAvailability: `${tag}`, suggestedVLANRange: `${tag}` });
    return hop;
  };
  const chains = branches.map((hops) => {
    const chain = hops.map((hop) => {
      const own = [...unmatched].find((candidate) => resolve(componentOfUrn(urnOf(candidate))) === hop.port);
      return own && unmatched.delete(own) ? grant(own, hop.tag) : hopElement(path, hop, bandwidth);
    });
    // The request may have listed the path from its other end, and its order stands.
    const order = chain.map((hop) => asked.indexOf(hop)).filter((index) => index >= 0);
    return (order[0] ?? 0) > (order.at(-1) ?? 0) ? chain.reverse() : chain;
  });
  // A hop that stands for any port of an aggregate gets the tag that the link has there.
  for (const hop of unmatched) {
    const sameSite = branches.flat().find(({ urn }) => aggregateOf(urn) === aggregateOf(urnOf(hop)));
    if (sameSite && isWildcard(urnOf(hop))) grant(hop, sameSite.tag);
  }
  if (chains.flat().every((hop) => asked.includes(hop))) return;
  // Hops that the plan does not have, such as other aggregates', stay before or after those that it has.
  const split = Math.max(
    0,
    asked.findIndex((hop) => !unmatched.has(hop)),
  );
  chains[0]?.unshift(...asked.slice(0, split));
  chains.at(-1)?.push(...asked.slice(split).filter((hop) => unmatched.has(hop)));
  setChains(path, chains);
}

/** Names, on a link, each aggregate that it crosses. */
export function addManagers(link: Draft, managers: readonly string[]): void {
  const named = new Set(all(link, 'component_manager').map(({ attributes }) => aggregateOf(attributes.name ?? '')));
  for (const name of managers) {
    if (!named.has(aggregateOf(name))) link.children.push(create(link, 'component_manager', { name }));
    named.add(aggregateOf(name));
  }
}

/** A domain's manager: as it is advertised, if it is. */
export function managerAt(substrate: Substrate | undefined, domain: string): string {
  const advertised = substrate?.findDomain(domain);
  return advertised ? managerOf(advertised) : managerUrn(domain);
}
