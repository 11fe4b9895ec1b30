import { addTo } from '../../model/collections.ts';
import { literal, type Statements } from '../../ontology/graph-builder.ts';
import { iri } from '../../ontology/terms.ts';
import { childrenOf, type XmlElement } from '../../ontology/xml.ts';
import { shown } from '../../reasoner/validation/names.ts';
import { type GushDocument, gushId } from './document.ts';
import { readExecution } from './execution.ts';

const RESERVATION = 'selvedge:/request';

/** Components become groups; packages, processes and barriers become parts of the application. */
export function readSpecification(root: XmlElement, document: GushDocument): void {
  const project = document.holding(
    document.one(document.holding(root, 'project'), 'project'),
    'software',
    'component',
    'experiment',
  );
  const software = document.byName(childrenOf(project, 'software'));
  const components = new Map<string, string>();
  const users = new Map<XmlElement, string[]>();
  let seconds = 0;
  for (const [name, component] of document.byName(childrenOf(project, 'component'))) {
    document.holding(component, 'rspec', 'software', 'resources');
    const rspec = document.holding(document.one(component, 'rspec'), 'num_hosts', 'orca');
    const orca = document.optional(rspec, 'orca');
    const count = (orca && document.count(orca, 'num_hosts')) ?? document.count(rspec, 'num_hosts');
    if (count === undefined) throw document.fault(rspec, '<rspec> has no num_hosts');
    const id = document.describe(gushId(name), component, {
      'rdf:type': iri('compute:ServerCloud'),
      'layer:numCE': count,
      ...(orca ? leased(gushId(name), orca, document) : pooled(component, document)),
    });
    components.set(name, id);
    seconds = Math.max(seconds, (orca && document.count(orca, 'lease_length')) ?? 0);
    for (const reference of childrenOf(component, 'software'))
      addTo(users, document.lookUp(reference, software, 'software'), id);
  }
  const experiment = document.optional(project, 'experiment');
  document.describe(RESERVATION, project, {
    'rdf:type': iri('request:Reservation'),
    'topology:hasName': literal(document.value(project, 'name')),
    'sv:duration': seconds > 0 ? literal(`PT${seconds}S`) : undefined,
    'collections:element': [
      ...components.values(),
      ...[...users].flatMap(([element, on]) => readSoftware(element, on, document)),
      ...(experiment ? readExecution(experiment, components, document) : []),
    ],
  });
}

/** ORCA counts processors in per cent of one. Only a provider knows what its `type` and `bandwidth` stand for. */
function leased(id: string, orca: XmlElement, document: GushDocument): Statements {
  document.holding(orca, 'num_hosts', 'type', 'memory', 'bandwidth', 'cpu', 'lease_length', 'server');
  const cpu = document.count(orca, 'cpu');
  return {
    'domain:hasResourceType': iri('compute:VM'),
    'compute:diskImage': iri('sv:SiteDefaultImage'),
    'compute:numCPUCores': cpu && Math.ceil(cpu / 100),
    'compute:memoryCapacity': document.count(orca, 'memory'),
    'sv:setting': ['type', 'bandwidth'].map((name) => {
      const value = literal(document.value(orca, name));
      return (
        value &&
        document.describe(`${id}/${name}`, orca, { 'topology:hasName': literal(name), 'sv:settingValue': value })
      );
    }),
  };
}

function pooled(component: XmlElement, document: GushDocument): Statements {
  const resources = document.holding(document.one(component, 'resources'), 'resource');
  const groups = childrenOf(resources).map((resource) =>
    [document.required(resource, 'type'), document.value(resource, 'group')].filter(Boolean).join('/'),
  );
  if (groups.length === 0) throw document.fault(resources, '<resources> has no <resource>');
  return {
    'domain:hasResourceType': iri('compute:BareMetalCE'),
    'sv:drawnFrom': groups.map((group) => literal(group)),
  };
}

function readSoftware(software: XmlElement, on: readonly string[], document: GushDocument): string[] {
  const type = document.value(software, 'type') ?? 'none';
  if (type !== 'tar' && type !== 'none')
    throw document.fault(software, `the type of software is tar or none, not "${shown(type)}"`);
  const packages = childrenOf(document.holding(software, 'package'));
  const name = document.required(software, 'name');
  return packages.map((element, index) => {
    document.holding(element, 'path', 'dest_path');
    const id = packages.length === 1 ? gushId('software', name) : gushId('software', name, `${index}`);
    return document.describe(id, element, {
      'rdf:type': iri('sv:Software'),
      'sv:on': on,
      'topology:hasURL': literal(document.required(element, 'path')),
      'sv:fileName': literal(document.value(element, 'dest_path')),
      'sv:unpack': type === 'tar',
    });
  });
}
