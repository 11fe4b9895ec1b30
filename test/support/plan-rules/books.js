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
    for (const { bandwidth, paths, backup, tag, prebuilt } of links) {
      if (tag !== undefined && !prebuilt) for (const [hop] of paths) use(`tag ${tag} in ${hop.domain}`, 1, 1);
      const outer = backup ? [backup[0].in, backup.at(-1).out] : [];
      const sharedEnds = outer.filter(
        (end) =>
          end && [paths[0][0].in, paths[0].at(-1).out].some((main) => main?.port === end.port && main.tag === end.tag),
      );
      for (const hop of [...paths.flat(), ...(backup ?? [])]) {
        const ends = [hop.in, hop.out].filter(Boolean);
        for (const end of ends.filter((end) => !outer.includes(end))) {
          const port = atlas.ports.get(end.port);
          use(`bandwidth of ${port.id}`, bandwidth, port.bandwidth ?? Number.POSITIVE_INFINITY);
          use(`circuits of ${port.id}`, 1, atlas.circuitLimit(port));
        }
        const own = ends.filter((end) => !sharedEnds.includes(end));
        if (atlas.domains.get(hop.domain).translates) for (const end of own) use(`tag ${end.tag} on ${end.port}`, 1, 1);
        else if (ends.length > 0 && own.length === ends.length) use(`tag ${ends[0].tag} in ${hop.domain}`, 1, 1);
      }
    }
  }
}
