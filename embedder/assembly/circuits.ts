import { actionsOf } from '../../model/layers.ts';
import { localName } from '../../model/names.ts';
import type { Hop, Path, RoutedLink } from '../../model/plan.ts';
import { formatTags } from '../../model/tags.ts';
import type { ConsumedLabel, ProducedLabel, Step } from '../../model/workflow.ts';
import { type Crossing, stretchesOf } from '../stretches.ts';
import type { Substrate } from '../substrate.ts';
import type { TagChoices } from './links.ts';
import type { Names } from './names.ts';

export interface DraftStep extends Step {
  readonly after: string[];
  readonly produces: ProducedLabel[];
  readonly consumes: ConsumedLabel[];
}

/** How the nodes in one site join a link. */
export interface Joint {
  readonly consumes: ConsumedLabel;
  readonly after: readonly string[];
}

/** Writes the steps of links: who produces each stretch's tag, and who waits for it. */
export class CircuitWriter {
  readonly steps: DraftStep[] = [];

  constructor(
    private readonly substrate: Substrate,
    private readonly names: Names,
    private readonly choices: TagChoices,
  ) {}

  /** Adds a link's steps, and says by domain how nodes join it. */
  add(link: RoutedLink): Map<string, Joint> {
    const joints = new Map<string, Joint>();
    if (link.prebuilt && link.tag !== undefined) {
      const { label } = this.names.label(link.id, undefined, link.tag);
      const consumes = { label, link: link.id, ports: [], planned: link.tag };
      for (const [hop] of link.paths) if (hop) joints.set(hop.domain, { consumes, after: [] });
      return joints;
    }
    const [first, second] = link.paths;
    const root = second && first?.[0] ? this.#newStep(link, first[0], '') : undefined;
    for (const path of link.paths) this.#addPath(link, path, root, joints);
    return joints;
  }

  #addPath(link: RoutedLink, path: Path, root: DraftStep | undefined, joints: Map<string, Joint>): void {
    const last = path.at(-1) as Hop;
    const branch = root ? `/${last.out ? `${this.#nameOf(last)}:${last.out.tag}` : this.#nameOf(last)}` : '';
    // Where a path ends at nodes, they take the tag themselves, so that site needs no step unless it has inner wires to cross.
    const steps = path.map((hop, position) => {
      if (root && position === 0) return root;
      return path.length === 1 || hop.inside || (hop.in && hop.out) ? this.#newStep(link, hop, branch) : undefined;
    });
    const stretches = stretchesOf(this.substrate, path);
    for (const stretch of stretches) {
      const [port] = stretch.flatMap(({ ports }) => ports);
      const planned = (port?.tag ?? link.tag) as number;
      const old = this.names.label(link.id, port?.port, planned);
      const { label } = old;
      const choices = this.choices.get(port ?? link);
      const producer = producerOf(stretch, (crossing) => steps[crossing.position] !== undefined, root !== undefined);
      if (producer) steps[producer.position] ??= this.#newStep(link, path[producer.position] as Hop, branch);
      const producing = producer && steps[producer.position];

      for (const crossing of stretch) {
        const { position } = crossing;
        const hop = path[position] as Hop;
        const step = steps[position];
        const ports = crossing.ports.map(({ port }) => port).sort();
        const consumes = producer ? { label, link: link.id, ports } : { label, link: link.id, ports, planned };
        if (crossing === producer) {
          step?.produces.push({
            label,
            ports,
            planned,
            allowed: choices ? formatTags(choices) : (old.allowed ?? `${planned}`),
          });
        } else {
          step?.consumes.push(consumes);
          if (producing) step?.after.push(producing.id);
        }
        const endsAtNodes = (!hop.in && stretch === stretches[0]) || (!hop.out && stretch === stretches.at(-1));
        if (!endsAtNodes || joints.has(hop.domain)) continue;
        const neighbour = steps[hop.in ? position - 1 : position + 1];
        const after = [producing, step, neighbour].flatMap((awaited) => awaited?.id ?? []);
        joints.set(hop.domain, { consumes, after });
      }
    }
  }

  #newStep(link: RoutedLink, hop: Hop, branch: string): DraftStep {
    const id = this.names.step(`${localName(link.id)}${branch}@${this.#nameOf(hop)}`, link.id);
    const domain = this.substrate.domainOf(hop.domain);
    const actions = domain && actionsOf(domain, [hop]);
    const step: DraftStep = {
      id,
      kind: 'circuit',
      element: link.id,
      domain: hop.domain,
      after: [],
      produces: [],
      consumes: [],
      ...(actions && { actions }),
    };
    this.steps.push(step);
    return step;
  }

  #nameOf({ domain }: Hop): string {
    return this.substrate.domains[this.substrate.domainIndexOf(domain) ?? -1]?.name ?? localName(domain);
  }
}

/** A domain that picks its own tag; else one that can produce, best if it does not translate and has a step anyway. */
function producerOf(
  stretch: readonly Crossing[],
  hasStep: (crossing: Crossing) => boolean,
  isStar: boolean,
): Crossing | undefined {
  let producer: Crossing | undefined;
  let best = Number.POSITIVE_INFINITY;
  for (const crossing of stretch) {
    const { domain, position } = crossing;
    if (domain && !domain.acceptsLabels) return crossing;
    if (!domain?.producesLabels) continue;
    const rank = (domain.translates ? 4 : 0) + (hasStep(crossing) ? 0 : 2) + (isStar && position === 0 ? 1 : 0);
    if (rank < best) [producer, best] = [crossing, rank];
  }
  return producer;
}
