import { compact } from '../../model/collections.ts';
import type { Resources } from '../../model/domain.ts';

/** The distinct values of one variable, sorted. Undefined if it is never bound. */
type Values = readonly string[] | undefined;

/** What a query's other variables hold for one `?id`. */
export type Fields<Name extends string> = Readonly<Partial<Record<Name, readonly string[]>>>;

export const numberIn = (values: Values): number | undefined => values && Number(values[0]);

export const booleanIn = (values: Values): boolean | undefined => values && values[0] === 'true';

export function resourcesOf(cores: Values, memory: Values, disk: Values): Resources | undefined {
  return (
    (cores ?? memory ?? disk) && compact({ cores: numberIn(cores), memory: numberIn(memory), disk: numberIn(disk) })
  );
}
