import type { Substrate } from '../../embedder/substrate.ts';
import { bookedPaths, portsOfHop } from '../../model/paths.ts';
import type { Hop, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { hasTag } from '../../model/tags.ts';

/** The pools, domains, ports, wires and tags of a plan that the advertisements no longer offer at all. */
export function unadvertised(substrate: Substrate, { nodes, links }: Plan): Reason[] {
  const reasons = nodes
    .filter(({ pool }) => !substrate.poolOf(pool))
    .map(({ id, pool, domain }) => gone(`The pool ${pool}`, { element: id, domain }));
  for (const link of links) {
    for (const path of bookedPaths(link)) {
      reasons.push(...path.flatMap((hop, index) => faultOf(substrate, link, hop, path[index + 1]) ?? []));
    }
  }
  return reasons;
}

function faultOf(substrate: Substrate, link: RoutedLink, hop: Hop, next?: Hop): Reason | undefined {
  const where = { element: link.id, domain: hop.domain };
  const site = substrate.domainIndexOf(hop.domain);
  if (site === undefined) return gone(`The domain ${hop.domain}`, where);
  if (link.prebuilt) return undefined;
  const { localTags } = substrate.domain(site);
  if (link.tag !== undefined && !hasTag(localTags, link.tag)) return gone(`Tag ${link.tag} in ${hop.domain}`, where);
  for (const { port, tag } of portsOfHop(hop)) {
    const indexed = substrate.portOf(port);
    if (!indexed) return gone(`The port ${port}`, { ...where, port });
    if (indexed.binds && !hasTag(indexed.tags, tag)) return gone(`Tag ${tag} on ${port}`, { ...where, port });
  }
  const [from, to] = [hop.out, next?.in].map((end) => (end ? substrate.portOf(end.port)?.advertised : undefined));
  if (!from || !to || (from.linkTo.includes(to.id) && to.linkTo.includes(from.id))) return undefined;
  return gone(`The wire from ${from.id} to ${to.id}`, { ...where, port: from.id });
}

function gone(what: string, where: Pick<Reason, 'element' | 'domain' | 'port'>): Reason {
  return { code: 'no-longer-advertised', message: `${what} is no longer advertised.`, ...where };
}
