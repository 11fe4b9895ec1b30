import { type Expression, ExpressionParser, type Reference } from './expressions.ts';
import { MAX_DEPTH, type Meter, OverBudgetError } from './meter.ts';

/*
 * A boot script is mostly shell, which Velocity itself would refuse (`${x:-y}`) or cut short (`a##b`). So the script is
 * searched for what is well-formed Velocity, and all else stays text. Where Velocity would have given something
 * different, that is reported.
 */

/** A piece of a script as typed, and its line. */
export interface Place {
  readonly text: string;
  readonly line: number;
}

export type Problem = 'unresolved' | 'syntax' | 'kept' | 'hyphen' | 'machine';
export type Report = (problem: Problem, place: Place) => void;

export interface Branch extends Place {
  /** Absent for `#else`. */
  readonly test?: Expression;
  readonly body: Piece[];
}

type Directive =
  | { readonly kind: 'print'; readonly reference: Reference; readonly backslashes: number }
  | { readonly kind: 'set'; readonly name: string; readonly value: Expression }
  | { readonly kind: 'if'; readonly branches: Branch[] }
  | { readonly kind: 'foreach'; readonly name: string; readonly items: Expression; readonly body: Piece[] }
  | { readonly kind: 'break' | 'stop' };

export type Piece = string | (Directive & Place);

type Token = Piece | (Place & { readonly kind: 'elseif' | 'else' | 'end'; readonly test?: Expression });

