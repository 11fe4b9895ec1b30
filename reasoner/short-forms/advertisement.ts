import { readBoolean } from '../../model/scalars.ts';
import { countTags, rangesOf, type TagSet, tagsOfRanges } from '../../model/tags.ts';
import type { Graph } from '../../ontology/description.ts';
import type { Statements } from '../../ontology/graph-builder.ts';
import { iri, PREFIXES, type TermName } from '../../ontology/terms.ts';
import { readTags } from '../sparql/literals.ts';
import { nameAdvertisedBlanks } from './blank-names.ts';
import { expandBandwidths } from './quantities.ts';
import { partOf, Rewrite } from './rewrite.ts';

const ETHERNET = iri('ethernet:EthernetNetworkElement');
const BANDWIDTH = iri('layer:bandwidth');
const ALREADY_LONG = new Set([iri('sv:acceptsLabels'), iri('sv:bindsWire')]);

export function expandAdvertisement(graph: Graph): Graph {
  const isShort = graph.some(
    ({ predicate: { id }, object }) =>
      (id.startsWith(PREFIXES.sv) && !ALREADY_LONG.has(id)) ||
      object.id === iri('sv:Domain') ||
      (id === BANDWIDTH && Number.isNaN(Number(object.value))),
  );
  if (!isShort) return graph;
  const edit = new Rewrite(nameAdvertisedBlanks(graph));
  expandBandwidths(edit);
  const domains = new Set(edit.instancesOf('topology:NetworkDomain'));
  const services = new Map([...domains].map((domain) => [domain, expandDomain(edit, domain)]));
  const holderOf = (id: string): string => services.get(id) ?? id;

  edit.replace('sv:pool', (holder, pool) => {
    if (pool.termType === 'Literal') return undefined;
    edit.add(pool.id, { 'rdf:type': iri('layer:LabelSet') });
    edit.add(holderOf(holder), { 'layer:availableLabelSet': pool });
    return {};
  });
  for (const [holder, tags] of takeTags(edit, 'sv:tags')) {
    const isPool = edit.isA(holder, 'layer:LabelSet') || edit.objects(holder, 'domain:hasResourceType').length > 0;
    if (isPool) edit.add(holder, { 'collections:element': labelsOf(edit, holder, tags) });
    else edit.add(holderOf(holder), { 'ethernet:availableVLANSet': tagPool(edit, partOf(holder, 'tags'), tags) });
  }
  for (const [holder, tags] of takeTags(edit, 'sv:sharedTags')) {
    const pool = tagPool(edit, partOf(holder, 'shared-tags'), tags, { 'domain:isAllocatable': false });
    edit.add(holderOf(holder), { 'ethernet:availableVLANSet': pool });
  }
  edit.replace('sv:fixedTag', (port, tag) => ({
    'ethernet:vlan': edit.add(edit.fresh(partOf(port, 'tag')), {
      'rdf:type': iri('ethernet:VLAN'),
      'layer:label_ID': tag,
    }),
  }));
  return edit.graph;
}

/** Gives the domain what its short forms imply, and returns its service if it has or needs one. */
function expandDomain(edit: Rewrite, domain: string): string | undefined {
  const flag = (property: TermName): boolean => {
    const values = new Set(edit.objects(domain, property).map(({ value }) => readBoolean(value)));
    if (values.size !== 1 || values.has(undefined)) return false;
    edit.dropAll(domain, property);
    return values.has(true);
  };
  const isShort = edit.is(domain, 'sv:Domain');
  const offers = (['sv:pool', 'sv:tags', 'sv:sharedTags', 'sv:translates', 'sv:multipoint'] as const).some(
    (property) => edit.objects(domain, property).length > 0,
  );
  let service = edit.resource(domain, 'domain:hasService');
  if (!service && !isShort && !offers) return undefined;
  if (!service) {
    service = edit.add(edit.fresh(partOf(domain, 'service')), { 'rdf:type': iri('domain:NetworkService') });
    edit.add(domain, { 'domain:hasService': service });
  }
  if (flag('sv:multipoint')) edit.add(service, { 'layer:hasCastType': iri('layer:Multicast') });
  const translates = flag('sv:translates');
  if (isShort) {
    for (const quad of edit.about(domain)) if (quad.object.id === iri('sv:Domain')) edit.drop(quad);
    edit.add(domain, { 'rdf:type': iri('topology:NetworkDomain') });
  }
  if (isShort || translates) edit.add(domain, { 'collections:element': pointOfPresence(edit, domain, translates) });
  return service;
}

/** One switch that has the interfaces which the domain lists as its own. */
function pointOfPresence(edit: Rewrite, domain: string, translates: boolean): string {
  const take = (property: TermName): Statements => {
    edit.dropAll(domain, property);
    return { [property]: edit.objects(domain, property) };
  };
  for (const port of edit.resources(domain, 'topology:hasInterface')) {
    edit.add(port, { 'rdf:type': [iri('topology:Interface'), ETHERNET] });
  }
  const part = (name: string, statements: Statements): string => edit.add(edit.fresh(partOf(domain, name)), statements);
  const matrix = part('matrix', {
    'rdf:type': iri('ethernet:EthernetSwitchingMatrix'),
    'layer:switchingCapability': ETHERNET,
    'layer:swappingCapability': translates ? ETHERNET : undefined,
  });
  return part('pop', {
    'rdf:type': iri('collections:Set'),
    'collections:element': part('switch', {
      'rdf:type': iri('topology:Device'),
      'topology:hasSwitchMatrix': matrix,
      ...take('topology:hasInterface'),
    }),
    'location:locatedAt':
      edit.text(domain, 'geo:lat') &&
      part('location', { 'rdf:type': iri('location:Location'), ...take('geo:lat'), ...take('geo:long') }),
  });
}

/** The tags that each subject states by the property. A list that cannot be read stays, for a rule to report. */
function takeTags(edit: Rewrite, property: TermName): Map<string, TagSet> {
  const stated = new Map<string, TagSet>();
  edit.replace(property, (holder, { value }) => {
    const tags = readTags(value);
    if (tags) stated.set(holder, tagsOfRanges(rangesOf(tags).concat(rangesOf(stated.get(holder) ?? []))));
    return tags && {};
  });
  return stated;
}

function tagPool(edit: Rewrite, wanted: string, tags: TagSet, more: Statements = {}): string {
  const id = edit.fresh(wanted);
  return edit.add(id, {
    'rdf:type': iri('layer:LabelSet'),
    'domain:hasResourceType': iri('domain:VLAN'),
    'collections:size': countTags(tags),
    'collections:element': labelsOf(edit, id, tags),
    ...more,
  });
}

function labelsOf(edit: Rewrite, pool: string, tags: TagSet): string[] {
  const label = (tag: number): string =>
    edit.add(partOf(pool, tag), { 'rdf:type': iri('ethernet:VLAN'), 'layer:label_ID': tag });
  return rangesOf(tags).map(([low, high]) =>
    low === high
      ? label(low)
      : edit.add(partOf(pool, `${low}-${high}`), {
          'rdf:type': iri('layer:LabelRange'),
          'layer:lowerBound': label(low),
          'layer:upperBound': label(high),
        }),
  );
}
