import { createScanner, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { localName } from '../model/names.ts';
import { MAX_NESTING, type Text, withUnseenSpelled } from './text.ts';
import { UnreadableError } from './unreadable.ts';

export interface Json {
  readonly value: unknown;
  /** The first line of each key, and of each string that names a type. */
  readonly wordLines: ReadonlyMap<string, number>;
  /** The line of each `id`, by its local name, which does not depend on the context. */
  readonly idLines: ReadonlyMap<string, number>;
}

export type Path = readonly (string | number)[];

/** Each value costs some hundreds of bytes to read, however few it is written in. */
const MAX_VALUES = 1_000_000;
const AS_PEOPLE_TYPE_IT = { allowTrailingComma: true };

/** Parses JSON, with comments and trailing commas allowed. A key that an object has twice is an error. */
export function parseJson({ name, text }: Pick<Text, 'name' | 'text'>): Json {
  requireFewValues({ name, text });
  const wordLines = new Map<string, number>();
  const idLines = new Map<string, number>();
  const open: Set<string>[] = [];
  let key = '';
  const note = (lines: Map<string, number>, word: string, line: number): void => {
    if (!lines.has(word)) lines.set(word, line + 1);
  };
  const enter = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > MAX_NESTING)
      throw new UnreadableError(name, `it nests more than ${MAX_NESTING} deep`, line + 1);
  };
  const leave = (): void => {
    open.pop();
  };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(property, _offset, _length, line) {
        if (property === '__proto__') throw new UnreadableError(name, 'the key "__proto__" means nothing', line + 1);
        if (open.at(-1)?.has(property))
          throw new UnreadableError(name, `the key "${property}" is given twice`, line + 1);
        open.at(-1)?.add(property);
        key = property;
        note(wordLines, key, line);
      },
      onLiteralValue(value, _offset, _length, line) {
        if (typeof value !== 'string') return;
        if (key === 'id' || key === '@id') note(idLines, localName(value), line);
        else if (key === 'type' || key === '@type') note(wordLines, value, line);
      },
      onError(code, offset, _length, line) {
        const problem = printParseErrorCode(code)
          .replace(/(?<=[a-z])[A-Z]/g, ' $&')
          .toLowerCase();
        throw new UnreadableError(name, `it is not JSON: ${problem}${wordAround(text, offset)}`, line + 1);
      },
    },
    AS_PEOPLE_TYPE_IT,
  );
  return { value: parse(text, undefined, AS_PEOPLE_TYPE_IT), wordLines, idLines };
}

/** Shows what the eye would miss, such as a curly quote, a leading zero or a no-break space. */
function wordAround(text: string, offset: number): string {
  const before = /[\w+.-]*$/.exec(text.slice(Math.max(0, offset - 20), offset))?.[0];
  const word = /^[^ \t\r\n,:]+/.exec(text.slice(offset, offset + 30))?.[0];
  return word ? `, at ${before}${withUnseenSpelled(word)}` : '';
}

/** Counts the commas and opening brackets, which each announce a value, and builds nothing. */
export function requireFewValues({ name, text }: Pick<Text, 'name' | 'text'>): void {
  if (text.length <= MAX_VALUES) return;
  const scanner = createScanner(text, true);
  for (let values = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    if (/[,[{]/.test(text.charAt(scanner.getTokenOffset())) && ++values > MAX_VALUES) {
      throw new UnreadableError(name, `it has more than ${MAX_VALUES} values`, undefined, 'too-large');
    }
  }
}

/** The line of the value at a path, or of the nearest one around it that exists. */
export function lineOfPath(text: string, path: Path): number {
  let found = 0;
  const meet = (_offset: number, _length: number, line: number, _column: number, pathHere: () => Path): void => {
    if (pathHere().every((step, depth) => step === path[depth])) found = line;
  };
  visit(text, { onObjectBegin: meet, onArrayBegin: meet, onLiteralValue: (_, ...place) => meet(...place) });
  return found + 1;
}
