import { MEDIA_TYPES } from '../formats.ts';

export const RESULT_TYPES = {
  json: 'application/sparql-results+json',
  xml: 'application/sparql-results+xml',
  csv: 'text/csv',
  tsv: 'text/tab-separated-values',
  turtle: MEDIA_TYPES.turtle,
  ntriples: MEDIA_TYPES.ntriples,
  rdfxml: MEDIA_TYPES.rdfxml,
  jsonld: MEDIA_TYPES.jsonld,
} as const;

export type ResultFormat = keyof typeof RESULT_TYPES;

/** The first of each list is the default. */
export const TABLE_FORMATS = ['json', 'xml', 'csv', 'tsv'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export const GRAPH_FORMATS = ['turtle', 'ntriples', 'rdfxml', 'jsonld'] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];
