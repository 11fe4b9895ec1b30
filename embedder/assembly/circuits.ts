import { actionsOf } from '../../model/layers.ts';
import { localName } from '../../model/names.ts';
import { portsOfHop } from '../../model/paths.ts';
import type { RoutedLink } from '../../model/plan.ts';
import { formatTags, intersectTags } from '../../model/tags.ts';
import type { ConsumedLabel, ProducedLabel, Step } from '../../model/workflow.ts';
import { type Share, type Visit, visitsOf } from '../paths/visits.ts';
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

  /** Adds a link's steps, and says by switch how nodes join it. */
  add(link: RoutedLink): Map<string, Joint> {
    const joints = new Map<string, Joint>();
    if (link.prebuilt && link.tag !== undefined) {
      for (const { domain } of link.paths.flat()) {
        const planned = link.siteTags?.[domain] ?? link.tag;
        const { label } = this.names.label(link.id, [], planned);
        joints.set(domain, { consumes: { label, link: link.id, ports: [], planned }, after: [] });
      }
      return joints;
    }
    const { visits, stretches } = visitsOf(this.substrate, link.paths);
    const oldIds = new Map(
      visits.map((visit) => [visit, this.names.oldCircuit(link.id, visit.hops.flatMap(portsOfHop))]),
    );
    const steps = new Map<Visit, DraftStep>();
    const stepAt = (visit: Visit): DraftStep => {
      if (!steps.has(visit)) steps.set(visit, this.#newStep(link, visit, oldIds.get(visit)));
      return steps.get(visit) as DraftStep;
    };
    for (const visit of visits) if (visit.needsStep) stepAt(visit);

    for (const stretch of stretches) {
      const [port] = stretch.flatMap(({ ports }) => ports);
      const planned = (port?.tag ?? link.tag) as number;
      const old = this.names.label(
        link.id,
        stretch.flatMap(({ ports }) => ports.map((end) => end.port)),
        planned,
      );
      const { label } = old;
      const producer = producerOf(stretch, old.producer, (visit) => steps.has(visit));
      const producing = producer && stepAt(producer.visit);
      for (const share of stretch) {
        const step = steps.get(share.visit);
        const ports = share.ports.map(({ port }) => port).sort();
        const consumes = producer ? { label, link: link.id, ports } : { label, link: link.id, ports, planned };
        if (share === producer)
          step?.produces.push({
            label,
            ports,
            planned,
            allowed: this.#allowed(link, stretch) ?? old.allowed ?? `${planned}`,
          });
        else {
          step?.consumes.push(consumes);
          if (producing) step?.after.push(producing.id);
        }
        for (const { device, neighbour } of share.ends) {
          const after = [producing, step, neighbour && steps.get(neighbour)].flatMap((awaited) => awaited?.id ?? []);
          if (!joints.has(device)) joints.set(device, { consumes, after });
        }
      }
    }
    return joints;
  }

  /** Undefined for a stretch that is kept as it was. */
  #allowed(link: RoutedLink, stretch: readonly Share[]): string | undefined {
    const ends = stretch.flatMap(({ ports }) => ports);
    const choices = (ends.length > 0 ? ends : [link])
      .flatMap((end) => [this.choices.get(end)])
      .filter((tags) => tags !== undefined);
    return choices.length > 0 ? formatTags(choices.reduce(intersectTags)) : undefined;
  }

  #newStep(link: RoutedLink, { domain: domainId, hops }: Visit, oldId: string | undefined): DraftStep {
    const domain = this.substrate.domainOf(domainId);
    const id = oldId ?? this.names.step(`${localName(link.id)}@${domain?.name ?? localName(domainId)}`, link.id);
    const actions = domain && actionsOf(domain, hops);
    const step: DraftStep = {
      id,
      kind: 'circuit',
      element: link.id,
      domain: domainId,
      after: [],
      produces: [],
      consumes: [],
      ...(actions && { actions }),
    };
    this.steps.push(step);
    return step;
  }
}

/**
 * A domain that picks its own tag; else the one that produced it before; else one that can produce, best if it does not
 * translate, has a step anyway, and is not where paths meet.
 */
function producerOf(
  stretch: readonly Share[],
  before: string | undefined,
  hasStep: (visit: Visit) => boolean,
): Share | undefined {
  let producer: Share | undefined;
  let best = Number.POSITIVE_INFINITY;
  for (const share of stretch) {
    const { domain, visit } = share;
    if (domain && !domain.acceptsLabels) return share;
    if (!domain?.producesLabels) continue;
    const rank =
      (domain.id === before ? 0 : 8) +
      (domain.translates ? 4 : 0) +
      (hasStep(visit) ? 0 : 2) +
      (visit.hops.length > 1 ? 1 : 0);
    if (rank < best) [producer, best] = [share, rank];
  }
  return producer;
}
