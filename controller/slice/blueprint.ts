import { isDeepStrictEqual } from 'node:util';
import { addTo } from '../../model/collections.ts';
import type { Assignment, StepRecord } from '../../model/control-plane.ts';
import { digest } from '../../model/digest.ts';
import { switchHopsOf } from '../../model/paths.ts';
import { peerFinder } from '../../model/peers.ts';
import type { Hop, RoutedLink } from '../../model/plan.ts';
import type { Setting } from '../../model/request.ts';
import type { Label, Task, TaskStep } from '../../model/task.ts';
import type { ConsumedLabel, ProducedLabel, Step } from '../../model/workflow.ts';
import type { Component } from '../settings.ts';

/** A step that should be up. Until its producers have answered, the tags that its task consumes are the booked ones. */
export interface DesiredStep {
  readonly task: Task;
  /** Keys. */
  readonly after: readonly string[];
}

/** As much of an assignment as says what is desired. */
type Brief = Pick<Assignment, 'desired' | 'plan' | 'term' | 'boot' | 'asked' | 'incarnations'> & {
  readonly claim: Pick<Assignment['claim'], 'slice'>;
  readonly domains?: Assignment['domains'];
};

export interface Blueprint {
  /** By key. */
  readonly parts: ReadonlyMap<string, DesiredStep>;
  /** By label, the task that produces it. */
  readonly producers: ReadonlyMap<string, Task>;
}

/** A step that moves to another domain, or whose node is ordered anew, gets another key: it is replaced, not modified. */
function keyOf(slice: string, { id, kind, domain }: TaskStep, incarnation = 0): string {
  return digest([slice, id, kind, domain, incarnation], 16);
}

/** Everything that should be up, as self-contained tasks. */
export function blueprintOf(assignment: Brief, components: readonly Component[]): Blueprint {
  const { claim, desired, plan, term, incarnations } = assignment;
  const parts = new Map<string, DesiredStep>();
  const producers = new Map<string, Task>();
  if (desired === 'down') return { parts, producers };

  const steps = plan.workflow.steps.filter((step) => desired === 'up' || step.kind === 'circuit');
  const keys = new Map(steps.map((step) => [step.id, keyOf(claim.slice, step, incarnations[step.element])]));
  const taskOf = taskMaker(assignment);
  for (const step of steps) {
    // Through JSON, as a recorded task has been, so that the two compare equal.
    const task: Task = JSON.parse(JSON.stringify(taskOf(step, keys.get(step.id) as string)));
    parts.set(task.key, { task, after: step.after.flatMap((id) => keys.get(id) ?? []) });
    for (const { label } of task.produces) producers.set(label, task);
  }
  for (const part of componentParts(components, claim.slice, term)) parts.set(part.task.key, part);
  return { parts, producers };
}

export function componentParts(components: readonly Component[], slice: string, term: Task['term']): DesiredStep[] {
  return components.map(({ id }) => {
    const step = { id, kind: 'component', element: slice };
    return { task: { key: keyOf(slice, step), slice, term, step, produces: [], consumes: [] }, after: [] };
  });
}

