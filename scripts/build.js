// Brings dist/ up to date with the source. It takes under a second when little has changed, so every test run begins
// with it: tests run what is in dist/, even where they name a source file.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const DIST = join(ROOT, 'dist');

function compile() {
  const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')));
  const { status } = spawnSync(process.execPath, [tsc], { cwd: ROOT, stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

/** The compiler leaves behind what it once made of a file that has since been moved or deleted. */
function removeOrphans() {
  for (const file of readdirSync(DIST, { recursive: true })) {
    const source = file.replace(/\.(js|d\.ts)$/, '.ts');
    if (source !== file && !existsSync(join(ROOT, source))) rmSync(join(DIST, file));
  }
}

function bundleConsole() {
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: [
      'web/main.tsx',
      'web/index.html',
      'web/icon.svg',
      { in: 'web/graph/layout-worker.ts', out: 'layout-worker' },
    ],
    bundle: true,
    minify: true,
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/web',
    logLevel: 'warning',
  });
}

compile();
removeOrphans();
bundleConsole();
