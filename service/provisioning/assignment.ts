import { expandBootScripts } from '../../formats/boot-scripts/boot-scripts.ts';
import type { Broker } from '../../leasing/broker.ts';
import { type Interval, termOf } from '../../leasing/lease.ts';
import type { Slice } from '../../leasing/slice.ts';
import type { Assignment, Claim, DomainFacts } from '../../model/control-plane.ts';
import { formatTime } from '../../model/units.ts';
import { failuresIn } from './failures.ts';
import { desiredOf, type Intent, readIntent, revisionOf } from './intent.ts';
import { readRecords } from './records.ts';
import { nextRenewal } from './renewal.ts';

export async function assignmentOf(broker: Broker, slice: Slice, claim: Claim): Promise<Assignment> {
  const { ledger, substrate } = broker.journal.options;
  const intent = await readIntent(ledger, slice.id);
  const { records } = await readRecords(broker, slice.id);
  const desired = desiredOf(slice, intent);
  const { start, end } = termOf(slice) as Interval;
  const renewal = nextRenewal(slice);
  const steps = [...slice.plan.workflow.steps, ...records.map(({ task }) => task.step)];
  const factsOf = (id: string): DomainFacts => {
    const domain = substrate().findDomain(id);
    return { id, name: domain?.name ?? id, labelKeys: domain?.labelKeys ?? [] };
  };
  return {
    claim,
    desired,
    revision: revisionOf(slice, intent),
    leaseState: slice.state,
    term: { start: formatTime(start), end: formatTime(end) },
    renewIn: renewal && renewal.due - broker.now(),
    plan: slice.plan,
    boot: desired === 'up' ? await bootOf(slice, intent) : {},
    incarnations: intent.incarnations,
    domains: [...new Set(steps.flatMap(({ domain }) => domain ?? []))].map(factsOf),
    failed: broker.provisioning.failures().map(({ element }) => element),
    impaired: failuresIn(broker, slice).length > 0,
    records,
  };
}

async function bootOf({ id, name, request, plan }: Slice, { logins }: Intent): Promise<Assignment['boot']> {
  const { scripts } = await expandBootScripts(request, plan, { id, name });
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
