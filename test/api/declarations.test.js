import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { projectFile } from '../support/requirements.js';

const { exports, dependencies, devDependencies } = JSON.parse(readFileSync(projectFile('package.json'), 'utf8'));

/** The packages that a user's compiler meets, starting from the exported declarations. */
function packagesInDeclarations() {
  const files = new Set(Object.values(exports).flatMap(({ types }) => (types ? [projectFile(types)] : [])));
  const packages = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()['"]([^'"]+)['"]/g)) {
      if (name.startsWith('.')) files.add(join(dirname(file), name.replace(/\.[jt]s$/, '.d.ts')));
      else packages.add(name.replace(/^node:.*/, 'node'));
    }
  }
  return [...packages];
}

it('exports types that need no package which a user lacks', () => {
  const isInstalled = (name) =>
    `@types/${name}` in dependencies || (name in dependencies && !(`@types/${name}` in devDependencies));
  const packages = packagesInDeclarations();
  expect(packages).toContain('n3');
  expect(packages.filter((name) => !isInstalled(name))).toEqual([]);
});
