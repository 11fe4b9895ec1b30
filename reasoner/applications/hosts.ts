import { iri } from '../../ontology/terms.ts';

/** The resource type of every host in a directory. */
export const POOLED_HOST = iri('sv:PooledHost');

/** The resource type of the hosts of a group such as `ssh/local`, or of a whole manager such as `ssh`. */
export const hostGroup = (name: string): string =>
  `urn:selvedge:hosts#${name.trim().split('/').map(encodeURIComponent).join('/')}`;
