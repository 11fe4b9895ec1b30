import { compareText } from '../../model/collections.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import type { Fields } from '../sparql/fields.ts';

type ChannelField = 'from' | 'to' | 'pattern' | 'ordered' | 'targets' | 'sources' | 'narrowing' | 'owner';
type FacetField = 'capacity' | 'binds' | 'brings' | 'facet' | 'share' | 'placeholder' | 'holds';
type WorkField = 'drawnFrom' | 'on' | 'url' | 'unpack' | 'file' | 'command' | 'directory' | 'after' | 'quorum';

/** What `application/parts.rq` finds of one resource. */
export type Part = Fields<'class' | ChannelField | FacetField | WorkField>;
export type Parts = ReadonlyMap<string, Part>;

export function partsOfClass(parts: Parts, type: TermName): [id: string, part: Part][] {
  return [...parts].filter(([, part]) => part.class?.includes(iri(type))).sort(([a], [b]) => compareText(a, b));
}
