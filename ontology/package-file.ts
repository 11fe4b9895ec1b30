import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('selvedge/package.json'));

/** The path of a file that ships with the package, the same from source and from `dist/`. */
export function packageFile(path: string): string {
  return join(root, path);
}
