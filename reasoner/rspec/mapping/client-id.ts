import { unescape as percentDecoded } from 'node:querystring';

/** A `client_id` is its IRI's fragment, form-encoded. */
export function encodeClientId(clientId: string): string {
  return new URLSearchParams({ id: clientId }).toString().slice('id='.length);
}

export function decodeClientId(id: string): string {
  const start = id.includes('#') ? id.indexOf('#') + 1 : id.search(/[^/:]*$/);
  return percentDecoded(id.slice(start).replaceAll('+', ' ')) || 'unnamed';
}
