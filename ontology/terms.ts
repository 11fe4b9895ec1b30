import { DataFactory, type NamedNode } from 'n3';
import { ORCA } from '../model/names.ts';

export { ORCA };

/** Names the bundled JSON-LD context, which the short forms use. */
export const CONTEXT_IRI = 'urn:selvedge:context';

export const PREFIXES = {
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  owl: 'http://www.w3.org/2002/07/owl#',
  xsd: 'http://www.w3.org/2001/XMLSchema#',
  time: 'http://www.w3.org/2006/time#',
  geo: 'http://www.w3.org/2003/01/geo/wgs84_pos#',
  sv: 'urn:selvedge:vocab#',
  'app-color': `${ORCA}app-color.owl#`,
  collections: `${ORCA}collections.owl#`,
  compute: `${ORCA}compute.owl#`,
  domain: `${ORCA}domain.owl#`,
  dtn: `${ORCA}dtn.owl#`,
  ec2: `${ORCA}ec2.owl#`,
  ethernet: `${ORCA}ethernet.owl#`,
  eucalyptus: `${ORCA}eucalyptus.owl#`,
  exogeni: `${ORCA}exogeni.owl#`,
  geni: `${ORCA}geni.owl#`,
  ip4: `${ORCA}ip4.owl#`,
  layer: `${ORCA}layer.owl#`,
  location: `${ORCA}location.owl#`,
  manifest: `${ORCA}manifest.owl#`,
  modify: `${ORCA}modify.owl#`,
  openflow: `${ORCA}openflow.owl#`,
  request: `${ORCA}request.owl#`,
  storage: `${ORCA}storage.owl#`,
  topology: `${ORCA}topology.owl#`,
} as const;

export type Prefix = keyof typeof PREFIXES;

/** A term by its prefixed name, such as `topology:linkTo`. */
export type TermName = `${Prefix}:${string}`;

const terms = new Map<TermName, NamedNode>();

export function term(name: TermName): NamedNode {
  let node = terms.get(name);
  if (!node) {
    const colon = name.indexOf(':');
    node = DataFactory.namedNode(PREFIXES[name.slice(0, colon) as Prefix] + name.slice(colon + 1));
    terms.set(name, node);
  }
  return node;
}

export function iri(name: TermName): string {
  return term(name).value;
}

export const irisOf = (...names: TermName[]): Set<string> => new Set(names.map(iri));
