import type { Expression, Reference } from './expressions.ts';
import { MAX_DEPTH, type Meter, OverBudgetError } from './meter.ts';
import { callMethod, propertyOf, UNKNOWN } from './methods.ts';
import { operate } from './operators.ts';
import type { Piece, Place, Report } from './template.ts';
import { holdsMachine, LoopValue, textOf, type Value } from './values.ts';

type Of<Kind> = Extract<Piece | Expression, { kind: Kind }>;

/** Evaluates a template for one machine, by the rules of Apache Velocity 1.7. All its work is metered. */
export class Renderer {
  readonly #variables = new Map<string, Value>();
  #output: string[] = [];
  #exit: 'break' | 'stop' | undefined;
  /** Where references inside directives and strings are reported. */
  #place: Place = { text: '', line: 1 };
  #stringDepth = 0;

  constructor(
    private readonly given: (name: string) => Value,
    private readonly meter: Meter,
    private readonly report: Report,
    private readonly parse: (text: string) => readonly Piece[],
  ) {}

  render(template: string): string {
    const outer = this.#output;
    this.#output = [];
    this.#run(this.parse(template));
    const text = this.#output.join('');
    this.#output = outer;
    return text;
  }

  #run(pieces: readonly Piece[]): void {
    for (const piece of pieces) {
      if (this.#exit) return;
      this.meter.spend(1);
      if (typeof piece === 'string') {
        this.#write(piece);
        continue;
      }
      this.#enter(piece);
      if (piece.kind === 'print') this.#write(this.#printed(piece));
      else if (piece.kind === 'foreach') this.#loop(piece);
      else if (piece.kind === 'if') this.#choose(piece);
      // Velocity never assigns a null.
      else if (piece.kind === 'set') this.#variables.set(piece.name, this.#value(piece.value) ?? this.#get(piece.name));
      else this.#exit = piece.kind;
    }
  }

  #enter(place: Place): void {
    if (this.#stringDepth === 0) this.#place = place;
  }

  #write(text: string): void {
    this.meter.spendOnText(text.length);
    this.#output.push(text);
  }

  #get(name: string): Value {
    return this.#variables.get(name) ?? this.given(name);
  }

  #choose({ branches }: Of<'if'>): void {
    const taken = branches.find((branch) => {
      this.#enter(branch);
      return !branch.test || this.#holds(branch.test);
    });
    this.#run(taken?.body ?? []);
  }

  #loop({ name, items, body }: Of<'foreach'>): void {
    const source = this.#value(items);
    const isCollection = source instanceof Map || Array.isArray(source);
    const values = isCollection ? [...source.values()] : [];
    if (!isCollection) this.report('unresolved', this.#place);
    this.meter.spend(values.length);
    const names = [name, 'foreach', 'velocityCount', 'velocityHasNext'];
    const outer = names.map((each) => this.#variables.get(each));
    for (const [index, value] of values.entries()) {
      const loop = new LoopValue(index, values.length, outer[1]);
      const inner = [value, loop, BigInt(index + 1), index + 1 < values.length];
      for (const [position, each] of names.entries()) this.#variables.set(each, inner[position]);
      this.#run(body);
      if (this.#exit) break;
    }
    if (this.#exit === 'break') this.#exit = undefined;
    for (const [position, each] of names.entries()) this.#variables.set(each, outer[position]);
  }

  /** Backslashes count only before a reference that has a value. Each pair then gives one, and an odd one escapes it. */
  #printed({ reference, backslashes }: Of<'print'>): string {
    const isEscaped = backslashes % 2 === 1;
    const value = this.#follow(reference, !reference.isQuiet && !isEscaped);
    const pairs = '\\'.repeat(backslashes >> 1);
    if (isEscaped) return `${pairs}${value === undefined ? '\\' : ''}${reference.text}`;
    if (value === undefined) return pairs + pairs + (reference.isQuiet ? '' : reference.text);
    // A node's bare name is more likely the shell's variable.
    const isShells = reference.path.length === 0 && this.#variables.get(reference.name) === undefined;
    const text = this.#text(value);
    return isShells && holdsMachine(value) ? pairs + pairs + reference.text : pairs + text;
  }

  #text(value: Value): string {
    if (holdsMachine(value)) this.report('machine', this.#place);
    return textOf(value, this.meter);
  }

  /** A name with no value is taken for the shell's, unless a method is called on it. */
  #follow({ name, path }: Reference, mustResolve = false): Value {
    this.meter.spend(1 + path.length);
    let value = this.#get(name);
    const isMeant = value !== undefined || path.some((step) => step.args && step.name !== 'get');
    for (const step of path) {
      if (value === undefined) break;
      const args = step.args?.map((argument) => this.#value(argument));
      const result = args ? callMethod(value, step.name, args, this.meter) : propertyOf(value, step.name, this.meter);
      if (result === UNKNOWN) this.report('unresolved', this.#place);
      value = result === UNKNOWN ? undefined : result;
    }
    if (value === undefined && isMeant && mustResolve) this.report('unresolved', this.#place);
    return value;
  }

  /** A reference is true unless it is null or false. Text, numbers and sums that are written in place are false. */
  #holds(expression: Expression): boolean {
    // A sum is not even worked out, so the calls in it are not made.
    if (expression.kind === 'operation' && '+-*/%'.includes(expression.operator)) return false;
    const value = this.#value(expression);
    return expression.kind === 'reference' ? value !== undefined && value !== false : value === true;
  }

  #value(expression: Expression): Value {
    this.meter.spend(1);
    switch (expression.kind) {
      case 'constant':
        return expression.value;
      case 'reference':
        return this.#follow(
          expression,
          expression.path.some(({ name }) => name === 'IP'),
        );
      case 'template':
        return this.#interpolate(expression.text);
      case 'operation':
        return this.#operate(expression);
      case 'not':
        return !this.#holds(expression.items[0] as Expression);
      default:
        return this.#collect(
          expression.kind,
          expression.items.map((item) => this.#value(item)),
        );
    }
  }

  #interpolate(text: string): string {
    if (++this.#stringDepth > MAX_DEPTH) throw new OverBudgetError();
    const result = this.render(text);
    this.#stringDepth--;
    return result;
  }

  #operate({ operator, left, right }: Of<'operation'>): Value {
    if (operator === '&&') return this.#holds(left) && this.#holds(right);
    if (operator === '||') return this.#holds(left) || this.#holds(right);
    const [one, other] = [this.#value(left), this.#value(right)];
    if (operator !== '+' || (typeof one !== 'string' && typeof other !== 'string'))
      return operate(operator, one, other, this.meter);
    // Joined to text, a reference with no value stands for itself.
    const part = (value: Value, written: Expression): string => {
      if (value === undefined && written.kind !== 'reference') this.report('unresolved', this.#place);
      return value === undefined ? (written.kind === 'reference' ? written.text : '') : this.#text(value);
    };
    return part(one, left) + part(other, right);
  }

  #collect(kind: 'list' | 'range' | 'map', values: Value[]): Value {
    if (kind === 'list') return values;
    if (kind === 'map') return new Map(values.flatMap((key, at) => (at % 2 === 0 ? [[key, values[at + 1]]] : [])));
    const [first, last] = values.map((end) => (typeof end === 'number' ? BigInt(Math.trunc(end)) : end));
    if (typeof first !== 'bigint' || typeof last !== 'bigint') return void this.report('unresolved', this.#place);
    const length = Math.abs(Number(last - first)) + 1;
    this.meter.spend(length);
    return Array.from({ length }, (_, offset) => first + BigInt(last < first ? -offset : offset));
  }
}
