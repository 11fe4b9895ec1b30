import { outerPorts } from '../../embedder/changes/revise.ts';
import { claimsOf } from '../../embedder/claims.ts';
import { claimsBeyond } from '../../embedder/load.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { expandBootScripts } from '../../formats/boot-scripts/boot-scripts.ts';
import { unlessEmpty } from '../../model/collections.ts';
import type { Assignment, Claim, DomainFacts, StepRecord } from '../../model/control-plane.ts';
import type { Domain } from '../../model/domain.ts';
import { elementsOf } from '../../model/paths.ts';
import type { Hop, Plan } from '../../model/plan.ts';
import { portsWithSettings } from '../../model/request.ts';
import { formatTime } from '../../model/units.ts';
import type { ProducedLabel } from '../../model/workflow.ts';
import type { Journal } from '../broker/journal.ts';
import { type Interval, termOf } from '../lease.ts';
import type { Intent, PendingChange } from '../records.ts';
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
      untagged: unlessEmpty(untaggedIn(journal.options.substrate(), id)),
    };
  };
  return {
    claim,
    desired,
    revision: revisionOf(slice, intent),
    leaseState: slice.state,
    term: { start: formatTime(start), end: formatTime(end) },
    renewIn: renewal && renewal.due - journal.now(),
    plan: slice.wasUp ? withEndTagsFixed(slice.plan, await journal.reader.get('changes', slice.id)) : slice.plan,
    asked: { id: slice.request.id, settings: slice.request.settings, portsByLink: portsWithSettings(slice.request) },
    boot: desired === 'up' ? await bootOf(slice, intent) : {},
    incarnations: intent.incarnations,
    domains: [...new Set(steps.flatMap(({ domain }) => domain ?? []))].map(factsOf),
    failed: [...journal.view.settings.failure.keys()],
    impaired: failuresIn(journal, slice).length > 0,
    wasUp: slice.wasUp === true,
    spared: sparedNodes(journal.options.substrate(), slice, records),
    records,
  };
}

/** If one end of a wire sends and expects no tag, the other must do the same. */
function untaggedIn(substrate: Substrate, domain: string): string[] {
  return substrate
    .portsAt(substrate.domainIndexOf(domain) ?? -1)
    .filter((port) => [port, ...substrate.wiring.peersOf(port)].some(({ advertised }) => advertised.untagged))
    .map(({ id }) => id);
}

function devicesOf({ switches, ports }: Domain, plan: Plan): DomainFacts['devices'] {
  if (!switches) return undefined;
  const used = new Set(elementsOf(plan));
  const ofPorts = new Map(ports.flatMap(({ id, device }) => (device && used.has(id) ? [[id, device]] : [])));
  // A plan that was made while the domain was one switch has no wire between its switches, and must stay as it was built.
  const skipsWires = ({ in: entry, out, inside }: Hop): boolean =>
    !inside && entry !== null && out !== null && ofPorts.get(entry.port) !== ofPorts.get(out.port);
  if (plan.links.some(({ paths }) => paths.flat().some(skipsWires))) return undefined;
  return Object.fromEntries([...ofPorts, ...switches.flatMap(({ id, pools }) => pools.map((pool) => [pool, id]))]);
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

/** A producer that is asked again may not choose another tag for a stitch port that is in use. */
function withEndTagsFixed(plan: Plan, pending: readonly PendingChange[] = []): Plan {
  const isNew = (link: string): boolean =>
    pending.some(({ edited, request }) => edited.includes(link) && !request.links.some(({ id }) => id === link));
  const ends = new Set(
    plan.links.flatMap((link) => (isNew(link.id) ? [] : outerPorts(link).map(({ port }) => `${link.id} ${port}`))),
  );
  const fixed = new Set(
    plan.workflow.steps.flatMap(({ element, produces, consumes }) =>
      [...produces, ...consumes].flatMap(({ label, ports }) =>
        ports.some((port) => ends.has(`${element} ${port}`)) ? label : [],
      ),
    ),
  );
  const fix = (label: ProducedLabel) => (fixed.has(label.label) ? { ...label, allowed: `${label.planned}` } : label);
  return {
    ...plan,
    workflow: { steps: plan.workflow.steps.map((step) => ({ ...step, produces: step.produces.map(fix) })) },
  };
}

function sparedNodes(substrate: Substrate, { plan, residue }: Slice, records: readonly StepRecord[]): string[] {
  const wanted = new Set(plan.nodes.map(({ id }) => id));
  const nodes = records.flatMap(({ task: { step, node } }) =>
    node && step.kind === 'node' && !wanted.has(node.id) ? node : [],
  );
  const unbooked = new Set(claimsBeyond(claimsOf(substrate, { nodes, links: [] }), residue).map(({ on }) => on));
  return nodes.filter(({ pool }) => !unbooked.has(pool)).map(({ id }) => id);
}
