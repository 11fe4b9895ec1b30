import { hasTag, listTags, parseRanges } from './tags.js';
import { stretchesOfTree } from './trees.js';

export function checkWorkflow({ atlas, request, plan, members, must }) {
  const { steps } = plan.workflow;
  const byId = new Map(steps.map((step) => [step.id, step]));
  const byElement = new Map();
  for (const step of steps) byElement.set(step.element, [...(byElement.get(step.element) ?? []), step]);
  const stepsOf = (element, kind) => (byElement.get(element) ?? []).filter((step) => step.kind === kind);
  must(byId.size === steps.length, 'two steps share an id');
  const done = new Set();
  for (let before = -1; before < done.size; ) {
    before = done.size;
    for (const step of steps) if (step.after.every((id) => done.has(id))) done.add(step.id);
  }
  if (done.size < steps.length) return must(false, 'the workflow has a cycle, or waits for an unknown step');
  const waitsFor = (step, other) =>
    step.after.includes(other.id) || step.after.some((id) => waitsFor(byId.get(id), other));

  const producers = new Map();
  for (const step of steps)
    for (const { label } of step.produces) producers.set(label, [...(producers.get(label) ?? []), step]);
  for (const step of steps) {
    for (const { label, planned } of step.consumes) {
      const [producer, second] = producers.get(label) ?? [];
      must(!second && (producer ? waitsFor(step, producer) : planned), `${step.id}: does not wait for ${label}`);
    }
  }
  for (const node of request.nodes) {
    for (const member of members.get(node.id)) {
      const [step, second] = stepsOf(member.id, 'node');
      if (!step || second || step.domain !== member.domain) return must(false, `${member.id}: no single step`);
      for (const other of node.dependsOn.flatMap((id) => members.get(id) ?? [])) {
        must(waitsFor(step, stepsOf(other.id, 'node')[0]), `${member.id}: does not wait for ${other.id}`);
      }
      for (const { link } of member.interfaces)
        must(
          step.consumes.some((use) => use.link === link),
          `${member.id}: no tag for ${link}`,
        );
    }
  }

  for (const { id, paths, tag } of plan.links) {
    if (tag !== undefined) continue;
    const circuits = stepsOf(id, 'circuit');
    for (const path of paths) {
      for (const hop of path.slice(1, -1))
        must(
          circuits.some((step) => step.domain === hop.domain),
          `${id}: no step in ${hop.domain}`,
        );
      for (const { domain, inside = [] } of path.filter(({ inside }) => inside)) {
        const actions = circuits.flatMap((step) => (step.domain === domain && step.actions) || []);
        const joins = (part) =>
          actions.some(
            ({ device, ports }) =>
              device === part.device && [part.in, part.out].every((end) => !end || ports.includes(end.port)),
          );
        must(inside.every(joins), `${id}: a switch of ${domain} has no action`);
      }
    }
    for (const { ends, domains } of stretchesOfTree(atlas, paths)) {
      const isOnStretch = (use) =>
        use.planned === ends[0].tag && use.ports.some((port) => ends.some((end) => end.port === port));
      const [producer, second] = circuits.filter((step) => step.produces.some(isOnStretch));
      const picker = domains.find((domain) => !domain.acceptsLabels);
      const able = domains.filter((domain) => domain.producesLabels);
      const fit = picker ? [picker] : able.some((d) => !d.translates) ? able.filter((d) => !d.translates) : able;
      must(
        !second && (producer ? fit.some((d) => d.id === producer.domain) : fit.length === 0),
        `${id}: wrong producer`,
      );
      if (!producer) continue;
      const { label, allowed } = producer.produces.find(isOnStretch);
      const binding = atlas.setsOn(
        ends.map(({ port }) => atlas.ports.get(port)),
        true,
      );
      const ranges = parseRanges(allowed);
      must(
        hasTag(ranges, ends[0].tag) && binding.every((set) => listTags(ranges).every((tag) => hasTag(set, tag))),
        `${id}: allows ${allowed}`,
      );
      for (const step of circuits.filter((step) => step !== producer && paths.length === 1)) {
        const isOn = domains.some((domain) => domain.id === step.domain);
        must(isOn === step.consumes.some((use) => use.label === label), `${step.id}: wrong labels`);
      }
    }
  }
}
