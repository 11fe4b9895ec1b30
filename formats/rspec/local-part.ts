import type { Substrate } from '../../embedder/substrate.ts';
import { reachable } from '../../model/collections.ts';
import { readTime } from '../../model/scalars.ts';
import { aggregateOf, componentOfUrn } from '../../model/urn.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { GraphBuilder } from '../../ontology/graph-builder.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { iri, irisOf, type TermName } from '../../ontology/terms.ts';
import { readText } from '../../ontology/text.ts';
import { documentsIn, draftRspec } from './draft-rspec.ts';
import { all, type Draft } from './mapping/draft.ts';
import { keepRemainder } from './mapping/parts.ts';
import { setVlans } from './mapping/stitching.ts';
import { readRequestRspec, readRspec } from './read.ts';
import { isA } from './request/classes.ts';
import { isWildcard, pathsOf } from './request/paths.ts';
import { endAt, hopsOf, leadingFrom, withoutImpliedEnds } from './request/stitch-ends.ts';

/** What a node or link has to itself. */
const OWN_PARTS = [
  'topology:hasInterface',
  'ip4:localIPAddress',
  'domain:hasService',
  'layer:label',
  'sv:setting',
] as const;

/** What still places a carried element in its document. */
const PLACING = irisOf('sv:rspecPosition', 'sv:clientId', 'sv:rspecHop');

/**
 * The part of a request RSpec that lies in a federation, and the `expires` in which stitcher asks for an end. If `firm`
 * is given, only those aggregates' hops keep their suggested tags.
 */
export async function readLocalRspec(
  source: Source,
  substrate: Substrate,
  firm?: readonly string[],
): Promise<{ description: Description; expires?: number }> {
  const isLocal = (place: string): boolean => Boolean(substrate.findDomain(place) ?? substrate.findPort(place));
  const { description, rspec } = await readRequestRspec(source);
  if (firm) loosen(rspec, (hop) => isLocal(componentOfUrn(hop)) && !firm.includes(aggregateOf(hop)));
  const whole = firm ? await readRspec(rspec, readText(source)) : description;
  return { description: localPart(whole, isLocal), expires: readTime(rspec.attributes.expires ?? '')?.getTime() };
}

function loosen(rspec: Draft, isLoose: (hop: string) => boolean): void {
  const links = pathsOf(rspec).flatMap((path) => all(path, 'hop').flatMap((hop) => all(hop, 'link')));
  for (const link of links) if (isLoose(link.attributes.id ?? '')) setVlans(link, { suggestedVLANRange: 'any' });
}

/**
 * The part of a request that one aggregate reserves. Nodes bound elsewhere, and links that never come here, are carried
 * as XML that no rule looks into. A stitched link ends at the ports by which its path leaves. `isLocal` is asked about
 * domains and ports.
 */
export function localPart(description: Description, isLocal: (place: string) => boolean): Description {
  const part = new Part(description);
  const { stated } = part;
  const elements = stated.resources(part.reservation, 'collections:element');
  const sites = new Map<string, string>();
  const isNode = (id: string): boolean =>
    isA(id, 'compute:ComputeElement', stated) || isA(id, 'storage:NetworkStorage', stated);
  for (const node of elements.filter(isNode)) {
    const site = stated.text(node, 'request:inDomain');
    if (site === undefined) continue;
    for (const end of stated.resources(node, 'topology:hasInterface')) sites.set(end, site);
    if (!isLocal(site)) part.carry(node, 'sv:ForeignNode');
  }

  for (const id of elements) {
    if (isA(id, 'topology:Link', stated)) shorten(part, id, sites, isLocal);
    if (stated.is(id, 'sv:Together') || stated.is(id, 'sv:Apart')) part.narrow(id);
  }
  return part.result();
}

