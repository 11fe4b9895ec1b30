import type { TermName } from '../../ontology/terms.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import { ADVERTISEMENT } from './advertisement/rules.ts';
import type { Draft, Name } from './mapping/draft.ts';
import type { Rule } from './mapping/rule.ts';
import { sortStitching } from './mapping/stitching.ts';
import { SCHEMA_INSTANCE, SELVEDGE } from './namespaces.ts';
import { MANIFEST, REQUEST } from './request/rules.ts';

export type RspecKind = 'request' | 'manifest' | 'advertisement';

/** The classes of the resource that stands for a whole RSpec, the most telling first, and its mapping. */
export const DOCUMENTS: Readonly<Record<RspecKind, { types: readonly [TermName, ...TermName[]]; rules: Rule }>> = {
  request: { types: ['request:Reservation'], rules: REQUEST },
  manifest: { types: ['sv:RspecManifest', 'request:Manifest', 'request:Reservation'], rules: MANIFEST },
  advertisement: { types: ['sv:RspecAdvertisement'], rules: ADVERTISEMENT },
};

/** Holds, as Turtle, the triples of a request that no rule has a place for. */
export const STATEMENTS: Name = [SELVEDGE, 'turtle'];

export const SCHEMA_LOCATION = `{${SCHEMA_INSTANCE}}schemaLocation`;

export function formatRspec(rspec: Draft): string {
  sortStitching(rspec);
  return writeXml(rspec, SCHEMA_LOCATION in rspec.attributes ? { prefixes: { xsi: SCHEMA_INSTANCE } } : {});
}
