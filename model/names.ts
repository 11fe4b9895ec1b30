import { unescape as percentDecode } from 'node:querystring';

/** What people call the thing: the IRI's fragment, which ORCA form-encodes, or else its last segment. */
export function localName(id: string): string {
  const hash = id.indexOf('#');
  const fragment = id.slice(hash + 1);
  if (hash >= 0) return /[%+]/.test(fragment) ? percentDecode(fragment.replaceAll('+', ' ')) : fragment || id;
  return id.slice(Math.max(id.lastIndexOf('/'), id.lastIndexOf(':')) + 1) || id;
}
