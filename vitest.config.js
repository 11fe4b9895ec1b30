import { availableParallelism } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** Tests name source files, and get what was built from them. That is what users run, and Node loads it faster. */
const built = {
  name: 'built',
  enforce: 'pre',
  resolveId(name, importer) {
    const file = name.endsWith('.ts') && importer && relative(ROOT, resolve(importer, '..', name));
    return file && !file.startsWith('web') ? join(ROOT, 'dist', file.replace(/\.ts$/, '.js')) : undefined;
  },
};

export default defineConfig({
  plugins: [built],
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/build-first.js',
    setupFiles: 'test/support/each-file.js',
    isolate: false,
    // The brute-force tests make much short-lived garbage.
    execArgv: ['--min-semi-space-size=64'],
    server: { deps: { external: [/\/dist\//] } },
    // Many suites wait on servers, so none of the cores needs to be kept back.
    maxWorkers: availableParallelism(),
    maxConcurrency: 3,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
