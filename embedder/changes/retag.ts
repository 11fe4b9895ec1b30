import { mapPorts } from '../../model/paths.ts';
import type { Path, Plan, RoutedLink, TaggedPort } from '../../model/plan.ts';
import { hasTag, NO_TAGS, parseTags } from '../../model/tags.ts';

/** The plan with the tag that a label's producer really returned; undefined if that tag is not allowed. */
export function retag(plan: Plan, label: string, tag: number): Plan | undefined {
  const { steps } = plan.workflow;
  const producer = steps.find(({ produces }) => produces.some((produced) => produced.label === label));
  const produced = producer?.produces.find((candidate) => candidate.label === label);
  if (!producer || !produced || !Number.isInteger(tag)) return undefined;
  if (!hasTag(parseTags(produced.allowed) ?? NO_TAGS, tag)) return undefined;

  const uses = steps.flatMap(({ produces, consumes }) => [...produces, ...consumes]);
  const ports = new Set(uses.filter((use) => use.label === label).flatMap((use) => use.ports));
  const change = (end: TaggedPort): TaggedPort =>
    end.tag === produced.planned && ports.has(end.port) ? { ...end, tag } : end;
  const changePath = (path: Path): Path => path.map((hop) => mapPorts(hop, change));
  // A backup shares its stitch ports with the path, and must have the same tags there when it takes over.
  const changeLink = (link: RoutedLink): RoutedLink =>
    link.tag === undefined
      ? { ...link, paths: link.paths.map(changePath), ...(link.backup && { backup: changePath(link.backup) }) }
      : { ...link, tag };
  const produces = producer.produces.map((other) => (other === produced ? { ...produced, planned: tag } : other));
  return {
    ...plan,
    links: plan.links.map((link) => (link.id === producer.element ? changeLink(link) : link)),
    workflow: { ...plan.workflow, steps: steps.map((step) => (step === producer ? { ...step, produces } : step)) },
  };
}