/** Leaves a link only what lies here. `sites` has the domain of each interface whose node is bound. */
function shorten(
  part: Part,
  link: string,
  sites: ReadonlyMap<string, string>,
  isLocal: (place: string) => boolean,
): void {
  const { stated } = part;
  const ends = stated.resources(link, 'topology:hasInterface');
  const isAway = (end: string): boolean => sites.has(end) && !isLocal(sites.get(end) ?? '');
  const [away, kept] = [ends.filter(isAway), ends.filter((end) => !isAway(end))];
  const hops = leadingFrom(sites.get(kept[0] ?? ''), hopsOf(stated, link));
  const here = hops.filter(({ port }) => !isWildcard(port) && isLocal(port));
  // With no end here, a link concerns this aggregate only if it comes in by one port and leaves by another.
  if (away.length > 0 && kept.length === 0 && here.length < 2) {
    part.carry(link, 'sv:ForeignLink');
    return;
  }
  if (hops.length > 0) {
    const isElsewhere = (place: string): boolean => !isLocal(stated.text(place, 'sv:port') ?? place);
    for (const limit of ['sv:via', 'sv:portTags'] as const)
      part.drop(link, limit, stated.resources(link, limit).filter(isElsewhere));
  }
  part.drop(link, 'topology:hasInterface', away);
  part.added.describe(link, { 'sv:foreignEnd': away });
  // Only a link with both of its ends here has two directions to tell apart.
  for (const end of away.length > 0 ? kept : []) part.drop(end, 'sv:sends');

  const exits = [here.at(-1), here[0]].slice(0, Math.max(0, 2 - kept.length)).filter((hop) => hop !== undefined);
  for (const hop of exits) endAt(part.added, part.reservation, link, hop);
  if (away.length > 0 && kept.length + exits.length !== 2) {
    part.drop(link, 'rdf:type', [iri('topology:NetworkConnection')]);
    part.added.describe(link, { 'rdf:type': iri('topology:BroadcastConnection') });
  }
}

/** A request, and the changes that are being made to it. */
class Part {
  readonly stated: GraphIndex;
  readonly reservation: string;
  readonly added = new GraphBuilder();
  readonly #whole: Description;
  readonly #dropped = new Set<string>();
  readonly #carried = new Set<string>();
  #elements: ReadonlyMap<string, Draft> | undefined;

  constructor(description: Description) {
    this.#whole = { ...description, graph: withoutImpliedEnds(description.graph) };
    this.stated = new GraphIndex(this.#whole.graph);
    this.reservation = documentsIn(this.#whole.graph, 'request')[0] ?? '';
  }

  /** Drops these values of a property, or else all of them. */
  drop(id: string, property: TermName, values = this.stated.objects(id, property).map((value) => value.id)): void {
    for (const value of values) this.#dropped.add(`${id} ${iri(property)} ${value}`);
  }

  carry(id: string, type: TermName): void {
    this.#elements ??= draftRspec(this.#whole, 'request').writing.elements;
    keepRemainder(this.#elements.get(id) as Draft, id, this.added);
    this.drop(this.reservation, 'collections:element', [id]);
    this.added.describe(this.reservation, { 'sv:carries': this.added.describe(id, { 'rdf:type': iri(type) }) });
    const partsOf = (whole: string): string[] => [
      ...OWN_PARTS.flatMap((property) => this.stated.resources(whole, property)),
      ...this.stated.resources(whole, 'compute:diskImage').filter((image) => image.startsWith(`${whole}/`)),
    ];
    for (const own of reachable([id], partsOf)) this.#carried.add(own);
  }

  /** Leaves a set only its nodes that are planned here, and drops it if there are none. */
  narrow(set: string): void {
    const members = this.stated.resources(set, 'collections:element');
    const carried = members.filter((id) => this.#carried.has(id));
    this.drop(set, 'collections:element', carried);
    if (carried.length === 0 || carried.length < members.length) return;
    this.drop(this.reservation, 'collections:element', [set]);
    this.#carried.add(set);
  }

  result(): Description {
    const kept = this.#whole.graph.filter(({ subject, predicate, object }) =>
      this.#carried.has(subject.id)
        ? PLACING.has(predicate.id)
        : !this.#dropped.has(`${subject.id} ${predicate.id} ${object.id}`),
    );
    return { ...this.#whole, graph: kept.concat(this.added.quads) };
  }
}
