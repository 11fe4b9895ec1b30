import { MAX_DEPTH, type Meter, OverBudgetError } from './meter.ts';

export interface Reference {
  readonly kind: 'reference';
  /** As typed, which is what Velocity prints if it has no value. */
  readonly text: string;
  readonly name: string;
  readonly isQuiet: boolean;
  readonly path: readonly Step[];
}

/** A method if it has arguments, and otherwise a property. An index is a call of `get`. */
export interface Step {
  readonly name: string;
  readonly args?: readonly Expression[];
}

/** Whole numbers are `bigint` and all others `number`, because Velocity computes with the two differently. */
export type Expression =
  | Reference
  | { readonly kind: 'constant'; readonly value: string | boolean | bigint | number }
  | { readonly kind: 'template'; readonly text: string }
  | { readonly kind: 'list' | 'range' | 'map' | 'not'; readonly items: readonly Expression[] }
  | { readonly kind: 'operation'; readonly operator: string; readonly left: Expression; readonly right: Expression };

/** From the loosest to the tightest. */
const OPERATORS = [/\|\||or\b/y, /&&|and\b/y, /==|!=|eq\b|ne\b/y, /[<>]=?|[lg][te]\b/y, /[+-]/y, /[*/%]/y];
const SYMBOLS: Readonly<Record<string, string>> = {
  or: '||',
  and: '&&',
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
};
const NAME = /[A-Za-z_][\w-]*/y;
const NUMBER = /-?(?:\d{1,40}(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;

/** Shell is full of near misses, so this is thrown often, and is made only once. */
const MISMATCH = new SyntaxError('not Velocity');

/** Reads Velocity's references and expressions from a text, by recursive descent. */
export class ExpressionParser {
  at = 0;
  #depth = 0;

  constructor(
    readonly text: string,
    readonly meter: Meter,
  ) {}

  /** What `read` finds here. If it finds nothing, the position stays as it was. */
  attempt<T>(read: () => T): T | undefined {
    const [at, depth] = [this.at, this.#depth];
    try {
      return read();
    } catch (error) {
      if (error !== MISMATCH) throw error;
      this.meter.spend(STEPS_PER_MISMATCH);
      [this.at, this.#depth] = [at, depth];
      return undefined;
    }
  }

  /** Passes the pattern, if it is what comes next. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    if (found === undefined) return undefined;
    this.at += found.length;
    this.meter.spendOnText(found.length);
    return found;
  }

  /** As `take`, after any white space. */
  token(pattern: RegExp): string | undefined {
    this.take(/\s+/y);
    return this.take(pattern);
  }

  expect(pattern: RegExp): string {
    return this.token(pattern) ?? mismatch();
  }

  reference(): Reference {
    const start = this.at;
    const opening = this.take(/\$!?\{?/y) ?? mismatch();
    const name = this.take(NAME) ?? mismatch();
    const path: Step[] = [];
    for (let step = this.#step(); step; step = this.#step()) path.push(step);
    if (opening.endsWith('{') && !this.take(/\}/y)) mismatch();
    return { kind: 'reference', text: this.text.slice(start, this.at), name, isQuiet: opening.includes('!'), path };
  }

  expression(level = 0): Expression {
    const operators = OPERATORS[level];
    if (!operators) return this.#nested(() => this.#operand());
    let left = this.expression(level + 1);
    for (let found = this.token(operators); found; found = this.token(operators)) {
      left = { kind: 'operation', operator: SYMBOLS[found] ?? found, left, right: this.expression(level + 1) };
    }
    return left;
  }

  #step(): Step | undefined {
    if (this.text[this.at] === '[') {
      return this.attempt(() => {
        this.at++;
        const args = this.#items(/\]/y);
        return args.length === 1 ? { name: 'get', args } : mismatch();
      });
    }
    const name = this.take(/\.[A-Za-z_][\w-]*/y)?.slice(1);
    if (name === undefined) return undefined;
    return this.take(/\(/y) ? { name, args: this.#items(/\)/y) } : { name };
  }

  #items(closing: RegExp, first?: Expression): Expression[] {
    if (!first && this.token(closing)) return [];
    const items = [first ?? this.expression()];
    while (this.token(/,/y)) items.push(this.expression());
    this.expect(closing);
    return items;
  }

  #nested(read: () => Expression): Expression {
    if (++this.#depth > MAX_DEPTH) throw new OverBudgetError();
    this.meter.spend(1);
    const found = read();
    this.#depth--;
    return found;
  }

  #operand(): Expression {
    if (this.token(/!(?!=)|not\b/y)) return { kind: 'not', items: [this.#nested(() => this.#operand())] };
    if (this.text[this.at] === '$') return this.reference();
    const quote = this.take(/["']/y);
    if (quote) return this.#string(quote);
    const number = this.take(NUMBER);
    if (number) return { kind: 'constant', value: /[.eE]/.test(number) ? Number(number) : BigInt(number) };
    const truth = this.take(/(?:true|false)\b/y);
    if (truth) return { kind: 'constant', value: truth === 'true' };
    if (this.take(/\[/y)) return this.#list();
    if (this.take(/\{/y)) return this.#map();
    this.expect(/\(/y);
    const inner = this.expression();
    this.expect(/\)/y);
    return inner;
  }

  /** A quote is escaped by doubling it. Only text in double quotes is a template. */
  #string(quote: string): Expression {
    const content = quote === '"' ? /[^"]*"/y : /[^']*'/y;
    const pieces: string[] = [];
    do pieces.push(this.take(content) ?? this.#unclosed());
    while (this.text[this.at] === quote && ++this.at);
    const written = pieces.join('').slice(0, -1);
    if (quote === "'") return { kind: 'constant', value: written };
    const text = written.replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
    return /[$#]/.test(text) ? { kind: 'template', text } : { kind: 'constant', value: text };
  }

  #unclosed(): never {
    this.meter.spendOnText(this.text.length - this.at);
    mismatch();
  }

  #list(): Expression {
    if (this.token(/\]/y)) return { kind: 'list', items: [] };
    const first = this.expression();
    if (!this.token(/\.\./y)) return { kind: 'list', items: this.#items(/\]/y, first) };
    const items = [first, this.expression()];
    this.expect(/\]/y);
    return { kind: 'range', items };
  }

  /** Keys and values alternate. */
  #map(): Expression {
    const items: Expression[] = [];
    while (!this.token(/\}/y)) {
      if (items.length > 0) this.expect(/,/y);
      items.push(this.expression());
      this.expect(/:/y);
      items.push(this.expression());
    }
    return { kind: 'map', items };
  }
}

/** About what throwing and catching costs. */
const STEPS_PER_MISMATCH = 20;

function mismatch(): never {
  throw MISMATCH;
}
