/** Text as its author typed it, if it was percent-encoded, or else as it is. */
export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * What people call the thing that an IRI names: its fragment, which ORCA form-encodes, or the name in a GENI URN, or
 * else its last segment, which for NML is the one before `:+`.
 */
export function shortName(id: string): string {
  const fragment = /#(.+)$/s.exec(id)?.[1];
  if (fragment !== undefined) return decoded(fragment.replaceAll('+', ' '));
  return (
    (/^urn:publicid:IDN\+[^+]+\+(?!authority)\w+\+(.+)$/.exec(id) ?? /(?:^|[/:])([^/:#]+)(?::\+)?$/.exec(id))?.[1] ?? id
  );
}

/** A node, or several members of its group. */
export const membersName = (id: string, group: string | undefined, count: number): string =>
  group === undefined || count === 1 ? shortName(id) : `${shortName(group)} ×${count}`;

export function clipped(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

/** The first few, and how many more there are. */
export function firstOf(items: readonly (string | number)[], most: number, separator = ', '): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} +${items.length - most}` : shown;
}

/** `setting-up` as `setting up`. */
export const inWords = (code: string): string => code.replaceAll('-', ' ');

/** Whether the text has every word of the search, in any order. */
export function matches(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
