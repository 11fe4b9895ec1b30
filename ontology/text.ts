import { getEncoding } from 'encoding-sniffer/sniffer';
import type { Source } from './description.ts';
import { UnreadableError } from './unreadable.ts';

export const MAX_DOCUMENT_BYTES = 32 * 2 ** 20;
export const MAX_NESTING = 200;

/** A document as text, with the syntax that its content shows. */
export interface Text {
  readonly name: string;
  readonly text: string;
  readonly base: string;
  readonly syntax: 'xml' | 'json' | 'turtle';
}

export function readText({ name, content, base = 'selvedge:/request' }: Source): Text {
  if (content.length > MAX_DOCUMENT_BYTES) {
    throw new UnreadableError(name, `it is larger than ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`, undefined, 'too-large');
  }
  const text = typeof content === 'string' ? content.replace(/^\uFEFF/, '') : decode(name, content);
  if (!/\S/.test(text)) throw new UnreadableError(name, 'it is empty', 1);
  return { name, text, base, syntax: syntaxOf(text.trim()) };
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
