import { getEncoding } from 'encoding-sniffer/sniffer';
import type { Source } from './description.ts';
import { requireFewBackslashes } from './escapes.ts';
import { UnreadableError } from './unreadable.ts';

/** The limit on a body that is sent to a server, and on JSON, which needs many times its size in memory. */
export const MAX_DOCUMENT_BYTES = 32 * 2 ** 20;
/** Room for 10,000 domains in one file. */
export const MAX_FILE_BYTES = 256 * 2 ** 20;
export const MAX_NESTING = 200;

/** A document as text, with the syntax that its content shows. */
export interface Text {
  readonly name: string;
  readonly text: string;
  readonly base: string;
  readonly syntax: 'xml' | 'json' | 'turtle';
}

export function readText({ name, content, charset, base = 'selvedge:/request' }: Source): Text {
  const requireAtMost = (limit: number, what: string): void => {
    if (content.length <= limit) return;
    throw new UnreadableError(name, `it is ${what} ${limit / 2 ** 20} MiB`, undefined, 'too-large');
  };
  requireAtMost(MAX_FILE_BYTES, 'larger than');
  const text =
    typeof content === 'string' ? content.replace(/^\uFEFF/, '') : decoderOf(name, content, charset)(content);
  if (!/\S/.test(text)) throw new UnreadableError(name, 'it is empty', 1);
  const syntax = syntaxOf(text.trim());
  if (syntax === 'json') requireAtMost(MAX_DOCUMENT_BYTES, 'JSON, and larger than');
  if (syntax !== 'xml') requireFewBackslashes(name, text);
  return { name, text, base, syntax };
}

/** The lines of a file that may be too long to hold. */
export async function* readLines(name: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decode: Decode | undefined;
  let line = '';
  for await (const chunk of chunks) {
    decode ??= decoderOf(name, chunk);
    for (const [index, piece] of decode(chunk, true).split('\n').entries()) {
      if (index > 0) yield line;
      line = index > 0 ? piece : line + piece;
    }
  }
  line += decode?.(new Uint8Array()) ?? '';
  if (line !== '') yield line;
}

type Decode = (bytes: Uint8Array, hasMore?: boolean) => string;

function decoderOf(name: string, opening: Uint8Array, charset = 'utf-8'): Decode {
  // The sniffer also heeds HTML's <meta>, which a boot script may quote. So it sees no more than a declaration takes.
  const encoding = getEncoding(opening, { defaultEncoding: charset, maxBytes: 80 });
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, hasMore = false) => {
    try {
      // Unless it streams, Node 20 gives control characters for the euro sign and curly quotes of windows-1252.
      const stream = hasMore || encoding !== 'UTF-8';
      return decoder.decode(bytes, { stream }) + (hasMore ? '' : decoder.decode());
    } catch {
      throw new UnreadableError(name, `it is not valid ${encoding} text; save it as UTF-8`);
    }
  };
}

function syntaxOf(text: string): Text['syntax'] {
  // Turtle may open with `<` too, but its IRIs hold no white space and it never ends in `>`.
  if (/^<([?!]|[^\s<>]+\s)/.test(text) || (text.startsWith('<') && /<\/[\w:.-]+\s*>$/.test(text.slice(-200)))) {
    return 'xml';
  }
  const isCommentedJson = /^\/[/*]/.test(text) && text.includes('{');
  return isCommentedJson || /^(\{|\[\s*[{"])/.test(text) ? 'json' : 'turtle';
}

/** The number, from 1, of the line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** For a message: spaces and control characters, which the eye would miss, as their code points. */
export const withUnseenSpelled = (word: string): string =>
  word.replace(/[\s\p{C}]/gu, (unseen) => `<U+${unseen.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`);
