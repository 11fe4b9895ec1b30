import { DataFactory, type Quad_Object } from 'n3';
import { readBandwidth } from '../../model/units.ts';
import type { TermName } from '../../ontology/terms.ts';
import type { Rewrite } from './rewrite.ts';

/** Gives each bandwidth that has a unit in bit/s. */
export function expandBandwidths(edit: Rewrite, property: TermName = 'layer:bandwidth'): void {
  edit.replace(property, (_, { value }) => {
    const rate = /[a-z]\s*$/i.test(value) ? readBandwidth(value) : undefined;
    return rate === undefined ? undefined : { [property]: rate };
  });
}

/** In JSON, `count` is the member count of a group. On a component it is the number of devices. */
export function expandComponentCounts(edit: Rewrite): void {
  const components = new Set(edit.uses('sv:hasComponent').map(({ object }) => object.id));
  edit.replace('layer:numCE', (id, count) => (components.has(id) ? { 'sv:count': count } : undefined));
}

/** JSON has only strings for names, so one that is a whole IRI is taken as that IRI. */
export function asResource(value: Quad_Object): Quad_Object {
  const isIri = value.termType === 'Literal' && /^[a-z][a-z\d+.-]*:[^\s<>"{}|\\^`]+$/i.test(value.value);
  return isIri ? DataFactory.namedNode(value.value) : value;
}
