import { unescape as percentDecode } from 'node:querystring';

/** Where ORCA's vocabularies and advertisements have their names. Nothing is ever fetched from it. */
export const ORCA = 'http://geni-orca.renci.org/owl/';

/** What people call the thing: the IRI's fragment, which ORCA form-encodes, or else its last segment. */
export function localName(id: string): string {
  const hash = id.indexOf('#');
  const fragment = id.slice(hash + 1);
  if (hash >= 0) return /[%+]/.test(fragment) ? percentDecode(fragment.replaceAll('+', ' ')) : fragment || id;
  return id.slice(Math.max(id.lastIndexOf('/'), id.lastIndexOf(':')) + 1) || id;
}

const MOST_LISTED = 8;

/** Names as a phrase, such as `a, b and c`. A long list is cut short. */
export function listed(names: readonly string[]): string {
  const shown =
    names.length > MOST_LISTED ? [...names.slice(0, MOST_LISTED - 1), `${names.length - MOST_LISTED + 1} more`] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}
