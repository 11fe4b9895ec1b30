import { localName } from '../../model/names.ts';
import type { PlacedNode, Plan, TaggedPort } from '../../model/plan.ts';

/** An old label also has the tags that it allowed, and the domain that produced it. */
export interface KnownLabel {
  readonly label: string;
  readonly allowed?: string;
  readonly producer?: string;
}

/** Names steps and labels. What a modify keeps has its old name again, and no new thing takes an old name. */
export class Names {
  readonly #steps = new Set<string>();
  readonly #oldElements = new Map<string, string>();
  readonly #oldLabels = new Map<string, KnownLabel>();
  /** By link, port and tag: the circuit step that had it. */
  readonly #oldCircuits = new Map<string, string>();
  readonly #reusedLabels = new Set<string>();
  #labels = 0;

  constructor(previous: Plan | undefined) {
    const steps = previous?.workflow.steps ?? [];
    const produced = new Map<string, KnownLabel & { planned: number }>();
    for (const { id, element, domain, produces } of steps) {
      this.#oldElements.set(id, element);
      for (const label of produces) produced.set(label.label, { ...label, producer: domain });
    }
    for (const { id, kind, element, produces, consumes } of steps) {
      for (const { label, link, ports, planned } of [
        ...produces.map((use) => ({ ...use, link: element })),
        ...consumes,
      ]) {
        const old = produced.get(label) ?? { label, planned };
        for (const port of ports.length > 0 ? ports : ['']) this.#oldLabels.set(keyOf(link, port, old.planned), old);
        for (const port of kind === 'circuit' ? ports : []) this.#oldCircuits.set(keyOf(link, port, old.planned), id);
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

  /** Takes back the name of the link's step that had one of these ports with the same tag, if there was one. */
  oldCircuit(link: string, ends: readonly TaggedPort[]): string | undefined {
    if (this.#oldCircuits.size === 0) return undefined;
    const id = ends
      .map(({ port, tag }) => this.#oldCircuits.get(keyOf(link, port, tag)))
      .find((old) => old && !this.#steps.has(old));
    if (id) this.#steps.add(id);
    return id;
  }

  /** The label of the link's stretch that has this tag on one of these ports, with the tags it allowed if it is an old one. */
  label(link: string, ports: readonly string[], tag: number): KnownLabel {
    const old =
      this.#oldLabels.size > 0 &&
      (ports.length > 0 ? ports : ['']).map((port) => this.#oldLabels.get(keyOf(link, port, tag))).find(Boolean);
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
