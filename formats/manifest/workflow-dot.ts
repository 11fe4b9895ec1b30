import { addTo } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import type { Step, Workflow } from '../../model/workflow.ts';

const SHAPES: Readonly<Record<Step['kind'], string>> = {
  node: 'ellipse',
  circuit: 'box',
  facet: 'component',
  software: 'folder',
  process: 'cds',
  barrier: 'octagon',
};

/** Graphviz reads backslash escapes and HTML entities in a label, and no control characters. */
function label(lines: readonly string[]): string {
  const escaped = lines.map((line) =>
    line
      .replace(/["\\]/g, '\\$&')
      .replaceAll('&', '&amp;')
      .replace(/\p{Cc}/gu, ' '),
  );
  return `label="${escaped.join('\\n')}"`;
}

function captionOf({ id, kind, domain, produces, consumes }: Step): string[] {
  return [
    id,
    ...(kind === 'node' ? [`at ${localName(domain).replace(/\/Domain$/, '')}`] : []),
    ...produces.map(({ label, planned }) => `produces ${label} = ${planned}`),
    ...consumes.flatMap(({ label, planned }) => (planned === undefined ? [] : `is given ${label} = ${planned}`)),
  ];
}

/** The workflow for Graphviz. An arrow that hands on a tag is solid and names it; one that only orders is dashed. */
export function workflowDot({ steps }: Workflow): string {
  // Vertices are numbered, so that what users typed appears only inside labels.
  const vertices = new Map(steps.map(({ id }, position) => [id, `s${position}`]));
  const producers = new Map(steps.flatMap(({ id, produces }) => produces.map(({ label }) => [label, id] as const)));
  const lines = steps.map((step) => `${vertices.get(step.id)} [shape=${SHAPES[step.kind]}, ${label(captionOf(step))}]`);
  for (const { id, after, consumes } of steps) {
    const handed = new Map<string | undefined, string[]>();
    for (const { label } of consumes) addTo(handed, producers.get(label), label);
    for (const earlier of after) {
      const labels = handed.get(earlier);
      lines.push(`${vertices.get(earlier)} -> ${vertices.get(id)} [${labels ? label(labels) : 'style=dashed'}]`);
    }
  }
  return `digraph workflow {\n  rankdir=LR;\n${lines.map((line) => `  ${line};\n`).join('')}}\n`;
}
