import { bySwitch, switchOf } from './atlas.js';

/** The switch or the stitch port at each end of a path. */
export function verticesOf(atlas, path) {
  const [first, last] = [bySwitch(path)[0], bySwitch(path).at(-1)];
  return [first.in ?? atlas.ports.get(first.out.port).at, last.out ?? atlas.ports.get(last.in.port).at];
}

/** How far each vertex is from `start`, over edges of the form `[a, b, length]`. */
export function distancesFrom(start, edges) {
  const distances = new Map([[start, 0]]);
  for (const [near, soFar] of distances)
    for (const [a, b, length] of edges)
      if (a === near || b === near)
        for (const far of [a, b]) if (!distances.has(far)) distances.set(far, soFar + length);
  return distances;
}

export const widthOf = (edges) =>
  Math.max(...edges.flatMap((edge) => edge.slice(0, 2)).flatMap((start) => [...distancesFrom(start, edges).values()]));

/** Checks that the paths form a tree, and gives its ends. */
export function checkTree({ atlas, must }, { id, constraints }, { paths }, nodes) {
  const edgesBy = (lengthOf) => paths.map((path) => [...verticesOf(atlas, path), lengthOf(path)]);
  const edges = edgesBy((path) => path.length - 1);
  const vertices = new Set(edges.flatMap((edge) => edge.slice(0, 2)));
  must(
    vertices.size === paths.length + 1 && distancesFrom(edges[0][0], edges).size === vertices.size,
    `${id}: no tree`,
  );
  must(widthOf(edges) < (constraints.maxHops ?? Infinity), `${id}: two ends are too many hops apart`);
  if (constraints.maxLatency !== undefined)
    must(
      widthOf(edgesBy((path) => atlas.figuresOf(path).latency)) <= Math.round(1000 * constraints.maxLatency),
      `${id}: two ends are too far apart`,
    );
  const passed = bySwitch(paths.flat()).flatMap((hop) => [hop.domain, hop.in?.port, hop.out?.port]);
  must(
    (constraints.via ?? []).every((name) => passed.includes((atlas.domainNamed(name) ?? atlas.portNamed(name)).id)),
    `${id}: misses a via`,
  );

  const holdsNodes = new Set(nodes.map(({ domain }) => switchOf(atlas.domains.get(domain))));
  return [...vertices].flatMap((vertex) => {
    const sides = paths.flatMap((path, index) => [
      ...(edges[index][0] === vertex ? [{ hop: path[0], outer: path[0].in, inner: path[0].out }] : []),
      ...(edges[index][1] === vertex ? [{ hop: path.at(-1), outer: path.at(-1).out, inner: path.at(-1).in }] : []),
    ]);
    if (sides.length === 1) return sides;
    must(atlas.domains.get(sides[0].hop.domain).multipoint, `${id}: branches in ${sides[0].hop.domain}`);
    return holdsNodes.has(vertex) ? { hop: sides[0].hop, outer: null, inner: null } : [];
  });
}

/** A link's stretches. Those that meet with one tag on a switch that does not translate are one. */
export function stretchesOfTree(atlas, paths) {
  const all = [];
  for (const path of paths) {
    const own = atlas.stretchesOf(path);
    for (const [side, vertex] of verticesOf(atlas, path).entries()) {
      const stretch = own.at(-side);
      stretch.meets = [
        ...(stretch.meets ?? []),
        ...(vertex.port || vertex.translates ? [] : [`${vertex.id} ${stretch.ends[0].tag}`]),
      ];
    }
    for (const stretch of own) {
      for (const other of all.filter(({ meets }) => meets?.some((key) => stretch.meets?.includes(key)))) {
        all.splice(all.indexOf(other), 1);
        for (const part of ['ends', 'domains', 'meets'])
          stretch[part] = [...new Set([...other[part], ...stretch[part]])];
      }
      all.push(stretch);
    }
  }
  return all;
}