function taskMaker({ claim, plan, term, boot, asked, domains = [] }: Brief): (step: Step, key: string) => Task {
  const nodes = new Map(plan.nodes.map((node) => [node.id, node]));
  const links = new Map(plan.links.map((link) => [link.id, link]));
  const devices = new Map(domains.flatMap((domain) => Object.entries(domain.devices ?? {})));
  const untagged = new Set(domains.flatMap((domain) => domain.untagged ?? []));
  const peers = peersOf(plan.links);
  const stretches = stretchesOf(plan.workflow.steps);
  const targetsOf = peerFinder(plan);

  const settings = new Map<string | undefined, Setting[]>();
  for (const setting of asked?.settings ?? []) addTo(settings, setting.element, setting);

  /** A link inside a site has no step of its own, so a node is also told the settings of its links. */
  const settingsOf = ({ kind, element }: TaskStep): Setting[] | undefined => {
    if (settings.size === 0 || (kind !== 'node' && kind !== 'circuit')) return undefined;
    const { group = element, interfaces = [] } = nodes.get(element) ?? {};
    const ports = asked?.portsByLink?.[element] ?? [];
    const found = [...new Set([group, ...interfaces.map(({ link }) => link), ...ports, asked?.id])].flatMap(
      (id) => settings.get(id) ?? [],
    );
    return found.length > 0 ? found : undefined;
  };

  const labelOf = ({ label, ports }: ProducedLabel | ConsumedLabel, link: string): Label => {
    const tag = stretches.get(label)?.tag as number;
    const withPeer = (port: string): Label['ports'][number] => ({
      port,
      peer: peers.get(`${link} ${port} ${tag}`),
      device: devices.get(port),
      ...(untagged.has(port) && { untagged: true }),
    });
    return { label, link, tag, ports: ports.map(withPeer), ...(links.get(link)?.prebuilt && { prebuilt: true }) };
  };

  return ({ after: _, produces, consumes, ...step }, key) => {
    const node = nodes.get(step.element);
    const link = links.get(step.element);
    return {
      key,
      slice: claim.slice,
      term,
      step,
      ...(node && { node: { ...node, ...boot[node.id], device: devices.get(node.pool) } }),
      ...(node && step.kind !== 'software' && { peers: targetsOf(node.id, step.binding) }),
      ...(link && { bandwidth: link.bandwidth, sends: sendsIn(link, step.domain) }),
      settings: settingsOf(step),
      produces: produces.map((produced) => ({
        ...labelOf(produced, step.element),
        allowed: produced.allowed,
        stretch: [...(stretches.get(produced.label)?.ports ?? [])].sort(),
      })),
      consumes: consumes.map((consumed) => labelOf(consumed, consumed.link)),
    };
  };
}

function sendsIn({ sends, paths }: RoutedLink, domain: string): Task['sends'] {
  if (!sends) return undefined;
  const [forward, back] = sends;
  const hops = paths
    .flat()
    .filter((hop) => hop.domain === domain)
    .flatMap(switchHopsOf);
  return Object.fromEntries(
    hops.flatMap((hop) => [...(hop.in ? [[hop.in.port, back]] : []), ...(hop.out ? [[hop.out.port, forward]] : [])]),
  );
}

/** By link, port and tag: the port at the other end of the wire. */
function peersOf(links: readonly RoutedLink[]): Map<string, string> {
  const peers = new Map<string, string>();
  for (const link of links) {
    for (const path of link.paths) {
      const passages = path.flatMap((hop): readonly Pick<Hop, 'in' | 'out'>[] => hop.inside ?? [hop]);
      passages.forEach(({ out }, index) => {
        const next = passages[index + 1]?.in;
        if (!out || !next) return;
        peers.set(`${link.id} ${out.port} ${out.tag}`, next.port);
        peers.set(`${link.id} ${next.port} ${next.tag}`, out.port);
      });
    }
  }
  return peers;
}

/** By label: its booked tag, and every port that carries it. */
function stretchesOf(steps: readonly Step[]): Map<string, { tag?: number; ports: Set<string> }> {
  const stretches = new Map<string, { tag?: number; ports: Set<string> }>();
  for (const step of steps) {
    for (const { label, ports, planned } of [...step.produces, ...step.consumes]) {
      const stretch = stretches.get(label) ?? { ports: new Set() };
      stretch.tag ??= planned;
      for (const port of ports) stretch.ports.add(port);
      stretches.set(label, stretch);
    }
  }
  return stretches;
}

/** Whether two tasks ask for the same thing. Signatures and a producer's choice are not part of that. */
export function asksTheSame(a: Task, b: Task, { anyOwnTag = false } = {}): boolean {
  const essence = ({ produces, consumes, ...rest }: Task): unknown => ({
    ...rest,
    produces: produces.map(({ allowed: _, tag, ...label }) => (anyOwnTag ? label : { ...label, tag })),
    consumes: consumes.map(({ token: _, ...label }) => label),
  });
  return isDeepStrictEqual(essence(a), essence(b));
}

/** Whether the step is up as the task asks, but perhaps for another term. */
export function onlyRenews(record: StepRecord | undefined, task: Task): boolean {
  const isAlike = (other?: Task): boolean => !!other && asksTheSame(other, { ...task, term: other.term });
  if (!record || record.busy || !isAlike(record.task)) return false;
  return record.state === 'up' || (record.state === 'modifying' && isAlike(record.previous));
}
