import type { Meter } from './meter.ts';
import { textOf, type Value } from './values.ts';

const isNumber = (value: Value): value is bigint | number => typeof value === 'bigint' || typeof value === 'number';

/** Numbers are equal by their value, and things of different kinds by their text. */
export function equals(left: Value, right: Value, meter: Meter): boolean {
  if (left === undefined || right === undefined || left === right) return left === right;
  if (isNumber(left) && isNumber(right)) return left <= right && left >= right;
  return textOf(left, meter) === textOf(right, meter);
}

/** What a comparison or arithmetic gives. Only numbers have an order. Undefined is Velocity's null. */
export function operate(operator: string, left: Value, right: Value, meter: Meter): Value {
  if (operator === '==' || operator === '!=') return equals(left, right, meter) === (operator === '==');
  const isOrder = /^[<>]/.test(operator);
  if (!isNumber(left) || !isNumber(right)) return isOrder ? false : undefined;
  if (isOrder) return { '<': left < right, '<=': left <= right, '>': left > right, '>=': left >= right }[operator];
  if ((operator === '/' || operator === '%') && Number(right) === 0) return undefined;
  if (typeof left === 'number' || typeof right === 'number') return calculate(operator, Number(left), Number(right));
  // Whole numbers have no greatest value, so they cost what their digits would.
  meter.spendOnText(left.toString(16).length * right.toString(16).length);
  return calculate(operator, left, right);
}

/** The operators mean the same for both kinds of number, except that whole numbers divide to a whole number. */
function calculate<N extends bigint | number>(operator: string, left: N, right: N): N {
  const [a, b] = [left as number, right as number];
  if (operator === '+') return (a + b) as N;
  if (operator === '-') return (a - b) as N;
  if (operator === '*') return (a * b) as N;
  return (operator === '/' ? a / b : a % b) as N;
}
