import { addTo, groupBy, reachable } from '../../model/collections.ts';
import { switchHopsOf, wiresOfPath } from '../../model/paths.ts';
import type { Path, TaggedPort } from '../../model/plan.ts';
import type { Substrate } from '../substrate.ts';

/*
 * A link's paths form a tree. A path ends at a stitch port, or else on a switch, where its hop has a null side. Paths
 * that end on the same switch are joined there, to each other and to the link's nodes on that switch.
 */

/** A path's share of one switch. */
interface Passage {
  readonly domain: string;
  readonly device: string;
  readonly in: TaggedPort | null;
  readonly out: TaggedPort | null;
}

/** Where a path ends: the id of a switch, or a stitch port with its tag. */
export type Vertex = string | TaggedPort;

/** A way of some length between two vertices. */
export type Span<V> = readonly [from: V, to: V, length: number];

function passagesOf(substrate: Substrate, path: Path): Passage[] {
  return path.flatMap((hop) =>
    switchHopsOf(hop).map(({ device, in: entry, out }) => {
      const at = substrate.portOf((entry ?? out)?.port ?? '')?.switch;
      return {
        domain: hop.domain,
        device: device ?? (at === undefined ? hop.domain : substrate.switch(at).id),
        in: entry,
        out,
      };
    }),
  );
}

export function pathThrough(passages: readonly Passage[]): Path {
  return groupBy(passages, ({ domain }) => domain).map((inside) => ({
    domain: inside[0].domain,
    in: inside[0].in,
    out: inside.at(-1)?.out ?? null,
    ...(inside.length > 1 && { inside: inside.map(({ domain: _, ...passage }) => passage) }),
  }));
}

export function verticesOf(substrate: Substrate, path: Path): [start: Vertex, end: Vertex] {
  const [first, last] = [passagesOf(substrate, path.slice(0, 1))[0], passagesOf(substrate, path.slice(-1)).at(-1)] as [
    Passage,
    Passage,
  ];
  return [first.in ?? first.device, last.out ?? last.device];
}

/** A tree as a graph, for walking it from any vertex. */
export class Tree {
  readonly #pathsAt = new Map<Vertex, { path: Path; far: Vertex; isForward: boolean }[]>();

