import { readDuration } from '../../model/units.ts';
import type { Graph } from '../../ontology/description.ts';
import { literal } from '../../ontology/graph-builder.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { APPLICATION_LISTS, expandComponents } from '../applications/short-forms.ts';
import { isIpv6, withNetmask } from '../requests/ip.ts';
import { nameRequestBlanks } from './blank-names.ts';
import { expandEnds } from './link-ends.ts';
import { asResource, expandBandwidths, expandComponentCounts } from './quantities.ts';
import { partOf, Rewrite } from './rewrite.ts';
import { expandSizes } from './sizes.ts';
import { expandTaggedPorts } from './tagged-ports.ts';

const NODES = ['compute:ComputeElement', 'storage:NetworkStorage'] as const;

/** The long form of a request, or of a modify request to the slice `existing`. */
export function expandRequest(graph: Graph, existing?: Rewrite): Graph {
  const taken = (id: string): boolean => existing !== undefined && existing.about(id).length > 0;
  const named = nameRequestBlanks(graph, taken);
  const listed = pass(pass(new Rewrite(named), expandTaggedPorts), expandLists);
  const joined = pass(listed, (edit) => {
    const isNode = (id: string): boolean => edit.isA(id, ...NODES) || existing?.isA(id, ...NODES) === true;
    expandEnds(edit, isNode, taken, edit.instancesOf('request:Reservation', 'modify:ModifyReservation')[0]);
  });
  return pass(joined, expandValues).graph;
}

function pass(edit: Rewrite, expand: (edit: Rewrite) => void): Rewrite {
  expand(edit);
  return edit.isEmpty ? edit : new Rewrite(edit.graph);
}

/** The list that an element is in gives it its class. */
function expandLists(edit: Rewrite): void {
  edit.replace('topology:interfaceOf', (end, holder) => {
    if (holder.termType === 'Literal') return undefined;
    edit.add(holder.id, { 'topology:hasInterface': end });
    return { 'rdf:type': iri('topology:Interface') };
  });
  const reservations = new Set<string>();
  const list = (property: TermName, general: TermName, classOf: (id: string) => TermName): void =>
    edit.replace(property, (reservation, element) => {
      if (element.termType === 'Literal') return undefined;
      reservations.add(reservation);
      if (!edit.isA(element.id, general)) edit.add(element.id, { 'rdf:type': iri(classOf(element.id)) });
      return { 'collections:element': element };
    });
  const count = (id: string, property: TermName): number => edit.objects(id, property).length;
  list('sv:node', 'compute:ComputeElement', (id) =>
    count(id, 'layer:numCE') > 0 ? 'compute:ServerCloud' : 'compute:ComputeElement',
  );
  list('sv:volume', 'storage:NetworkStorage', () => 'storage:ISCSI');
  list('sv:link', 'topology:Link', (id) =>
    count(id, 'sv:connects') + count(id, 'topology:hasInterface') === 2 && count(id, 'sv:sharedTag') === 0
      ? 'topology:NetworkConnection'
      : 'topology:BroadcastConnection',
  );
  for (const [, property, type] of APPLICATION_LISTS) list(property, type, () => type);
  expandComponents(edit);
  for (const id of reservations) {
    if (!edit.isA(id, 'request:Reservation', 'modify:ModifyReservation')) {
      edit.add(id, { 'rdf:type': iri('request:Reservation') });
    }
  }
  // Old requests give a plain node a member count.
  for (const { subject, object } of edit.uses('layer:numCE')) {
    const isPlain = edit.isA(subject.id, 'compute:ComputeElement') && !edit.isA(subject.id, 'compute:ServerCloud');
    if (isPlain && Number(object.value) !== 1) edit.add(subject.id, { 'rdf:type': iri('compute:ServerCloud') });
  }
}

