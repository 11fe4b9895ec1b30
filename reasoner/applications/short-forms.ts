import { iri, type TermName } from '../../ontology/terms.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';

/** What an unnamed one is called, the short form that lists it in a reservation, and the class that this gives it. */
export const APPLICATION_LISTS: readonly (readonly [name: string, property: TermName, type: TermName])[] = [
  ['channel', 'sv:channel', 'sv:Channel'],
  ['narrowing', 'sv:narrowing', 'sv:Narrowing'],
  ['facet', 'sv:facet', 'sv:Facet'],
  ['instance', 'sv:facetInstance', 'sv:FacetInstance'],
  ['software', 'sv:software', 'sv:Software'],
  ['process', 'sv:process', 'sv:Process'],
  ['barrier', 'sv:barrier', 'sv:Barrier'],
];

export function expandComponents(edit: Rewrite): void {
  for (const { object } of edit.uses('sv:endpoint')) {
    if (object.termType !== 'Literal' && !edit.is(object.id, 'sv:Endpoint'))
      edit.add(object.id, { 'rdf:type': iri('sv:Endpoint') });
  }
  for (const node of new Set(edit.uses('sv:drawnFrom').map(({ subject }) => subject.id))) {
    if (!edit.resource(node, 'domain:hasResourceType'))
      edit.add(node, { 'domain:hasResourceType': iri('compute:BareMetalCE') });
  }
}
