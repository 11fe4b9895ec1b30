import { literal } from '../../../ontology/graph-builder.ts';
import { type Draft, edit, first, type Name, setAttribute } from '../mapping/draft.ts';
import { encodeClientId, type Reading } from '../mapping/reading.ts';
import { inTurn, type Rule, within } from '../mapping/rule.ts';
import { attribute } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';

/** Holds the NDL-OWL names that an RSpec's own names do not imply. */
export const NDL: Name = [SELVEDGE, 'ndl'];

export const ndlName = (xml: Draft, name: string): string | undefined => first(xml, NDL)?.attributes[name];

export function setNdlName(xml: Draft, name: string, value: string | undefined): void {
  if (value !== ndlName(xml, name)) edit(xml, NDL, (ndl) => setAttribute(ndl, name, value));
}

export function identify(xml: Draft, reading: Reading): string {
  const stated = ndlName(xml, 'iri');
  return stated ? reading.resolve(stated) : reading.iriOf(xml.attributes.client_id || xml.local);
}

const clientId: Rule = {
  read(xml, id, reading) {
    const name = xml.attributes.client_id;
    const isNamedByIri = ndlName(xml, 'iri') !== undefined;
    setAttribute(xml, 'client_id', undefined);
    setNdlName(xml, 'iri', undefined);
    if (name === undefined) return;
    const original = reading.name(xml.local, name, id);
    if (id === reading.iriOf(name)) return;
    reading.describe(id, {
      'sv:clientId': literal(name),
      'sv:repeats': original === id || isNamedByIri ? undefined : original,
    });
  },
  write(xml, id, writing) {
    const name = writing.clientId(id);
    const isImplied =
      id.replace(/~\d+$/, '') === writing.base + encodeClientId(name) || name === '' || id.startsWith('_:');
    if (!isImplied) setNdlName(xml, 'iri', writing.shorten(id));
    setAttribute(xml, 'client_id', name);
    writing.take(id, 'sv:repeats');
    writing.elements.set(id, xml);
  },
};

export const GUID = within(NDL, [attribute('guid', 'topology:hasGUID')]);

/** A node's, link's or interface's names. */
export const IDENTITY = inTurn([clientId, GUID, attribute('sliver_id', 'sv:sliverId')]);

/** An element that is all remainder. Only its name is asked for, so that no other element is given it. */
export const CARRIED: Rule = { read() {}, write: (_, id, writing) => void writing.clientId(id) };
