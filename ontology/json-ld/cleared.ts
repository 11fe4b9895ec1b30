import type { Json } from '../json.ts';
import { UnreadableError } from '../unreadable.ts';

/**
 * JSON-LD ignores a key whose value is null or an empty list. In a change, that would leave standing a constraint that
 * its writer meant to clear. So an empty list unsets its key. Null is refused, since some programs write it for every
 * field that they leave alone.
 */
export function spellOutCleared({ value, wordLines }: Json, name: string): void {
  const changes: unknown[] = [Object(value).changes ?? []].flat();
  for (const change of changes.map((one): Record<string, unknown> => Object(one))) {
    for (const [key, stated] of Object.entries(change)) {
      if (stated === null) {
        const problem = `"${key.slice(0, 80)}" is null in a change; leave it out to keep it, or name it in "unset" to clear it`;
        throw new UnreadableError(name, problem, wordLines.get(key));
      }
      if (key === 'unset' || !Array.isArray(stated) || stated.length > 0) continue;
      delete change[key];
      change.unset = [change.unset ?? [], key].flat();
    }
  }
}
