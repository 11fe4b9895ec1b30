import { createHash } from 'node:crypto';

/** A name of hexadecimal digits that stands for the parts, whatever characters they hold. */
export function digest(parts: readonly unknown[], digits: number): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, digits);
}
