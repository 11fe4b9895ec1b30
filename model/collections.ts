/** Orders by code unit, which is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const byId = (a: { readonly id: string }, b: { readonly id: string }): number => compareText(a.id, b.id);

export const sortedSet = (values: Iterable<string>): string[] => [...new Set(values)].sort();

export function addTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  lists.get(key)?.push(value) ?? lists.set(key, [value]);
}

/** The items that share a key, in the order in which each key first appears. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return [...groups.values()];
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The index of the first of `length` items for which `isReached` holds, given that it holds for all later ones. */
export function firstIndex(length: number, isReached: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The starting points and all that `next` leads to from them, nearest first. */
export function reachable<T>(starts: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const found = new Set(starts);
  for (const from of found) for (const to of next(from)) found.add(to);
  return found;
}

/** Leaves out the fields that are undefined, so that records compare and serialise alike. */
export function compact<T extends object>(record: T): T {
  const fields: Partial<T> = {};
  for (const key in record) if (record[key] !== undefined) fields[key] = record[key];
  return fields as T;
}

export const unlessEmpty = <T>(values: readonly T[] | undefined): readonly T[] | undefined =>
  values?.length ? values : undefined;
