import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const BUILD = fileURLToPath(new URL('../../scripts/build.js', import.meta.url));

function build() {
  execFileSync(process.execPath, [BUILD], { stdio: 'inherit' });
}

/** Builds before a run of the tests, and before each rerun in watch mode. */
export function setup(project) {
  build();
  project.onTestsRerun(build);
}
