import { SaxesParser, type SaxesTagNS } from 'saxes';
import { countMatches, MAX_ESCAPES, tooManyEscapes } from './escapes.ts';
import { lineAt, MAX_DOCUMENT_BYTES, MAX_NESTING, type Text } from './text.ts';
import { UnreadableError } from './unreadable.ts';

export interface XmlListener {
  open(tag: SaxesTagNS, line: number): void;
  /** A whole run of text, even if comments or CDATA sections interrupt it. */
  text(text: string): void;
  close(): void;
}

const MAX_ATTRIBUTES = 50_000;
const CHUNK = 2 ** 17;

/** Each handler adds a property. With seven, V8 makes a plain parser a dictionary, at half the speed; not so a subclass. */
class RoomyParser extends SaxesParser<{ xmlns: true }> {}

/** The one pass over any XML document: well-formed to its end, within limits, and fetching nothing. */
export function walkXml({ name, text }: Pick<Text, 'name' | 'text'>, listener: XmlListener): void {
  // People paste blank lines before the XML declaration.
  const body = text.trimStart();
  const skippedLines = text.slice(0, text.length - body.length).split('\n').length - 1;
  const parser = new RoomyParser({ xmlns: true });
  /** The line of each element that is open, and the element that was closed last. */
  const open: number[] = [];
  let [closedName, closedLine] = ['', 0];
  let tags = 0;
  let tagLine = 0;
  let attributes = 0;
  let run = '';
  const collect = (piece: string): void => {
    run += piece;
  };
  const flush = (): void => {
    if (run !== '' && open.length > 0) listener.text(run);
    run = '';
  };
  parser.on('doctype', (doctype) => Object.assign(parser.ENTITIES, internalEntities(name, doctype, body)));
  parser.on('text', collect);
  parser.on('cdata', collect);
  parser.on('opentagstart', () => {
    // A name is ended by the character after it, which may be a line break.
    tagLine = parser.line - (parser.column === 0 ? 1 : 0) + skippedLines;
  });
  parser.on('attribute', () => {
    if (++attributes > MAX_ATTRIBUTES) throw new Error(`an element has more than ${MAX_ATTRIBUTES} attributes`);
  });
  parser.on('opentag', (tag) => {
    tags++;
    attributes = 0;
    flush();
    if (open.push(tagLine) > MAX_NESTING) throw new Error(`elements nest more than ${MAX_NESTING} deep`);
    listener.open(tag, tagLine);
  });
  parser.on('closetag', ({ name }) => {
    flush();
    closedName = name;
    closedLine = open.pop() ?? 0;
    listener.close();
  });
  try {
    for (let from = 0, escapes = 0; from < body.length; from += CHUNK) {
      const [chunk, tagsBefore] = [body.slice(from, from + CHUNK), tags];
      parser.write(chunk);
      // With no tag in it, the whole chunk is part of one value.
      escapes = tags === tagsBefore ? escapes + countMatches(chunk, /[\t\n\r&\]?-]/g) : 0;
      if (escapes > MAX_ESCAPES) throw tooManyEscapes(name, tagLine);
    }
    parser.close();
  } catch (error) {
    if (error instanceof UnreadableError) throw error;
    const bare = bareAmpersandIn(body.slice(0, parser.position + LONGEST_ENTITY_NAME));
    if (bare !== undefined && bare < parser.position)
      throw new UnreadableError(name, 'an & must be written as &amp;', lineAt(body, bare) + skippedLines);
    const problem = (error as Error).message.replace(/^\d+:\d+: /, '').replace(/\.$/, '');
    const plainly = inPlainWords(problem, body.slice(0, parser.position), `<${closedName}> of line ${closedLine}`);
    throw new UnreadableError(name, plainly, parser.line + skippedLines);
  }
}

/** The parser's words for the commonest slips do not say what to mend. `read` is the text up to the fault. */
function inPlainWords(problem: string, read: string, unclosed: string): string {
  if (problem === 'unexpected close tag')
    return `the ${unclosed} is not closed before ${read.slice(read.lastIndexOf('</')).slice(0, 80)}`;
  if (problem === 'unquoted attribute value') return 'the value of an attribute must be in straight quotes';
  if (!problem.startsWith('disallowed character')) return problem;
  if (read.at(-2) === '<') return 'a < must be written as &lt;';
  return read.at(-1) === '<' ? 'a < must be written as &lt;, or else a quote or a > is missing before it' : problem;
}

const LONGEST_ENTITY_NAME = 1000;
const LITERAL_OR_BARE = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)|(&)(?![^\s&;<>"'=]{1,1000};)/gs;

/** The parser reads on from a bare `&` to the next semicolon, and finds a fault only there or at the document's end. */
function bareAmpersandIn(text: string): number | undefined {
  for (const { 1: bare, index } of text.matchAll(LITERAL_OR_BARE)) if (bare) return index;
  return undefined;
}

const ENTITY_DECLARATION = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/g;
const REFERENCE = /&(#x[\da-fA-F]+|#\d+|[^\s&;#]+);/g;
const PREDEFINED = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Expands the entities that a DOCTYPE declares. An external one stays undefined, so its use is an error. */
function internalEntities(name: string, doctype: string, body: string): Record<string, string> {
  const declared = new Map<string, string>();
  for (const [, entity = '', doubleQuoted, singleQuoted] of doctype.matchAll(ENTITY_DECLARATION)) {
    if (!declared.has(entity)) declared.set(entity, doubleQuoted ?? singleQuoted ?? '');
  }
  const expanded = new Map(Object.entries(PREDEFINED));
  const limit = Math.max(MAX_DOCUMENT_BYTES, 2 * body.length);
  let total = 0;
  const spend = (value: string): string => {
    total += value.length;
    if (total <= limit) return value;
    throw new UnreadableError(name, `its entities expand past ${Math.floor(limit / 2 ** 20)} MiB`, 1, 'too-large');
  };
  const expand = (entity: string, depth: number): string => {
    if (entity.startsWith('#')) return String.fromCodePoint(Number(entity.replace('#', '0')));
    const known = expanded.get(entity);
    if (known !== undefined) return known;
    const value = declared.get(entity);
    if (value === undefined) throw new Error(`undefined entity &${entity};`);
    if (depth > MAX_NESTING) throw new Error(`entity &${entity}; refers to itself`);
    const result = value.replace(REFERENCE, (_, inner: string) => spend(expand(inner, depth + 1)));
    expanded.set(entity, result);
    return result;
  };
  for (const entity of declared.keys()) expand(entity, 0);
  for (const [, entity = ''] of body.matchAll(REFERENCE)) spend(expanded.get(entity) ?? '');
  return Object.fromEntries(expanded);
}
