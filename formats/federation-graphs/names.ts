import { GRAPH_NAMESPACE } from '../../reasoner/sparql/prefixes.ts';

export const ONTOLOGY_GRAPH = `${GRAPH_NAMESPACE}ontology`;
export const FEDERATION_GRAPH = `${GRAPH_NAMESPACE}federation`;
export const DERIVED_GRAPH = `${GRAPH_NAMESPACE}derived`;
export const CAPACITY_GRAPH = `${GRAPH_NAMESPACE}capacity`;
export const MAINTENANCE_GRAPH = `${GRAPH_NAMESPACE}maintenance`;
export const SLICES_GRAPH = `${GRAPH_NAMESPACE}slices`;

export const advertisementGraphName = (name: string): string =>
  `urn:selvedge:advertisement:${encodeURIComponent(name)}`;

export const sliceIri = (id: string): string => `urn:selvedge:slice:${encodeURIComponent(id)}`;
export const requestGraphName = (id: string): string => `${sliceIri(id)}/request`;
export const manifestGraphName = (id: string): string => `${sliceIri(id)}/manifest`;

/** The IRI of the slice whose request or manifest has this name. */
export const sliceOfGraph = (name: string): string | undefined =>
  /^(urn:selvedge:slice:[^/]+)\/(request|manifest)$/.exec(name)?.[1];
