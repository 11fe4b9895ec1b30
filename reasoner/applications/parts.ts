import { compareText } from '../../model/collections.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import type { Fields } from '../sparql/fields.ts';

type ChannelField = 'from' | 'to' | 'pattern' | 'ordered' | 'targets' | 'sources' | 'narrowing' | 'owner';
type FacetField = 'capacity' | 'binds' | 'brings' | 'facet' | 'share' | 'placeholder' | 'holds';
type WorkField = 'drawnFrom' | 'on' | 'url' | 'unpack' | 'file' | 'command' | 'directory' | 'after' | 'quorum';

/** What `application/parts.rq` finds of one resource. */
export type ApplicationPart = Fields<'class' | ChannelField | FacetField | WorkField>;
export type ApplicationParts = ReadonlyMap<string, ApplicationPart>;

export function partsOfClass(parts: ApplicationParts, type: TermName): [id: string, part: ApplicationPart][] {
  return [...parts].filter(([, part]) => part.class?.includes(iri(type))).sort(([a], [b]) => compareText(a, b));
}
