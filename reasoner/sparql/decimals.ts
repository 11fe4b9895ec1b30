import type * as Sparql from '@traqula/rules-sparql-1-2';
import { iri } from '../../ontology/terms.ts';
import { call, loc, named, text } from './tree.ts';

/*
 * The engine gives no value for a product or a quotient of decimals that it cannot hold exactly in 18 places, such as
 * `1 / 3 * 1.5`, nor for `0 * 1.5`. In a filter, no value counts as false, so a limit would let violations through.
 * Each such calculation is therefore followed by the same one in floating point, which is used if the first fails.
 */

interface Calculation {
  readonly exact: Sparql.Expression;
  /** The same in floating point. */
  readonly rough: Sparql.Expression;
}

const calculations = new WeakMap<Sparql.Expression, Calculation>();

const asDouble = (number: Sparql.Expression): Sparql.Expression =>
  call('*', text('1', named(iri('xsd:double'))), number);

/** This fails for infinity, so a division by zero is still an error. */
function asDecimal(number: Sparql.Expression): Sparql.Expression {
  const cast = named(iri('xsd:decimal'));
  return { type: 'expression', subType: 'functionCall', function: cast, args: [number], distinct: false, loc };
}

/** For each operation of a tree, the innermost first. A whole run of arithmetic gets one fallback, not one for each step. */
export function withRoughFallback(operation: Sparql.ExpressionOperation): Sparql.Expression {
  const { operator, args } = operation;
  const continuesRun = (operator === '+' || operator === '-') && args.some((part) => calculations.has(part));
  if (operator !== '*' && operator !== '/' && !continuesRun) return operation;
  const parts = args.map((part) => calculations.get(part) ?? { exact: part, rough: asDouble(part) });
  const exact = call(operator, ...parts.map((part) => part.exact));
  const [left, right] = parts.map((part) => part.rough) as [Sparql.Expression, Sparql.Expression];
  // Dividing by infinity would hide a division by zero in the divisor.
  const mayBeInfinite = operator === '/' && calculations.has(args[1] as Sparql.Expression);
  const rough = call(operator, left, mayBeInfinite ? asDecimal(right) : right);
  const either = call('coalesce', exact, asDecimal(rough));
  calculations.set(either, { exact, rough });
  return either;
}
