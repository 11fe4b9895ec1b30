import { distance } from 'fastest-levenshtein';
import { SLIVER_TYPE } from '../../formats/rspec/sliver-types.ts';
import { localName } from '../../model/names.ts';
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
  const isLocal = value.startsWith(SLIVER_TYPE) || /^(selvedge:\S*|[a-z][\w+.-]*:\S*#\S+)$/i.test(value);
  const text = isLocal ? localName(value) : value;
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/** The candidate whose local name is nearest to a mistyped one, if any is within `edits`. */
function nearestName(id: string, candidates: Iterable<string>, edits?: number): string | undefined {
  const typed = localName(id).toLowerCase().slice(0, LONGEST_SHOWN);
  // A short name is within two edits of any other short name.
  let least = (edits ?? Math.floor(Math.min(typed.length / 2, Math.max(2, typed.length / 3)))) + 1;
  let best: string | undefined;
  for (const candidate of candidates) {
    const name = localName(candidate).toLowerCase();
    if (candidate === id || Math.abs(name.length - typed.length) >= least) continue;
    const found = distance(typed, name);
    if (found < least) [best, least] = [candidate, found];
  }
  return best;
}

/** A sentence that suggests the nearest name, in full if only its namespace differs; or nothing. */
export function didYouMean(id: string, candidates: Iterable<string>, edits?: number): string {
  const nearest = nearestName(id, candidates, edits);
  if (!nearest) return '';
  return ` Did you mean ${shown(nearest) === shown(id) ? `<${nearest}>` : shown(nearest)}?`;
}
