import { expandBootScripts } from '../../formats/boot-scripts/boot-scripts.ts';
import type { Assignment, Claim, DomainFacts } from '../../model/control-plane.ts';
import type { Domain } from '../../model/domain.ts';
import { elementsOf } from '../../model/paths.ts';
import type { Plan } from '../../model/plan.ts';
import { formatTime } from '../../model/units.ts';
import type { Journal } from '../broker/journal.ts';
import { type Interval, termOf } from '../lease.ts';
import type { Intent } from '../records.ts';
import type { Slice } from '../slice.ts';
import { failuresIn } from './failures.ts';
import { desiredOf, readIntent, revisionOf } from './intent.ts';
import { nextRenewal } from './renewal.ts';
import { readSteps } from './steps.ts';

export async function assignmentOf(journal: Journal, slice: Slice, claim: Claim): Promise<Assignment> {
  const intent = await readIntent(journal.reader, slice.id);
  const { records } = await readSteps(journal.reader, slice.id);
  const desired = desiredOf(slice, intent);
  const { start, end } = termOf(slice) as Interval;
  const renewal = nextRenewal(slice);
  const steps = [...slice.plan.workflow.steps, ...records.map(({ task }) => task.step)];
  const factsOf = (id: string): DomainFacts => {
    const domain = journal.options.substrate().findDomain(id);
    return {
      id,
      name: domain?.name ?? id,
      labelKeys: domain?.labelKeys ?? [],
      devices: domain && devicesOf(domain, slice.plan),
    };
  };
  return {
    claim,
    desired,
    revision: revisionOf(slice, intent),
    leaseState: slice.state,
    term: { start: formatTime(start), end: formatTime(end) },
    renewIn: renewal && renewal.due - journal.now(),
    plan: slice.plan,
    boot: desired === 'up' ? await bootOf(slice, intent) : {},
    incarnations: intent.incarnations,
    domains: [...new Set(steps.flatMap(({ domain }) => domain ?? []))].map(factsOf),
    failed: [...journal.view.settings.failure.keys()],
    impaired: failuresIn(journal, slice).length > 0,
    records,
  };
}

function devicesOf({ switches, ports }: Domain, plan: Plan): DomainFacts['devices'] {
  if (!switches) return undefined;
  const used = new Set(elementsOf(plan));
  return Object.fromEntries([
    ...ports.filter(({ id }) => used.has(id)).map(({ id, device }) => [id, device]),
    ...switches.flatMap(({ id, pools }) => pools.map((pool) => [pool, id])),
  ]);
}

async function bootOf({ id, name, owner, request, plan }: Slice, { logins }: Intent): Promise<Assignment['boot']> {
  const { scripts } = await expandBootScripts(request, plan, { id, name, owner });
  const images = new Map(request.nodes.map((node) => [node.id, node.image]));
  return Object.fromEntries(
    plan.nodes.map((node) => [
      node.id,
      {
        image: images.get(node.group ?? node.id),
        bootScript: scripts.get(node.id),
        logins: node.kind === 'volume' ? undefined : logins,
      },
    ]),
  );
}
