// Online embedding on the Virne benchmark, beside its published and measured baselines; then reshuffled and overloaded.
// With `--fitting`, it replays the workloads that constants are fitted on instead.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { COMMAND } from '../test/support/server.js';
import { FITTING, reshuffled } from './embedding/workloads.js';

/** See docs/benchmarks.md for where these come from. */
const BASELINES = {
  wx100: { record: 781, revenue: 143_177, milliseconds: 3.18, trial: 864 },
  geant: { record: 604, revenue: 90_574, milliseconds: 1.56, trial: 737 },
  brain: { record: 589, revenue: 80_205, milliseconds: 3.7, trial: 804 },
};

function simulate(workload) {
  const output = execFileSync(process.execPath, [COMMAND, 'simulate', '-', '--format', 'json'], {
    input: JSON.stringify(workload),
  });
  const { accepted, revenue, revenueToCost, millisecondsPerRequest } = JSON.parse(output);
  return { accepted, revenue, revenueToCost, ms: +millisecondsPerRequest.toFixed(2) };
}

function* reported() {
  for (const [name, { record, revenue, milliseconds, trial }] of Object.entries(BASELINES)) {
    const workload = JSON.parse(
      readFileSync(new URL(`../../shared/workloads/embedding/${name}.json`, import.meta.url)),
    );
    yield [name, { ...simulate(workload), record, 'best heuristic revenue': revenue, 'Virne ms': milliseconds }];
    for (const seed of [1, 2, 3])
      yield [`${name}, reshuffled ${seed}`, { ...simulate(reshuffled(workload, seed)), 'greedy trial': trial }];
  }
}

const fitting = () => Object.entries(FITTING).map(([name, workload]) => [name, simulate(workload)]);
console.table(Object.fromEntries(process.argv.includes('--fitting') ? fitting() : reported()));
