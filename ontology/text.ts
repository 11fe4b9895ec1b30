import { getEncoding } from 'encoding-sniffer/sniffer';
import type { Source } from './description.ts';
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

export function readText({ name, content, base = 'selvedge:/request' }: Source): Text {
  const requireAtMost = (limit: number, what: string): void => {
    if (content.length <= limit) return;
    throw new UnreadableError(name, `it is ${what} ${limit / 2 ** 20} MiB`, undefined, 'too-large');
  };
  requireAtMost(MAX_FILE_BYTES, 'larger than');
  const text = typeof content === 'string' ? content.replace(/^\uFEFF/, '') : decode(name, content);
  if (!/\S/.test(text)) throw new UnreadableError(name, 'it is empty', 1);
  const syntax = syntaxOf(text.trim());
  if (syntax === 'json') requireAtMost(MAX_DOCUMENT_BYTES, 'JSON, and larger than');
  return { name, text, base, syntax };
}

function decode(name: string, bytes: Uint8Array): string {
  const encoding = getEncoding(bytes, { defaultEncoding: 'utf-8' });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UnreadableError(name, `it is not valid ${encoding} text; save it as UTF-8`);
  }
}

function syntaxOf(text: string): Text['syntax'] {
  // Turtle may open with `<` too, but its IRIs hold no white space and it never ends in `>`.
  if (/^<([?!]|[^\s<>]+\s)/.test(text) || (text.startsWith('<') && /<\/[\w:.-]+\s*>$/.test(text.slice(-200)))) {
    return 'xml';
  }
  return /^(\{|\[\s*[{"])/.test(text) ? 'json' : 'turtle';
}

/** The number, from 1, of the line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