  constructor(
    private readonly substrate: Substrate,
    readonly paths: readonly Path[],
  ) {
    for (const path of paths) {
      const [start, end] = verticesOf(substrate, path);
      addTo(this.#pathsAt, start, { path, far: end, isForward: true });
      addTo(this.#pathsAt, end, { path, far: start, isForward: false });
    }
  }

  get vertices(): Vertex[] {
    return [...this.#pathsAt.keys()];
  }

  degreeOf(vertex: Vertex): number {
    return this.#pathsAt.get(vertex)?.length ?? 0;
  }

  /** The ports by which the paths that end on a switch leave it. */
  portsAt(vertex: Vertex): TaggedPort[] {
    return (this.#pathsAt.get(vertex) ?? []).flatMap(({ path, isForward }) => {
      const passages = passagesOf(this.substrate, path);
      return (isForward ? passages[0]?.out : passages.at(-1)?.in) ?? [];
    });
  }

  /** The nearest first. */
  reachedFrom(vertex: Vertex): Set<Vertex> {
    return reachable([vertex], (near) => this.#pathsAt.get(near)?.map(({ far }) => far) ?? []);
  }

  /** The paths that join the first of the vertices to the others. */
  between([first, ...others]: readonly Vertex[]): Path[] {
    const wayBack = new Map<Vertex | undefined, { path: Path; far: Vertex } | undefined>([[first, undefined]]);
    for (const near of wayBack.keys()) {
      for (const { path, far } of this.#pathsAt.get(near as Vertex) ?? [])
        if (!wayBack.has(far)) wayBack.set(far, { path, far: near as Vertex });
    }
    const needed = new Set<Path>();
    for (const vertex of others)
      for (let step = wayBack.get(vertex); step && !needed.has(step.path); step = wayBack.get(step.far))
        needed.add(step.path);
    return this.paths.filter((path) => needed.has(path));
  }

  /**
   * The tree as a plan shows it. Two ends have one path, from the first. Otherwise every path leads away from a root,
   * and comes after the path that leads to it. A path goes on through a switch where nothing else joins it, if a path could.
   */
  arranged(ends: readonly Vertex[], oldRoot?: Vertex): Path[] {
    const first = ends[0] as Vertex;
    const forks = (vertex: Vertex): boolean => this.degreeOf(vertex) + Number(ends.includes(vertex)) > 2;
    const root =
      oldRoot !== undefined && forks(oldRoot) ? oldRoot : ([...this.reachedFrom(first)].find(forks) ?? first);
    const paths: Path[] = [];
    const left = new Set(this.paths);
    // A new tree shows the way to its first end first.
    const leading = root === oldRoot ? [] : this.between([root, first]);
    const rank = ({ path }: { path: Path }): number => (leading.includes(path) ? 0 : 1);
    const growing: [Vertex, Passage[]][] = [[root, []]];
    for (let next = growing.shift(); next; next = growing.shift()) {
      const [near, before] = next;
      const onward = (this.#pathsAt.get(near) ?? [])
        .filter(({ path }) => left.delete(path))
        .sort((a, b) => rank(a) - rank(b));
      const ways = onward.map(({ path, far, isForward }) => ({
        far,
        passages: oriented(passagesOf(this.substrate, path), isForward),
      }));
      const [only] = ways;
      const [entry, exit] = [before.at(-1)?.in, only?.passages[0]?.out];
      const goesOn =
        entry && exit && !forks(near) && (entry.tag === exit.tag || this.substrate.translatesAt(entry.port));
      const longer = only && goesOn ? spliced(before, only.passages) : undefined;
      if (longer && only) growing.unshift([only.far, longer]);
      else {
        if (before.length > 0) paths.push(pathThrough(before));
        growing.push(...ways.map(({ far, passages }): [Vertex, Passage[]] => [far, passages]));
      }
    }
    return paths;
  }
}

function oriented(passages: Passage[], isForward: boolean): Passage[] {
  return isForward ? passages : passages.map((passage) => ({ ...passage, in: passage.out, out: passage.in })).reverse();
}

/** Undefined if the two together would come to some domain twice, and so must stay two paths. */
function spliced(before: readonly Passage[], [meeting, ...after]: readonly Passage[]): Passage[] | undefined {
  const all = [...before.slice(0, -1), { ...(before.at(-1) as Passage), out: meeting?.out ?? null }, ...after];
  const visits = all.filter(({ domain }, position) => domain !== all[position - 1]?.domain);
  const isSimple =
    new Set(visits.map(({ domain }) => domain)).size === visits.length &&
    new Set(all.map(({ device }) => device)).size === all.length;
  return isSimple ? all : undefined;
}

/** The same tree, with its paths cut at every switch where it could branch. */
export function cutAtBranches(substrate: Substrate, paths: readonly Path[]): Path[] {
  const cuts = new Set(paths.flatMap((path) => verticesOf(substrate, path)));
  return paths.flatMap((path) => {
    const pieces: Passage[][] = [[]];
    for (const passage of passagesOf(substrate, path)) {
      const isCut =
        passage.in && passage.out && !cuts.has(passage.device) && substrate.domainOf(passage.domain)?.multipoint;
      pieces.at(-1)?.push(isCut ? { ...passage, out: null } : passage);
      if (isCut) pieces.push([{ ...passage, in: null }]);
      if (isCut) cuts.add(passage.device);
    }
    return pieces.length > 1 ? pieces.map(pathThrough) : [path];
  });
}

/** The multipoint switches on which paths end, each with the tag that it carries unless it translates. */
export function branchesOf(substrate: Substrate, paths: readonly Path[]): { at: number; tag: number | undefined }[] {
  const tree = new Tree(substrate, paths);
  return tree.vertices.flatMap((vertex) => {
    const [end] = typeof vertex === 'string' ? tree.portsAt(vertex) : [];
    const at = end && substrate.portOf(end.port)?.switch;
    return at !== undefined && substrate.canBranch(at)
      ? { at, tag: substrate.switch(at).translates ? undefined : end?.tag }
      : [];
  });
}

/** Each path with the sum of `lengths` over its wires: NaN if one is no longer advertised. A switch is given by its number. */
export function spansOf(substrate: Substrate, paths: readonly Path[], lengths: Float64Array): Span<unknown>[] {
  return paths.map((path) => {
    const passages = passagesOf(substrate, path);
    const vertexOf = (outer: TaggedPort | null = null, inner: TaggedPort | null = null): unknown =>
      outer ?? substrate.portOf(inner?.port ?? '')?.switch;
    const arcs = wiresOfPath(path).map(([near, far]) => substrate.arcBetween(near.port, far.port));
    const length = arcs.reduce(
      (sum: number, arc) => sum + (arc === undefined ? Number.NaN : (lengths[arc] as number)),
      0,
    );
    return [vertexOf(passages[0]?.in, passages[0]?.out), vertexOf(passages.at(-1)?.out, passages.at(-1)?.in), length];
  });
}

/** The longest way in a tree, or in any of several. The vertex that is furthest from any one is an end of it. */
export function longestWay<V>(spans: readonly Span<V>[]): number {
  if (spans.some(([, , length]) => !Number.isFinite(length))) return Number.POSITIVE_INFINITY;
  const spansAt = new Map<V, Span<V>[]>();
  for (const span of spans) for (const vertex of [span[0], span[1]]) addTo(spansAt, vertex, span);
  const seen = new Set<V>();
  const furthestFrom = (start: V): [V, number] => {
    const reached = new Map([[start, 0]]);
    for (const [near, soFar] of reached) {
      seen.add(near);
      for (const [from, to, length] of spansAt.get(near) ?? [])
        for (const far of [from, to]) if (!reached.has(far)) reached.set(far, soFar + length);
    }
    return [...reached].reduce((a, b) => (b[1] > a[1] ? b : a));
  };
  let longest = 0;
  for (const vertex of spansAt.keys())
    if (!seen.has(vertex)) longest = Math.max(longest, furthestFrom(furthestFrom(vertex)[0])[1]);
  return longest;
}
