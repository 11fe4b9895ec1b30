import { styleText } from 'node:util';
import { counted } from '../../../embedder/refusal/wording.ts';
import { stagesOf } from '../../../formats/manifest/stages.ts';
import { groupBy } from '../../../model/collections.ts';
import type { CrossConnect } from '../../../model/domain.ts';
import type { Plan } from '../../../model/plan.ts';
import type { Step } from '../../../model/workflow.ts';
import { printable } from '../io.ts';
import { workText } from './application.ts';
import { shortName, table } from './layout.ts';

export type DomainNamer = (id: string) => string;

/** The steps in stages: each stage can run in parallel once those before it are done. */
export function workflowLines({ workflow, nodes }: Plan, nameOf: DomainNamer): string[] {
  const stages = stagesOf(workflow);
  if (stages.length === 0) return [];
  const groups = new Map(nodes.map(({ id, group }) => [id, group ?? id]));
  const subjectOf = ({ element }: Step): string => groups.get(element) ?? element;
  const sources = new Map<string, string>();
  for (const { produces, domain } of workflow.steps) {
    for (const { label, planned } of produces) sources.set(label, `${tagText(planned)} from ${nameOf(domain)}`);
  }

  function actionOf(step: Step): string {
    const { kind, consumes, produces } = step;
    if (kind === 'node') return 'starts';
    if (kind !== 'circuit') return workText(step);
    const taken = consumes.map(({ label, planned }) => sources.get(label) ?? `${tagText(planned)} from the plan`);
    const picked = produces.map(
      ({ planned, allowed }) =>
        tagText(planned) + (allowed === `${planned}` ? '' : styleText('dim', ` (of ${allowed})`)),
    );
    const clause = (verb: string, objects: string[]): string[] => (objects[0] ? [`${verb} ${objects.join(', ')}`] : []);
    return [...clause('takes', taken), ...clause('picks', picked)].join('; ') || 'connects';
  }

  const rows = stages.flatMap((steps, stage) =>
    groupBy(steps, (step) =>
      step.kind === 'circuit' ? step.id : `${subjectOf(step)} ${step.domain} ${actionOf(step)}`,
    ).flatMap(([step, ...others], i) => [
      [
        i === 0 ? `${stage + 1}.` : '',
        nameOf(step.domain),
        shortName(subjectOf(step)) + (others.length > 0 ? ` ×${others.length + 1}` : ''),
        actionOf(step),
      ],
      ...(step.actions ?? []).map((action) => ['', '', '', styleText('dim', crossConnectText(action))]),
    ]),
  );
  return [styleText('bold', `Workflow, in ${counted(stages.length, 'stage')}`), ...table(rows)];
}

function crossConnectText({ device, layer, ports, channel }: CrossConnect): string {
  const name = shortName(device);
  const ends = ports.map((port) => shortName(port).replace(`${name}/`, ''));
  const label = channel === undefined ? '' : `, channel ${printable(channel)}`;
  return `${name} joins ${ends.join(' and ')} (${shortName(layer).replace(/NetworkElement$/, '')}${label})`;
}

export function tagText(tag: number | undefined): string {
  return styleText('cyan', String(tag));
}
