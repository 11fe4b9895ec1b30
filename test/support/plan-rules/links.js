import ipaddr from 'ipaddr.js';
import { checkBackup, checkCircuit, checkPath, checkStretches } from './paths.js';
import { hasTag } from './tags.js';
import { checkTree } from './trees.js';

export function checkLink(context, link) {
  const { atlas, request, plan, members, must } = context;
  const routed = plan.links.find(({ id }) => id === link.id);
  const nodes = link.ends.flatMap(({ element }) => members.get(element) ?? []);
  const sites = [...new Set(nodes.map(({ domain }) => domain))];
  const stitches = request.stitchPorts.filter(({ id }) => link.ends.some(({ element }) => element === id));
  must(routed.bandwidth === link.bandwidth, `${link.id}: wrong bandwidth`);
  checkInterfaces(context, link);
  const hasVolume = nodes.some(({ kind }) => kind === 'volume');
  must(!hasVolume || sites.length === 1, `${link.id}: storage is not at its node's site`);

  if (routed.tag !== undefined) {
    const local = routed.paths.every((path) => path.length === 1 && !path[0].in && !path[0].out);
    must(local && stitches.length === 0, `${link.id}: has one tag, but uses ports`);
    must(`${routed.paths.map(([hop]) => hop.domain).sort()}` === `${[...sites].sort()}`, `${link.id}: wrong sites`);
    must(link.sharedTag === undefined || routed.tag === link.sharedTag, `${link.id}: not the shared tag`);
    must(link.sharedTag !== undefined || sites.length <= 1, `${link.id}: its sites are not joined`);
    must(!routed.prebuilt || hasVolume || link.sharedTag !== undefined, `${link.id}: not exempt from isolation`);
    for (const domain of sites.map((id) => atlas.domains.get(id))) {
      const storage = domain.ports.flatMap(({ fixedTag }) => (fixedTag ? [fixedTag, fixedTag] : []));
      const pool = link.sharedTag !== undefined ? domain.sharedTags : routed.prebuilt ? storage : domain.localTags;
      must(hasTag(pool, routed.tag), `${link.id}: tag ${routed.tag} is not in the site's pool`);
      must(routed.prebuilt || !hasTag(domain.sharedTags, routed.tag), `${link.id}: private, on a shared tag`);
    }
    must(routed.prebuilt || !link.constraints.tags || hasTag(link.constraints.tags, routed.tag), `${link.id}: tag`);
    return;
  }

  const [first, last] = [routed.paths[0][0], routed.paths[0].at(-1)];
  const ends =
    routed.paths.length > 1
      ? checkTree(context, link, routed, nodes)
      : [
          { hop: last, outer: last.out, inner: last.in },
          { hop: first, outer: first.in, inner: first.out },
        ];
  must(ends.length === sites.length + stitches.length, `${link.id}: has ${ends.length} ends`);
  for (const site of sites) {
    const end = ends.find(({ hop, outer }) => hop.domain === site && !outer);
    must(end, `${link.id}: does not reach ${site}`);
    if (
      end?.inner &&
      end.hop.in !== end.hop.out &&
      routed.paths.some((path) => path.length > 1 && path.includes(end.hop)) &&
      !end.hop.inside
    ) {
      const pools = nodes.filter(({ domain }) => domain === site).map(({ pool }) => pool);
      must(
        attaches(atlas, atlas.ports.get(end.inner.port), pools, request.openflow),
        `${link.id}: wrong port at ${site}`,
      );
    }
  }
  for (const { id, port, tags } of stitches) {
    const at = ({ outer }) => outer && outer.port === atlas.portNamed(port)?.id && (!tags || hasTag(tags, outer.tag));
    must(ends.some(at), `${link.id}: does not reach ${id}`);
  }
  const pinned = stitches.filter(({ tags }) => tags).map(({ port }) => atlas.portNamed(port)?.id);
  for (const path of routed.paths) checkPath(context, link, path, routed.paths.length > 1 ? [] : link.constraints.via);
  checkStretches(context, link, routed.paths, pinned);
  if (routed.paths.length === 1) checkCircuit(context, link, routed);
  checkBackup(context, link, routed, pinned);
}

function attaches(atlas, port, pools, openflow) {
  const isWired = (own) =>
    own.linkTo.some((id) => atlas.ports.has(id) && atlas.isWire(atlas.ports.get(own.id), atlas.ports.get(id)));
  const wired = port.domain.ports.filter(isWired);
  return pools.some((pool) => {
    const own = wired.filter((other) => other.pools.includes(pool));
    if (own.length > 0 && !port.pools.includes(pool)) return false;
    return port.openflow === openflow || (!openflow && (own.length > 0 ? own : wired).every((other) => other.openflow));
  });
}

function checkInterfaces({ request, members, must }, link) {
  const number = (address) => BigInt(`0x${Buffer.from(ipaddr.parse(address).toByteArray()).toString('hex')}`);
  const macs = [];
  for (const end of link.ends) {
    const { group } = request.nodes.find(({ id }) => id === end.element) ?? {};
    for (const member of members.get(end.element) ?? []) {
      const n = group ? +member.id.split('/').at(-1) : 0;
      const found = member.interfaces.filter(({ id }) => id === (group ? `${end.interface}/${n}` : end.interface));
      must(found.length === 1 && found[0].link === link.id, `${member.id}: no single interface on ${link.id}`);
      for (const [asked, given] of [
        [end, found[0]],
        [end.ipv6, found[0]?.ipv6],
      ]) {
        const wanted =
          asked?.address && (asked.moved?.[n] ? number(asked.moved[n]) : number(asked.address) + BigInt(n));
        must(wanted === (given?.address && number(given.address)), `${member.id}: wrong address`);
        must(given?.netmask === (asked?.address && asked.netmask), `${member.id}: wrong netmask`);
      }
      macs.push(found[0]?.mac);
    }
  }
  must(new Set(macs).size === macs.length, `${link.id}: a MAC address twice`);
}