function expandValues(edit: Rewrite): void {
  expandBandwidths(edit);
  expandComponentCounts(edit);
  expandBandwidths(edit, 'sv:sends');
  expandSizes(edit);
  expandTerm(edit);
  expandImages(edit);
  for (const property of ['request:inDomain', 'sv:host', 'sv:via', 'sv:avoid', 'sv:port'] as const) {
    edit.replace(property, (_, value) => (asResource(value) === value ? undefined : { [property]: asResource(value) }));
  }
  edit.replace('sv:sharedTag', (link, tag) => ({
    'layer:label': edit.add(edit.fresh(partOf(link, 'tag')), { 'rdf:type': iri('layer:Label'), 'layer:label_ID': tag }),
  }));
  edit.replace('sv:address', (end, { value }) => {
    const { address, netmask } = withNetmask(value);
    const isSecond = isIpv6(address) && edit.objects(end, 'sv:address').length > 1;
    return {
      'ip4:localIPAddress': edit.add(edit.fresh(partOf(end, isSecond ? 'ipv6' : 'address')), {
        'rdf:type': iri('ip4:IPAddress'),
        'layer:label_ID': literal(address),
        'ip4:netmask': literal(netmask),
      }),
    };
  });
  edit.replace('ip4:netmask', (end, mask) => {
    if (edit.objects(end, 'sv:address').length === 0) return undefined;
    edit.add(partOf(end, 'address'), { 'ip4:netmask': mask });
    return {};
  });
}

/** An image may be given by its URL alone. */
function expandImages(edit: Rewrite): void {
  const images = new Map<string, string>();
  edit.replace('compute:diskImage', (holder, image) => {
    const isUrl = /^(?!selvedge:)[a-z][a-z\d+.-]*:\/\/[^#]*$/i.test(image.value);
    if (!isUrl || edit.objects(image.id, 'topology:hasURL').length > 0) return undefined;
    let id = images.get(image.value);
    if (!id) {
      id = image.termType === 'Literal' ? edit.fresh(partOf(holder, 'image')) : image.id;
      images.set(image.value, id);
      edit.add(id, { 'rdf:type': iri('compute:DiskImage'), 'topology:hasURL': literal(image.value) });
    }
    return { 'compute:diskImage': id };
  });
}

function expandTerm(edit: Rewrite): void {
  const terms = new Map<string, string>();
  const termOf = (reservation: string): string => {
    let id = edit.resource(reservation, 'request:hasTerm') ?? terms.get(reservation);
    if (!id) {
      id = edit.add(edit.fresh(partOf(reservation, 'term')), { 'rdf:type': iri('time:Interval') });
      terms.set(reservation, id);
      edit.add(reservation, { 'request:hasTerm': id });
    }
    return id;
  };
  const onTerm = (reservation: string, property: TermName, name: string): string => {
    const id = edit.fresh(partOf(termOf(reservation), name));
    edit.add(termOf(reservation), { [property]: id });
    return id;
  };
  const instants = [
    ['sv:start', 'time:hasBeginning', 'start'],
    ['sv:end', 'time:hasEnd', 'end'],
  ] as const;
  for (const [short, long, name] of instants) {
    edit.replace(short, (reservation, { value }) => {
      edit.add(onTerm(reservation, long, name), {
        'rdf:type': iri('time:Instant'),
        'time:inXSDDateTime': literal(value.replace(/^\s*([\d-]{10})\s*$/, '$1T00:00:00'), 'xsd:dateTime'),
      });
      return {};
    });
  }
  edit.replace('sv:duration', (reservation, { value }) => {
    const seconds = readDuration(value);
    if (seconds === undefined) return undefined;
    edit.add(onTerm(reservation, 'time:hasDurationDescription', 'duration'), {
      'rdf:type': iri('time:DurationDescription'),
      'time:days': Math.floor(seconds / 86_400),
      'time:hours': Math.floor(seconds / 3600) % 24 || undefined,
      'time:minutes': Math.floor(seconds / 60) % 60 || undefined,
      'time:seconds': seconds % 60 || undefined,
    });
    return {};
  });
}
