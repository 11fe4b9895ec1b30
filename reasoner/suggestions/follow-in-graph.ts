import { DataFactory } from 'n3';
import type { Suggestion } from '../../model/reason.ts';
import type { Graph } from '../../ontology/description.ts';
import { literal, type Stated } from '../../ontology/graph-builder.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { resizeGroup } from '../modify/groups.ts';
import type { ValidRequest } from '../read-request.ts';
import { asResource } from '../short-forms/quantities.ts';
import { partOf, Rewrite } from '../short-forms/rewrite.ts';

/** The values that a suggestion sets. A term that states its `end` needs a new one with a new `start`. */
export type Advice = Omit<Suggestion, 'message'> & { readonly end?: string };

/** The request's graph as it would be if its author took the advice. Undefined if the advice changes nothing in it. */
export function followInGraph({ graph, request }: ValidRequest, advice: Advice): Graph | undefined {
  const { element, bandwidth, tags, domain, count, splittable, maxHops, maxLatency } = advice;
  const edit = new Rewrite(graph);
  const isElement = ({ id }: { id: string }): boolean => id === element;

  if (request.links.some(isElement)) {
    set(edit, element, 'layer:bandwidth', bandwidth);
    set(edit, element, 'sv:tags', literal(tags));
    set(edit, element, 'sv:maxHops', maxHops);
    set(edit, element, 'sv:maxLatency', maxLatency);
  }
  if (request.links.some(({ ends }) => ends.some((end) => end.interface === element)))
    set(edit, element, 'sv:sends', advice.sends);
  const node = request.nodes.find(isElement);
  if (node) {
    const { host, cores, memory, disk } = advice;
    set(edit, element, 'request:inDomain', domain && asResource(DataFactory.literal(domain)));
    if (host !== undefined) edit.set(element, { 'sv:host': host, 'sv:component': undefined });
    set(edit, element, 'compute:numCPUCores', cores);
    set(edit, element, 'compute:memoryCapacity', memory);
    set(edit, element, 'storage:storageCapacity', disk);
  }
  if (node?.group) {
    set(edit, element, 'topology:splittable', splittable);
    if (count !== undefined) resizeGroup(edit, element, [], count - node.group.members.length);
  }
  if (request.stitchPorts.some(isElement)) restitch(edit, advice);
  if (isElement(request)) moveTerm(edit, advice);
  return edit.isEmpty ? undefined : edit.graph;
}

function set(edit: Rewrite, id: string, property: TermName, value: Stated): void {
  if (value !== undefined) edit.set(id, { [property]: value });
}

/** Drops what a property leads to as well, unless something else leads to it too. */
function dropPart(edit: Rewrite, id: string, property: TermName): void {
  edit.dropAll(id, property);
  for (const part of edit.resources(id, property)) {
    const isShared = edit.uses(property).some(({ subject, object }) => object.id === part && subject.id !== id);
    if (!isShared) for (const quad of edit.about(part)) edit.drop(quad);
  }
}

function restitch(edit: Rewrite, { element, port, tags }: Advice): void {
  const end = edit.resource(element, 'topology:hasInterface') as string;
  if (port !== undefined) {
    for (const quad of edit.uses('ethernet:Tagged-Ethernet')) if (quad.object.id === end) edit.drop(quad);
    edit.dropAll(element, 'sv:port');
    set(edit, end, 'sv:port', asResource(DataFactory.literal(port)));
  }
  if (tags !== undefined) {
    dropPart(edit, end, 'layer:label');
    edit.dropAll(element, 'sv:tags');
    set(edit, end, 'sv:tags', literal(tags));
  }
}

function moveTerm(edit: Rewrite, { element, start, end }: Advice): void {
  if (start === undefined) return;
  let term = edit.resource(element, 'request:hasTerm');
  if (term === undefined) {
    term = edit.add(edit.fresh(partOf(element, 'term')), { 'rdf:type': iri('time:Interval') });
    edit.add(element, { 'request:hasTerm': term });
  }
  const instants = [
    ['time:hasBeginning', 'start', start],
    ['time:hasEnd', 'end', end],
  ] as const;
  for (const [property, name, time] of instants) {
    if (time === undefined) continue;
    let instant = edit.resource(term, property);
    if (instant === undefined) {
      instant = edit.add(edit.fresh(partOf(term, name)), { 'rdf:type': iri('time:Instant') });
      edit.add(term, { [property]: instant });
    }
    set(edit, instant, 'time:inXSDDateTime', literal(time, 'xsd:dateTime'));
  }
  if (end !== undefined) dropPart(edit, term, 'time:hasDurationDescription');
}
