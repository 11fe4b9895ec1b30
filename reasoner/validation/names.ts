import { localName } from '../../model/names.ts';
import { nearest } from '../../model/nearest.ts';
import { PREFIXES } from '../../ontology/terms.ts';
import { BLANK } from '../sparql/facts.ts';

const LONGEST_SHOWN = 120;
const PREFIX_OF = new Map<string, string>(Object.entries(PREFIXES).map(([prefix, namespace]) => [namespace, prefix]));

/** Up to the `#`, or else up to the last `/` or `:`. */
export function namespaceOf(id: string): string {
  return id.slice(0, id.indexOf('#') + 1 || Math.max(id.lastIndexOf('/'), id.lastIndexOf(':')) + 1);
}

/** How a message shows a value: a term with its prefix, a resource by its local name, long text cut short. */
export function shown(value: string): string {
  if (value.startsWith(BLANK) || value.startsWith('_:')) return 'an unnamed resource';
  const prefix = PREFIX_OF.get(namespaceOf(value));
  if (prefix) return `${prefix}:${localName(value)}`;
  const text = /^(selvedge:\S*|[a-z][\w+.-]*:\S*#\S+)$/i.test(value) ? localName(value) : value;
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/** A sentence that suggests the nearest name, in full if only its namespace differs; or nothing. */
export function didYouMean(id: string, candidates: Iterable<string>, edits?: number): string {
  const meant = nearest(
    localName(id),
    [...candidates].filter((other) => other !== id),
    localName,
    edits,
  );
  if (!meant) return '';
  return ` Did you mean ${shown(meant) === shown(id) ? `<${meant}>` : shown(meant)}?`;
}