/** A reference or a directive, with the backslashes before it. */
const MARKUP = /(?<!\\)(\\*)(?:\$!?\{?([A-Za-z_][\w-]*)|#(?:\{(\w+)\}|(\w+)))/;
/** The `!` of a lone `$!`, and a `$` or `#` that runs into other marks. */
const LOST_MARK = /\$\\*!|[$#](?=\\[\\$#]|#\[\[|\$\.)|\$#(?=\$)/;
const START = new RegExp(String.raw`#\[\[|#\*|##|${MARKUP.source}|${LOST_MARK.source}`, 'g');
const WITH_ARGUMENTS = new Set(['set', 'if', 'elseif', 'foreach']);
const BARE = new Set(['else', 'end', 'break', 'stop']);
const UNSUPPORTED = new Set(['macro', 'define', 'parse', 'include', 'evaluate', 'eval', 'literal']);
/** Velocity loses a lone `$` or `#` before a directive. Before `#set`, it also loses blanks that follow a near miss. */
const LOST_BEFORE_SET = /[$#][ \t]*$|(?:\\|^\}|#\w+(?:\(.*\)\r?\n?)?)[ \t]+$/;
const REST_OF_LINE = /[ \t]*(?:\r\n?|\n)/y;

/** Parses a script. What cannot be used as Velocity stays as text, and is reported if it was meant as Velocity. */
export function parseTemplate(
  script: string,
  isKnown: (name: string) => boolean,
  meter: Meter,
  report: Report,
): Piece[] {
  const tokens = new Scanner(script, meter, isKnown, report).tokens();
  const strays = straysAmong(tokens);
  const top: Piece[] = [];
  const open: { body: Piece[]; branches?: Branch[] }[] = [{ body: top }];
  for (const token of tokens) {
    const block = open.at(-1) as (typeof open)[number];
    if (typeof token === 'string') block.body.push(token);
    else if (strays.has(token)) {
      if (token.text.includes('(') || token.kind === 'break') report('syntax', token);
      block.body.push(token.text);
    } else if (token.kind === 'end') open.pop();
    else if (token.kind === 'else' || token.kind === 'elseif') {
      block.body = [];
      block.branches?.push({ ...token, body: block.body });
    } else {
      block.body.push(token as Piece);
      if (token.kind === 'foreach') open.push({ body: token.body });
      if (token.kind === 'if') open.push({ body: (token.branches[0] as Branch).body, branches: token.branches });
      if (open.length > MAX_DEPTH) throw new OverBudgetError();
    }
  }
  return top;
}

/** Directives with no block to belong to. Most are the shell's comments, such as `#end of script`. */
function straysAmong(tokens: readonly Token[]): Set<Token> {
  const strays = new Set<Token>();
  const open: Exclude<Token, string>[][] = [];
  for (const token of tokens) {
    if (typeof token === 'string' || ['print', 'set', 'stop'].includes(token.kind)) continue;
    const block = open.at(-1);
    if (token.kind === 'if' || token.kind === 'foreach') open.push([token]);
    else if (!block || (token.kind.startsWith('else') && block[0]?.kind !== 'if')) strays.add(token);
    else if (token.kind === 'break' && !open.some(([opener]) => opener?.kind === 'foreach')) strays.add(token);
    else if (token.kind === 'end') open.pop();
    else block.push(token);
  }
  for (const token of open.flat()) strays.add(token);
  return strays;
}

/** Cuts a script into text, references and directives. */
class Scanner extends ExpressionParser {
  readonly #tokens: Token[] = [];
  /** Everything before this offset is in the tokens, and it lies on this line. */
  #done = 0;
  #line = 1;
  /** Where the last reference, directive, comment or literal block ended. */
  #markupEnd = 0;

  constructor(
    script: string,
    meter: Meter,
    readonly isKnown: (name: string) => boolean,
    readonly report: Report,
  ) {
    super(script, meter);
  }

  tokens(): Token[] {
    const starts = new RegExp(START);
    for (let match = starts.exec(this.text); match; match = starts.exec(this.text)) {
      const { 0: opening, 1: escapes = '', 2: name, 3: braced, 4: word = braced, index: start } = match;
      this.meter.spend(1);
      this.at = start + opening.length;
      if (name !== undefined) this.#reference(start, escapes.length, name);
      else if (word !== undefined) this.#directive(start, escapes.length, word);
      else if (opening === '#[[') this.#enclosed(start, ']]#', (inside) => inside);
      else if (opening === '#*' && !/\S/.test(this.text[start - 1] ?? '')) this.#enclosed(start, '*#', () => '');
      else this.#keepMark(start);
      starts.lastIndex = this.at;
    }
    this.#tokens.push(this.#pass(this.text.length));
    return this.#tokens.filter((token) => token !== '');
  }

  #pass(end: number): string {
    const text = this.text.slice(this.#done, end);
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#line++;
    this.#done = end;
    return text;
  }

  /** Ends the text before `start`, and gives what lies from there to the present position. */
  #place(start: number): Place {
    this.#tokens.push(this.#pass(start));
    this.#markupEnd = this.at;
    return { line: this.#line, text: this.#pass(this.at) };
  }

  #keep(start: number, problem: Problem): void {
    const place = this.#place(start);
    this.#tokens.push(place.text);
    this.#markupEnd = -1;
    this.report(problem, place);
  }

  #enclosed(start: number, closing: string, result: (inside: string) => string): void {
    const [from, end] = [this.at, this.text.indexOf(closing, this.at)];
    this.meter.spendOnText((end < 0 ? this.text.length : end) - from);
    if (end < 0 && closing === '*#') this.#keep(start, 'kept');
    if (end < 0) return;
    this.at = end + closing.length;
    this.#place(start);
    this.#tokens.push(result(this.text.slice(from, end)));
  }

  /**
   * Velocity drops `##` and the rest of its line, and any `LOST_MARK`. Both mean something to the shell.
   * A line that is all comment is one for the shell too, and nothing in it is evaluated.
   */
  #keepMark(start: number): void {
    const before = this.text.slice(Math.max(0, start - 200), start);
    // Velocity refuses `${name##pattern}`, so there is nothing to differ from.
    if (/\$\{\w+(\[.\])?$/.test(before)) return;
    if (this.text.startsWith('##', start) && /(^|\n)[ \t]*$/.test(before)) this.take(/[^\r\n]*/y);
    this.#keep(start, 'kept');
  }

  #reference(start: number, backslashes: number, name: string): void {
    const afterName = this.at;
    this.at = start + backslashes;
    let reference = this.attempt(() => this.reference());
    if (!reference) {
      this.at = afterName;
      if (this.isKnown(name) && this.take(/(?:\.[\w-]+)+\(/y)) this.#keep(start, 'syntax');
      return;
    }
    // To Velocity `$i-th` is one name, which has no value. Its writer surely meant `$i`.
    const stem = this.isKnown(name) || reference.text.includes('{') ? undefined : this.#knownStem(name);
    if (stem !== undefined) {
      this.at = afterName - name.length + stem.length;
      reference = { ...reference, name: stem, text: this.text.slice(start + backslashes, this.at), path: [] };
    }
    const place = this.#place(start);
    if (stem !== undefined) this.report('hyphen', { ...place, text: `$${name}` });
    // Velocity misreads a property that a lone `$` follows, as in `$foreach.index$(date)`.
    if (/\.[\w-]+$/.test(place.text) && this.isKnown(name) && /^\$[(.]/.test(this.text.slice(this.at, this.at + 2)))
      this.report('kept', { ...place, text: `${place.text}$` });
    this.#tokens.push({ kind: 'print', reference, backslashes, ...place });
  }

  #knownStem(name: string): string | undefined {
    for (let end = name.lastIndexOf('-', 256); end > 0; end = name.lastIndexOf('-', end - 1)) {
      if (this.isKnown(name.slice(0, end))) return name.slice(0, end);
    }
    return undefined;
  }

  /** Each pair of backslashes before a directive gives one, and an odd one makes the directive text. */
  #directive(start: number, backslashes: number, word: string): void {
    const isOpened = /^[ \t]*\(/.test(this.text.slice(this.at, this.at + 80));
    if (!WITH_ARGUMENTS.has(word) && !BARE.has(word) && !UNSUPPORTED.has(word)) return;
    const hash = start + backslashes;
    if (backslashes > 0 && (word !== 'set' || backslashes % 2 === 1)) {
      this.#tokens.push(this.#pass(start), '\\'.repeat(backslashes >> 1));
      this.#pass(hash);
      if (backslashes % 2 === 1) return;
    }
    if (!BARE.has(word) && !isOpened) return;
    const directive = UNSUPPORTED.has(word) ? undefined : this.attempt(() => this.#arguments(word));
    if (!directive) {
      this.take(/[^\r\n#)]{0,200}\)?/y);
      this.#keep(hash, 'syntax');
      return;
    }
    // A directive takes its line break with it, and `#set` also takes blanks that follow other Velocity.
    this.take(REST_OF_LINE);
    const before = this.text.slice(Math.max(this.#done, hash - 200), hash);
    const takesBlanks = word === 'set' && this.#done === this.#markupEnd && /^[ \t]*$/.test(before);
    const place = this.#place(takesBlanks ? hash - before.length : hash);
    const lost = word === 'set' ? !takesBlanks && LOST_BEFORE_SET.exec(before)?.[0] : /\$$/.exec(before)?.[0];
    if (lost) this.report('kept', { ...place, text: lost });
    this.#tokens.push(directive(place));
  }

  #arguments(word: string): (place: Place) => Token {
    if (BARE.has(word)) return (place) => ({ kind: word, ...place }) as Token;
    this.expect(/\(/y);
    const variable = word === 'set' || word === 'foreach' ? this.expect(/\$!?(?:\{[\w-]+\}|[\w-]+)/y) : '';
    if (variable) this.expect(word === 'set' ? /=/y : /in\b/y);
    const value = this.expression();
    this.expect(/\)/y);
    const name = variable.replace(/[$!{}]/g, '');
    if (word === 'set') return (place) => ({ kind: 'set', name, value, ...place });
    if (word === 'foreach') return (place) => ({ kind: 'foreach', name, items: value, body: [], ...place });
    if (word === 'elseif') return (place) => ({ kind: 'elseif', test: value, ...place });
    return (place) => ({ kind: 'if', branches: [{ test: value, body: [], ...place }], ...place });
  }
}

/** The variables that a script assigns. */
export function variablesOf(script: string): Set<string> {
  const assignments = script.matchAll(/#\{?(?:set|foreach)\}?[ \t]*\(\s*\$!?\{?([A-Za-z_][\w-]*)/g);
  return new Set(Array.from(assignments, ([, name]) => name as string));
}
