export interface Token {
  /** `name` is a prefixed name; `word` is a keyword or a function. */
  readonly kind: (typeof KINDS)[number][0];
  /** A word is in capitals. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const NAME = String.raw`\p{L}\p{N}\p{M}_\u00b7`;
const LOCAL = String.raw`(?:[${NAME}:%-]|\\.)`;
const longString = (quote: string): string =>
  String.raw`${quote}{3}(?:[^${quote}\\]+|\\.|${quote}(?!${quote}{2}))*(?:${quote}{3})?`;
const shortString = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]+|\\.)*${quote}?`;

// Closing quotes are optional and prefixes are bounded, so that no text is scanned over and over.
const KINDS = [
  ['comment', String.raw`#[^\r\n]*`],
  ['string', [longString('"'), longString("'"), shortString('"'), shortString("'")].join('|')],
  ['iri', String.raw`<[^<>"{}|^\x60\x00-\x20]*>`],
  ['variable', `[?$][${NAME}]+`],
  ['language', '@[A-Za-z0-9-]+'],
  ['number', String.raw`\d+`],
  ['name', String.raw`(?:[\p{L}_][${NAME}.-]{0,99})?:(?:${LOCAL}(?:\.*${LOCAL})*)?`],
  ['word', `[${NAME}]+`],
  ['mark', String.raw`\S`],
] as const;

const TOKEN = new RegExp(KINDS.map(([, pattern]) => `(${pattern})`).join('|'), 'gsu');

/** Tells a query's keywords and brackets from what is only in its strings, IRIs and comments. It checks nothing. */
export function tokensOf(query: string): Token[] {
  const tokens: Token[] = [];
  for (const match of query.matchAll(TOKEN)) {
    const [text] = match;
    const kind = KINDS[match.indexOf(text, 1) - 1]?.[0] ?? 'mark';
    if (kind === 'comment') continue;
    const start = match.index;
    tokens.push({ kind, text: kind === 'word' ? text.toUpperCase() : text, start, end: start + text.length });
  }
  return tokens;
}
