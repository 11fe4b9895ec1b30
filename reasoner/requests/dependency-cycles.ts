import type { RequestNode } from '../../model/request.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

const MOST_SHOWN = 8;

/** One depth-first pass. In SPARQL, `dependOn+` costs the square of a chain's length. */
export function dependencyCycles(nodes: readonly Pick<RequestNode, 'id' | 'dependsOn'>[]): Finding[] {
  const awaited = new Map(nodes.map(({ id, dependsOn }) => [id, dependsOn]));
  const findings = new Map<string, Finding>();
  const finished = new Set<string>();
  const depths = new Map<string, number>();
  const path: { id: string; next: number }[] = [];
  const enter = (id: string): void => {
    if (!finished.has(id)) depths.set(id, path.push({ id, next: 0 }) - 1);
  };
  for (const { id } of nodes) {
    enter(id);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const other = awaited.get(top.id)?.[top.next++];
      const depth = other === undefined ? undefined : depths.get(other);
      if (other === undefined) {
        finished.add(top.id);
        depths.delete(top.id);
        path.pop();
      } else if (depth === undefined) enter(other);
      else if (!findings.has(other)) {
        const names = path.slice(depth, depth + MOST_SHOWN).map((step) => shown(step.id));
        const cycle = [...names, ...(path.length - depth > MOST_SHOWN ? ['…'] : []), shown(other)].join(' → ');
        findings.set(other, violation('dependency-cycle', other, `${shown(other)} waits for itself: ${cycle}.`));
      }
    }
  }
  return [...findings.values()];
}
