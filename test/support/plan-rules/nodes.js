export function checkNodes({ atlas, request, plan, members, must }) {
  const count = (node) => node.group?.members.length ?? 1;
  must(plan.nodes.length === request.nodes.reduce((sum, node) => sum + count(node), 0), 'wrong number of nodes');
  for (const node of request.nodes) {
    const placed = members.get(node.id);
    must(new Set(placed.map(({ id }) => id)).size === count(node), `${node.id}: a member is missing`);
    must(node.group?.splittable !== false || new Set(placed.map((m) => m.domain)).size < 2, `${node.id}: split`);
    for (const member of placed) {
      const pool = atlas.pools.get(member.pool);
      must(pool?.kind === node.kind && member.kind === node.kind, `${member.id}: wrong kind of pool`);
      must(pool?.domain.id === member.domain, `${member.id}: its pool is in another domain`);
      must(!node.type || pool?.types.includes(node.type), `${member.id}: wrong type of pool`);
      must(!node.domain || atlas.domainNamed(node.domain)?.id === member.domain, `${member.id}: not where bound`);
      must(!node.avoid?.some((name) => atlas.domainNamed(name).id === member.domain), `${member.id}: not avoided`);
      for (const measure of Object.keys(pool?.capacity ?? {})) {
        const due = measure === 'units' ? 1 : (node.size?.[measure] ?? pool.unit?.[measure] ?? 0);
        must((member.charge[measure] ?? 0) === due, `${member.id}: charged the wrong ${measure}`);
      }
    }
  }
  for (const { id, kind, nodes } of request.affinities) {
    const sites = nodes.flatMap((node) => members.get(node)).map(({ domain }) => domain);
    must(new Set(sites).size === (kind === 'apart' ? sites.length : Math.min(1, sites.length)), `${id}: not ${kind}`);
  }
}
