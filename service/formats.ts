/** Every form that a result can take, by the name that `--format`, `--to`, `?format=` and `?to=` give it. */
export const MEDIA_TYPES = {
  json: 'application/json',
  turtle: 'text/turtle',
  rdfxml: 'application/rdf+xml',
  jsonld: 'application/ld+json',
  ntriples: 'application/n-triples',
  rspec: 'application/rspec+xml',
  nml: 'application/vnd.ogf.nsi.topology.v2+xml',
  graphml: 'application/graphml+xml',
  dot: 'text/vnd.graphviz',
} as const;

export type Format = keyof typeof MEDIA_TYPES;

/** Not RSpec, which cannot say what has been taken from an advertisement. */
export const ALGEBRA_FORMATS = ['turtle', 'rdfxml', 'jsonld', 'ntriples'] as const;

export const DOCUMENT_FORMATS = [...ALGEBRA_FORMATS, 'rspec'] as const;
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number];

/** An advertisement can also be written as a bare network. */
const NETWORK_FORMATS = ['nml', 'graphml'] as const;
export type NetworkFormat = (typeof NETWORK_FORMATS)[number];

export const CONVERT_FORMATS = [...DOCUMENT_FORMATS, ...NETWORK_FORMATS] as const;
export type ConvertFormat = (typeof CONVERT_FORMATS)[number];

/** A manifest is a document; `dot` draws its workflow. */
export const MANIFEST_FORMATS = [...DOCUMENT_FORMATS, 'dot'] as const;
export type ManifestFormat = (typeof MANIFEST_FORMATS)[number];
