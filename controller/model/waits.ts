import { type Direction, GOALS, type Model } from './model.ts';

/** A component, or a junction that stands for one dependency, so that m waiting for n takes m + n edges. */
export interface Vertex {
  readonly component?: string;
  readonly waitsFor: Vertex[];
  readonly quorum?: number;
  readonly holdsBack: Vertex[];
}

/**
 * Who waits for whom when every component moves in one direction. A dependency on the state that `on` is about to
 * leave holds `on` back instead, since `by` could never act afterwards. Names outside the model are ignored.
 */
export function waitsOf(model: Model, direction: Direction): Vertex[] {
  const named = new Map<string, Vertex>(
    model.components.map((component) => [component, { component, waitsFor: [], holdsBack: [] }]),
  );
  const vertices = [...named.values()];
  const find = (names: readonly string[]): Vertex[] => names.flatMap((name) => named.get(name) ?? []);
  for (const { on, by, relevant, enabled, quorum } of model.dependencies) {
    if (relevant !== direction) continue;
    const [first, then] = enabled === GOALS[direction] ? [on, by] : [by, on];
    const junction: Vertex = { waitsFor: find(first), holdsBack: find(then), quorum };
    for (const vertex of junction.waitsFor) vertex.holdsBack.push(junction);
    for (const vertex of junction.holdsBack) vertex.waitsFor.push(junction);
    vertices.push(junction);
  }
  return vertices;
}

/** Counts down what each vertex waits for. Passing a vertex returns those that it was the last to hold back. */
export function countdown(vertices: readonly Vertex[]): { ready: Vertex[]; pass(vertex: Vertex): Vertex[] } {
  const left = new Map(vertices.map((vertex) => [vertex, Math.min(vertex.quorum ?? Infinity, vertex.waitsFor.length)]));
  return {
    ready: vertices.filter((vertex) => vertex.waitsFor.length === 0),
    pass: (vertex) =>
      vertex.holdsBack.filter((next) => {
        const count = (left.get(next) as number) - 1;
        left.set(next, count);
        return count === 0;
      }),
  };
}
