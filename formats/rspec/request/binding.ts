import { domainOfUrn, managerUrn, parseUrn } from '../../../model/urn.ts';
import { iri } from '../../../ontology/terms.ts';
import { type Draft, setAttribute } from '../mapping/draft.ts';
import { fact, type Rule } from '../mapping/rule.ts';
import { PLACE } from '../mapping/values.ts';
import { NDL, ndlName, setNdlName } from './identity.ts';

/** A node's site: its manager or, failing that, the manager of the component that it names. */
export function bindingOf(xml: Draft): string | undefined {
  const { component_manager_id: manager, component_id: component = '' } = xml.attributes;
  const exact = ndlName(xml, 'domain');
  if (exact && managerUrn(exact) === manager) return exact;
  if (manager?.trim()) return PLACE.read(parseUrn(manager) ? domainOfUrn(manager) : manager);
  return parseUrn(component) && domainOfUrn(component);
}

export const BINDING: Rule = fact<string>({
  children: [NDL],
  get: bindingOf,
  put(xml, domain) {
    const manager = domain && managerUrn(domain);
    const { component_id: component } = xml.attributes;
    if (domain && component && domainOfUrn(component) !== domain) setAttribute(xml, 'component_id', undefined);
    setAttribute(xml, 'component_manager_id', manager);
    setNdlName(xml, 'domain', manager && domainOfUrn(manager) !== domain ? domain : undefined);
  },
  state(id, domain, reading) {
    const term = PLACE.term(domain);
    reading.describe(id, { 'request:inDomain': term });
    const isNew = typeof term === 'string' && reading.name('domain', term, id) === id;
    if (isNew) reading.describe(term, { 'rdf:type': iri('topology:NetworkDomain') });
  },
  find: (id, writing) => writing.takeOne(id, 'request:inDomain')?.value,
});
