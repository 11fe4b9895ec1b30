import { readBoolean } from '../../model/scalars.ts';
import { countTags, rangesOf, type TagSet, tagsOfRanges } from '../../model/tags.ts';
import type { Graph } from '../../ontology/description.ts';
import type { Statements } from '../../ontology/graph-builder.ts';
import { iri, PREFIXES, type TermName } from '../../ontology/terms.ts';
import { readTags } from '../sparql/literals.ts';
import { nameAdvertisedBlanks } from './blank-names.ts';
import { expandBandwidths, expandComponentCounts } from './quantities.ts';
import { partOf, Rewrite } from './rewrite.ts';
import { expandSizes, SIZE_UNITS } from './sizes.ts';

const ETHERNET = iri('ethernet:EthernetNetworkElement');
const QUANTITIES = new Set([iri('layer:bandwidth'), ...[...SIZE_UNITS.keys()].map(iri)]);
const ALREADY_LONG = new Set(
  (['acceptsLabels', 'bindsWire', 'untagged', 'metric', 'latency', 'risk'] as const).map((name) => iri(`sv:${name}`)),
);

export function expandAdvertisement(graph: Graph): Graph {
  const isShort = graph.some(
    ({ predicate: { id }, object }) =>
      (id.startsWith(PREFIXES.sv) && !ALREADY_LONG.has(id)) ||
      object.id === iri('sv:Domain') ||
      (QUANTITIES.has(id) && Number.isNaN(Number(object.value))),
  );
  if (!isShort) return graph;
  const edit = new Rewrite(nameAdvertisedBlanks(graph));
  expandBandwidths(edit);
  expandComponentCounts(edit);
  expandSizes(edit);
  const domains = new Set(edit.instancesOf('topology:NetworkDomain'));
  const services = new Map([...domains].map((domain) => [domain, expandDomain(edit, domain)]));
  const domainOfSwitch = new Map(edit.uses('sv:switch').map(({ subject, object }) => [object.id, subject.id]));
  const holderOf = (id: string): string => services.get(id) ?? id;

  edit.replace('sv:pool', (holder, pool) => {
    if (pool.termType === 'Literal') return undefined;
    edit.add(pool.id, { 'rdf:type': iri('layer:LabelSet') });
    // A switch's pool is also one that its domain offers.
    for (const each of new Set([holder, domainOfSwitch.get(holder) ?? holder]))
      edit.add(holderOf(each), { 'layer:availableLabelSet': pool });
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
  const isShort = edit.is(domain, 'sv:Domain');
  const offers = (['sv:pool', 'sv:tags', 'sv:sharedTags', 'sv:translates', 'sv:multipoint', 'sv:switch'] as const).some(
    (property) => edit.objects(domain, property).length > 0,
  );
  let service = edit.resource(domain, 'domain:hasService');
  if (!service && !isShort && !offers) return undefined;
  if (!service) {
    service = edit.add(edit.fresh(partOf(domain, 'service')), { 'rdf:type': iri('domain:NetworkService') });
    edit.add(domain, { 'domain:hasService': service });
  }
  if (takeFlag(edit, domain, 'sv:multipoint')) edit.add(service, { 'layer:hasCastType': iri('layer:Multicast') });
  const translates = takeFlag(edit, domain, 'sv:translates') ?? false;
  if (isShort) {
    for (const quad of edit.about(domain)) if (quad.object.id === iri('sv:Domain')) edit.drop(quad);
    edit.add(domain, { 'rdf:type': iri('topology:NetworkDomain') });
  }
  if (isShort || translates || edit.resource(domain, 'sv:switch'))
    edit.add(domain, { 'collections:element': pointOfPresence(edit, domain, translates) });
  return service;
}

/** A flag that cannot be read, or that has both values, stays for a rule to report. */
function takeFlag(edit: Rewrite, id: string, property: TermName): boolean | undefined {
  const [value, ...others] = new Set(edit.objects(id, property).map((object) => readBoolean(object.value)));
  if (value === undefined || others.length > 0) return undefined;
  edit.dropAll(id, property);
  return value;
}

/** The switches that the domain lists, and one more for any interfaces that it lists as its own. */
function pointOfPresence(edit: Rewrite, domain: string, translates: boolean): string {
  const take = (property: TermName): Statements => {
    edit.dropAll(domain, property);
    return { [property]: edit.objects(domain, property) };
  };
  const part = (name: string, statements: Statements): string => edit.add(edit.fresh(partOf(domain, name)), statements);
  const switches = edit.resources(domain, 'sv:switch').map((id) =>
    edit.add(id, {
      'rdf:type': [iri('topology:Device'), iri('sv:Switch')],
      ...equip(edit, id, takeFlag(edit, id, 'sv:translates') ?? translates),
    }),
  );
  if (switches.length > 0) edit.dropAll(domain, 'sv:switch');
  if (switches.length === 0 || edit.resource(domain, 'topology:hasInterface')) {
    const own = { ...equip(edit, domain, translates), ...take('topology:hasInterface') };
    switches.push(part('switch', { 'rdf:type': iri('topology:Device'), ...own }));
  }
  return part('pop', {
    'rdf:type': iri('collections:Set'),
    'collections:element': switches,
    'location:locatedAt':
      edit.text(domain, 'geo:lat') &&
      part('location', { 'rdf:type': iri('location:Location'), ...take('geo:lat'), ...take('geo:long') }),
  });
}

/** Makes Ethernet ports of the interfaces that `owner` lists, and returns what their switch should state. */
function equip(edit: Rewrite, owner: string, translates: boolean): Statements {
  for (const port of edit.resources(owner, 'topology:hasInterface')) {
    edit.add(port, { 'rdf:type': [iri('topology:Interface'), ETHERNET] });
  }
  return {
    'topology:hasSwitchMatrix': edit.add(edit.fresh(partOf(owner, 'matrix')), {
      'rdf:type': iri('ethernet:EthernetSwitchingMatrix'),
      'layer:switchingCapability': ETHERNET,
      'layer:swappingCapability': translates ? ETHERNET : undefined,
    }),
  };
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
