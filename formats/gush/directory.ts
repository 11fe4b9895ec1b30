import { hostDomain, readLogin } from '../../model/login.ts';
import { literal } from '../../ontology/graph-builder.ts';
import { iri } from '../../ontology/terms.ts';
import { childrenOf, type XmlElement } from '../../ontology/xml.ts';
import { hostGroup, POOLED_HOST } from '../../reasoner/applications/hosts.ts';
import { shown } from '../../reasoner/validation/names.ts';
import type { GushDocument } from './document.ts';

/** Makes each host a domain with a pool of one machine, whose resource type is below those of its groups. */
export function readDirectory(root: XmlElement, document: GushDocument): void {
  const hosts = new Map<string, { node: XmlElement; groups: Set<string> }>();
  for (const manager of childrenOf(document.holding(root, 'resource_manager'))) {
    const type = document.required(manager, 'type');
    const nodes = childrenOf(manager, 'node');
    // A slice-based manager has settings for an account, which mean nothing here.
    if (type === 'ssh') document.holding(manager, 'node');
    if (nodes.length === 0) document.describe(hostGroup(type), manager, { 'sv:emptyManager': literal(type) });
    for (const node of nodes) {
      const [user, group] = [document.value(node, 'user'), document.value(node, 'group')];
      const login = `${user ? `${user}@` : ''}${document.required(node, 'hostname').toLowerCase()}`;
      if (!readLogin(login))
        throw document.fault(node, `"${shown(login)}" is not a login such as user@host.example:15400`);
      const host = hosts.get(login) ?? { node, groups: new Set() };
      hosts.set(login, host);
      host.groups.add(hostGroup(type)).add(hostGroup(group ? `${type}/${group}` : type));
    }
  }
  for (const [login, { node, groups }] of hosts) {
    const id = hostDomain(login);
    const type = document.describe(`${id}#type`, node, {
      'rdfs:subClassOf': [iri('compute:BareMetalCE'), POOLED_HOST, ...groups],
    });
    const pool = document.describe(`${id}#pool`, node, {
      'rdf:type': iri('layer:LabelSet'),
      'domain:hasResourceType': type,
      'collections:size': 1,
    });
    document.describe(id, node, {
      'rdf:type': iri('topology:NetworkDomain'),
      'topology:hasName': literal(login),
      'domain:hasService': document.describe(`${id}#service`, node, {
        'rdf:type': iri('domain:NetworkService'),
        'layer:availableLabelSet': pool,
      }),
    });
  }
}
