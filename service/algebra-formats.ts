import type { RdfFormat } from '../ontology/write.ts';

/** Not RSpec, which cannot say what has been taken from an advertisement. */
export const ALGEBRA_FORMATS = ['turtle', 'rdfxml', 'jsonld', 'ntriples'] as const satisfies readonly RdfFormat[];
