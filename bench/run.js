// Runs the benchmarks one after another, or those that are named: `npm run bench -- paths workloads`.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const all = readdirSync(here('.'))
  .filter((file) => file.endsWith('.js') && !['run.js', 'measure.js', 'conformance.js'].includes(file))
  .map((file) => file.slice(0, -3));
const names = process.argv.length > 2 ? process.argv.slice(2) : all;

if (names.some((name) => !all.includes(name))) {
  console.error(`The benchmarks are: ${all.join(', ')}.`);
  process.exit(2);
}
if (!existsSync(here('../../shared'))) console.error('Most benchmarks need the corpus in ../shared, which is missing.');
for (const name of names) {
  console.log(`\n== ${name}`);
  if (spawnSync(process.execPath, [here(`${name}.js`)], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
