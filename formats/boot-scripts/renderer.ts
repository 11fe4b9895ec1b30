import { Compile } from 'velocityjs';
import type { Ast, Island } from './islands.ts';
import type { Meter } from './meter.ts';
import type { Piece, Report } from './template.ts';
import { callMethod, NodeValue, propertyOf } from './values.ts';

type Reference = Extract<Ast, { type: 'references' }> & { readonly island?: Island };
type Arithmetic = Extract<Ast, { type: 'math' }>;

/** What the library mixes into `Compile`, typed by what it does: its declarations call every value a string. */
declare class Interpreter {
  constructor(pieces: readonly Piece[]);
  context: Record<string, unknown>;
  render(context: Record<string, unknown>): string;
  renderAstList(pieces?: readonly Piece[], scope?: string): string;
  getBlock(block: readonly Piece[]): string;
  setValue(ast: Ast): void;
  getLocal(ast: Reference): { readonly isLocal: boolean; readonly value: unknown };
  getReferences(ast: Reference, printed?: boolean): unknown;
  getLiteral(ast: unknown): unknown;
  getArray(ast: { readonly isRange?: boolean; readonly value: readonly unknown[] }): unknown[];
  getExpression(ast: Ast): unknown;
  evalStr(text: string): string;
  contextId: string;
  runState: { break: boolean; readonly stop: boolean };
}

const isScalar = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

/**
 * The library's interpreter, confined. Left alone it calls any JavaScript method of any value and builds ranges and
 * strings of any size. Here every lookup goes through `values.ts`, and all work is metered.
 */
export class Renderer extends (Compile as unknown as typeof Interpreter) {
  /** Where references inside directives and strings are reported. */
  #place: Island = { text: '', line: 1 };
  #stringDepth = 0;

  constructor(
    readonly pieces: readonly Piece[],
    readonly meter: Meter,
    readonly report: Report,
    readonly parseString: (text: string) => readonly Piece[],
  ) {
    super(pieces);
    // The library would finish the round after a `#break`.
    this.runState = {
      break: false,
      get stop() {
        return this.break;
      },
    };
  }

  override renderAstList(pieces = this.pieces, scope?: string): string {
    this.meter.spend(1 + pieces.length);
    for (const piece of pieces) if (typeof piece === 'string') this.meter.spendOnText(piece.length);
    return super.renderAstList(pieces, scope);
  }

  override getBlock(block: readonly Piece[]): string {
    this.meter.spend(block.length);
    this.#enter(block[0]);
    return super.getBlock(block);
  }

  override setValue(ast: Ast): void {
    this.#enter(ast);
    super.setValue(ast);
  }

  override getReferences(ast: Reference, printed = false): unknown {
    this.#enter(ast);
    const place = this.#place;
    const { isLocal, value: local } = this.getLocal(ast);
    const root = isLocal ? local : this.context[ast.id];
    const text = ast.island?.text ?? '';
    if (text.startsWith('\\')) return this.#print(root === undefined ? text : text.slice(1));
    const value = this.#follow(root, ast);
    // A bare node name is more likely the shell's variable; a loop's node is not.
    const printable = isScalar(value) || (value instanceof NodeValue && (isLocal || ast.path !== undefined));
    if (printed ? printable : value !== undefined) return printed ? this.#print(`${value}`) : value;
    if (printed && ast.leader === '$!' && root !== undefined) return '';
    if (ast.path?.some(({ type }) => root !== undefined || type === 'method')) {
      this.report('boot-script-unresolved', place);
    }
    return printed ? this.#print(text) : undefined;
  }

  override getLiteral(ast: unknown): unknown {
    this.meter.spend(1);
    return super.getLiteral(ast);
  }

  override getArray(ast: Parameters<Interpreter['getArray']>[0]): unknown[] {
    if (!ast.isRange) return super.getArray(ast);
    const [first, last] = ast.value.map((end) => (typeof end === 'object' ? this.getLiteral(end) : Number(end)));
    if (!Number.isSafeInteger(first) || !Number.isSafeInteger(last)) {
      this.report('boot-script-unresolved', this.#place);
      return [];
    }
    this.meter.spend(Math.abs((last as number) - (first as number)));
    return super.getArray({ isRange: true, value: [first, last] });
  }

  override getExpression(ast: Ast): unknown {
    const value = ast.type === 'math' && ast.operator === '/' ? this.#divide(ast) : super.getExpression(ast);
    this.meter.spend(1);
    if (typeof value === 'string') this.meter.spendOnText(value.length);
    // An operator would turn a list into text, at a cost that nothing bounds.
    return isScalar(value) || !value || value instanceof NodeValue ? value : {};
  }

  override evalStr(text: string): string {
    this.#stringDepth++;
    const rendered = this.renderAstList(this.parseString(text), this.contextId);
    this.#stringDepth--;
    return rendered;
  }

  /** Velocity divides whole numbers to a whole number. */
  #divide({ expression }: Arithmetic): number | undefined {
    const [dividend = 0, divisor = 0] = expression.map((operand) => Number(this.getExpression(operand)));
    if (divisor === 0) return undefined;
    return Number.isInteger(dividend) && Number.isInteger(divisor)
      ? Math.trunc(dividend / divisor)
      : dividend / divisor;
  }

  #enter(piece: Piece | undefined): void {
    if (this.#stringDepth === 0) this.#place = (piece as Reference).island ?? this.#place;
  }

  #follow(root: unknown, { path = [] }: Reference): unknown {
    this.meter.spend(1 + path.length);
    let value = root;
    for (const step of path) {
      if (step.type === 'method') {
        const values = (step.args || []).map((argument) => this.getLiteral(argument));
        value = callMethod(value, step.id, values, this.meter);
      } else value = propertyOf(value, step.type === 'index' ? this.getLiteral(step.id) : step.id);
    }
    return value;
  }

  #print(text: string): string {
    this.meter.spendOnText(text.length);
    return text;
  }
}
