import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, it } from 'vitest';

/** The path of a file in this repository. */
export const projectFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The path of a file in the third-party corpus, which lives beside the repository. */
export const sharedFile = (path) => projectFile(`../shared/${path}`);

/** A `describe` for suites that need something a fresh clone lacks: skipped visibly there, required in CI. */
export function describeWith(what, isPresent) {
  if (isPresent) return describe;
  if (process.env.SELVEDGE_REQUIRE_ALL) throw new Error(`This run requires ${what}.`);
  // The body is not run, so it may read what is missing.
  return (name) => it.skip(`${name} (needs ${what})`);
}

export const describeWithShared = describeWith('../shared', existsSync(sharedFile('corpus')));
