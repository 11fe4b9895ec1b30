import type { Application, FacetInstance, FacetPort } from '../../model/application.ts';
import { compact, sortedSet } from '../../model/collections.ts';
import type { Request, RequestNode } from '../../model/request.ts';
import { eachTag, intersectTags, parseTags, tagsOfRanges } from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { numberIn } from '../sparql/fields.ts';
import type { Finding } from '../validation/findings.ts';
import { checkApplication } from './check-application.ts';
import { extractChannels } from './extract-channels.ts';
import { extractExperiment } from './extract-experiment.ts';
import { hostGroup } from './hosts.ts';
import { type ApplicationParts, partsOfClass } from './parts.ts';

/** The request with what runs on it. One that says nothing of that is given back as it is, at no cost. */
export function withApplication(request: Request, store: FactStore, findings: Finding[]): Request {
  if (!store.terms.has(iri('sv:ApplicationPart')) && !store.terms.has(iri('sv:drawnFrom'))) return request;
  const parts: ApplicationParts = store.records('application/parts');
  const facets = partsOfClass(parts, 'sv:Facet');
  const application: Application = {
    channels: extractChannels(parts, request, findings),
    facetPorts: sortedSet(facets.flatMap(([, { binds = [] }]) => binds)).map((id) =>
      compact<FacetPort>({ id, node: parts.get(id)?.owner?.[0] ?? '', capacity: numberIn(parts.get(id)?.capacity) }),
    ),
    instances: extractInstances(parts, request),
    ...extractExperiment(store, parts, findings),
  };
  const vacant = new Set(facets.flatMap(([, { brings = [] }]) => brings));
  for (const { members } of application.instances) for (const group in members) vacant.delete(group);
  const nodes = request.nodes.map((node) => drawn(node, parts.get(node.id)?.drawnFrom));
  const filled = without({ ...request, nodes }, vacant);
  for (const finding of checkApplication(application, filled.nodes)) findings.push(finding);
  return { ...filled, application };
}

function extractInstances(parts: ApplicationParts, { nodes }: Request): FacetInstance[] {
  const groups = new Map(nodes.map(({ id, group }) => [id, tagsOfRanges(group?.members.map((n) => [n, n]) ?? [])]));
  return partsOfClass(parts, 'sv:FacetInstance').map(([id, { facet, share = [] }]) => {
    const { binds = [], brings = [] } = parts.get(facet?.[0] ?? '') ?? {};
    const members = brings.map((group) => {
      const holds = share.map((own) => parts.get(own)).find((own) => own?.placeholder?.[0] === group)?.holds;
      return [group, [...eachTag(intersectTags(parseTags(holds?.[0] ?? '') ?? [], groups.get(group) ?? []))]];
    });
    return { id, ports: binds, members: Object.fromEntries(members) };
  });
}

/** Each pooled host is a site of its own, so a group of them always spans sites. */
function drawn(node: RequestNode, groups: readonly string[] | undefined): RequestNode {
  if (!groups) return node;
  return compact({
    ...node,
    drawnFrom: groups.map(hostGroup),
    group: node.group && { ...node.group, splittable: true },
  });
}

/** A placeholder to which nobody brings a member takes no part in the plan. */
function without(request: Request, vacant: ReadonlySet<string>): Request {
  if (vacant.size === 0) return request;
  const isThere = (id: string): boolean => !vacant.has(id);
  const nodes = request.nodes
    .filter(({ id }) => isThere(id))
    .map((node) => ({ ...node, dependsOn: node.dependsOn.filter(isThere) }));
  const machines = new Set(nodes.flatMap(({ id, kind }) => (kind === 'volume' ? [] : id)));
  const links = request.links
    .map((link) => ({ ...link, ends: link.ends.filter(({ element }) => isThere(element)) }))
    .filter(({ ends }) => ends.length > 1 || machines.has(ends[0]?.element ?? ''));
  const joined = new Set(links.flatMap(({ ends }) => ends.map(({ element }) => element)));
  return {
    ...request,
    nodes,
    links,
    stitchPorts: request.stitchPorts.filter(({ id }) => joined.has(id)),
    affinities: request.affinities.map((set) => ({ ...set, nodes: set.nodes.filter(isThere) })),
  };
}
