import { bySwitch, switchOf } from './atlas.js';

export function checkBooks({ atlas, must }, plans) {
  const used = new Map();
  const use = (key, amount, limit) => {
    used.set(key, (used.get(key) ?? 0) + amount);
    must(used.get(key) <= limit + 1e-6, `overbooked: ${key}`);
  };
  for (const { nodes, links } of plans) {
    for (const node of nodes) {
      const pool = atlas.pools.get(node.pool);
      const host = pool.hosts?.find(({ id }) => id === node.host);
      for (const { id, capacity } of host ? [pool, host] : [pool]) {
        for (const [measure, limit] of Object.entries(capacity))
          use(`${measure} of ${id}`, node.charge[measure] ?? 0, limit);
      }
      const { id, components = [] } = host ?? pool;
      for (const { kind, model, count } of node.components ?? []) {
        const stock = components.find((one) => one.kind === kind && one.model === model);
        use(`${kind} ${model} of ${id}`, count, stock?.count ?? 0);
      }
    }
    for (const { bandwidth, sends = [bandwidth, bandwidth], paths, backup, tag, prebuilt } of links) {
      if (tag !== undefined && !prebuilt)
        for (const [hop] of paths)
          use(`tag ${tag} in ${switchOf(atlas.domains.get(hop.domain), hop.inside?.[0].device).id}`, 1, 1);
      const outer = backup ? [bySwitch(backup)[0].in, bySwitch(backup).at(-1).out] : [];
      const sharedEnds = outer.filter(
        (end) =>
          end && [paths[0][0].in, paths[0].at(-1).out].some((main) => main?.port === end.port && main.tag === end.tag),
      );
      // Paths that meet on a switch may share a tag there.
      const meetings = new Set();
      for (const hop of bySwitch([...paths.flat(), ...(backup ?? [])])) {
        const ends = [hop.in, hop.out].filter(Boolean);
        for (const end of ends.filter((end) => !outer.includes(end))) {
          const port = atlas.ports.get(end.port);
          const [outwards, inwards] = end === hop.out ? sends : sends.toReversed();
          use(`bandwidth out of ${port.id}`, outwards, port.bandwidth ?? Infinity);
          use(`bandwidth into ${port.id}`, inwards, port.bandwidth ?? Infinity);
          use(`circuits of ${port.id}`, 1, atlas.circuitLimit(port));
        }
        const own = ends.filter((end) => !sharedEnds.includes(end));
        const at = atlas.ports.get(ends[0]?.port)?.at;
        if (at?.translates) for (const end of own) use(`tag ${end.tag} on ${end.port}`, 1, 1);
        else if (ends.length > 0 && own.length === ends.length) {
          const key = `tag ${ends[0].tag} in ${at.id}`;
          const meets = paths.length > 1 && ends.length === 1;
          if (!meets || !meetings.has(key)) use(key, 1, 1);
          if (meets) meetings.add(key);
          for (const end of ends) use(`tag ${end.tag} on ${end.port}`, 1, 1);
        }
      }
    }
  }
}
