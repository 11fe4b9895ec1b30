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
      const host = pool?.hosts?.find(({ id }) => id === member.host);
      if (pool) checkHardware(node, member, pool, host, must);
      for (const measure of Object.keys({ ...pool?.capacity, ...host?.capacity })) {
        const due = measure === 'units' ? 1 : (node.size?.[measure] ?? pool.unit?.[measure] ?? 0);
        must((member.charge[measure] ?? 0) === due, `${member.id}: charged the wrong ${measure}`);
      }
    }
  }
  for (const { id, ends, bandwidth } of request.links) {
    for (const { pool } of ends.flatMap(({ element }) => members.get(element) ?? []))
      must(
        ends.every(({ sends = bandwidth }) => sends <= fastestPort(atlas.pools.get(pool))),
        `${id}: faster than any port of ${pool}`,
      );
  }
  for (const { id, kind, by = 'domain', nodes } of request.affinities) {
    const sites = nodes.flatMap((node) => members.get(node)).map((member) => member[by]);
    must(!sites.includes(undefined), `${id}: a member has no ${by}`);
    must(new Set(sites).size === (kind === 'apart' ? sites.length : Math.min(1, sites.length)), `${id}: not ${kind}`);
  }
}

export function fastestPort({ id, domain }) {
  const own = domain.ports.filter(({ pools }) => pools.includes(id));
  const ports = own.length > 0 ? own : domain.ports.filter(({ pools }) => pools.length === 0);
  return ports.length === 0
    ? Infinity
    : Math.max(...ports.map(({ bandwidth = Infinity, usedBandwidth = 0 }) => bandwidth + usedBandwidth));
}

const isOneOf = (name, names) => names.some((other) => other?.toLowerCase() === name.toLowerCase());

export const isRight = ({ kind, model, countsAs = [] }, wanted) =>
  isOneOf(wanted.kind, [kind, ...countsAs]) && (!wanted.model || isOneOf(wanted.model, [model, ...countsAs]));

/** Whether each wanted device can be paired with one of its own, by trying every pairing. */
export function canServe(stock, [wanted, ...rest]) {
  if (!wanted) return true;
  const others = wanted.count > 1 ? [{ ...wanted, count: wanted.count - 1 }, ...rest] : rest;
  const without = (taken) => stock.map((one) => (one === taken ? { ...one, count: one.count - 1 } : one));
  return stock.some((one) => one.count > 0 && isRight(one, wanted) && canServe(without(one), others));
}

function checkHardware(node, member, pool, host, must) {
  must(pool.hosts ? host : member.host === undefined, `${member.id}: not on a host of its pool`);
  const { id, aliases = [], hardwareTypes = [], components = [], unit } = host ?? pool;
  const given = member.components ?? [];
  const names = [id, id.split(/[#/]/).at(-1), ...aliases];
  must(!node.host || (host && isOneOf(node.host, names)), `${member.id}: not on the host it names`);
  must(!node.hardwareType || isOneOf(node.hardwareType, hardwareTypes), `${member.id}: wrong hardware type`);
  must(canServe(given, node.components ?? []), `${member.id}: lacks a component`);
  const isStocked = ({ kind, model }) => components.some((one) => one.kind === kind && one.model === model);
  must(given.every(isStocked), `${member.id}: has a component that is not there`);
  const total = (some = []) => some.reduce((sum, { count }) => sum + count, 0);
  const isWhole = node.kind === 'bare-metal' && host;
  must(total(given) === total(isWhole ? components : node.components), `${member.id}: has too many components`);
  for (const [measure, amount] of Object.entries(isWhole ? (node.size ?? {}) : {}))
    must(amount <= (unit?.[measure] ?? pool.unit?.[measure] ?? Infinity), `${member.id}: its machine is too small`);
}
