import { localName } from '../../model/names.ts';
import type { PlacedNode, Plan } from '../../model/plan.ts';
import type { ProducedLabel } from '../../model/workflow.ts';

/** Names steps and labels. What a modify keeps has its old name again, and no new thing takes an old name. */
export class Names {
  readonly #steps = new Set<string>();
  readonly #oldElements = new Map<string, string>();
  readonly #oldLabels = new Map<string, { label: string; allowed?: string }>();
  readonly #reusedLabels = new Set<string>();
  #labels = 0;

  constructor(previous: Plan | undefined) {
    const steps = previous?.workflow.steps ?? [];
    const produced = new Map<string, ProducedLabel>();
    for (const { id, element, produces } of steps) {
      this.#oldElements.set(id, element);
      for (const label of produces) produced.set(label.label, label);
    }
    for (const { element, produces, consumes } of steps) {
      for (const { label, link, ports, planned } of [
        ...produces.map((use) => ({ ...use, link: element })),
        ...consumes,
      ]) {
        const old = produced.get(label) ?? { label, planned };
        for (const port of ports.length > 0 ? ports : ['']) this.#oldLabels.set(keyOf(link, port, old.planned), old);
        this.#labels = Math.max(this.#labels, Number(label.replace(/\D/g, '')) + 1);
      }
    }
  }

  step(name: string, element: string): string {
    const isTaken = (id: string): boolean => this.#steps.has(id) || (this.#oldElements.get(id) ?? element) !== element;
    let id = name;
    for (let suffix = 2; isTaken(id); suffix++) id = `${name}~${suffix}`;
    this.#steps.add(id);
    return id;
  }

  /** The label of the link's stretch that has this tag on this port, with the tags it allowed if it is an old one. */
  label(link: string, port: string | undefined, tag: number): { label: string; allowed?: string } {
    const old = this.#oldLabels.size > 0 && this.#oldLabels.get(keyOf(link, port ?? '', tag));
    // A rerouted link may have two new stretches that both overlap one old one.
    if (!old || this.#reusedLabels.has(old.label)) return { label: `tag${this.#labels++}` };
    this.#reusedLabels.add(old.label);
    return old;
  }
}

export function nodeName({ id, group }: PlacedNode): string {
  return group ? localName(group) + id.slice(group.length) : localName(id);
}

const keyOf = (link: string, port: string, tag: number | undefined): string => `${link} ${port} ${tag}`;
