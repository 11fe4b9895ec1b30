// Online embedding on the Virne benchmark, beside its published and measured baselines; then on other seeds and loads.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { COMMAND } from '../test/support/server.js';
import { seededChance } from './measure.js';

/** See docs/benchmarks.md for where these come from. */
const BASELINES = {
  wx100: { record: 781, revenue: 143_177, milliseconds: 3.18 },
  geant: { record: 604, revenue: 90_574, milliseconds: 1.56 },
  brain: { record: 589, revenue: 80_205, milliseconds: 3.7 },
};

const simulate = (workload) =>
  JSON.parse(
    execFileSync(process.execPath, [COMMAND, 'simulate', '-', '--format', 'json'], { input: JSON.stringify(workload) }),
  );

/** The same requests in another order, arriving `load` times as fast. */
function varied(workload, seed, load) {
  const chance = seededChance(seed);
  const shuffled = workload.requests.map((request) => [chance(), request]).sort(([a], [b]) => a - b);
  const requests = workload.requests.map(({ id, arrival }, index) => ({
    ...shuffled[index][1],
    id,
    arrival: arrival / load,
  }));
  return { ...workload, requests };
}

const rows = {};
for (const [name, baseline] of Object.entries(BASELINES)) {
  const workload = JSON.parse(
    readFileSync(fileURLToPath(new URL(`../../shared/workloads/embedding/${name}.json`, import.meta.url))),
  );
  const row = ({ accepted, revenue, revenueToCost, millisecondsPerRequest }) => ({
    accepted,
    revenue,
    revenueToCost,
    ms: +millisecondsPerRequest.toFixed(2),
  });
  rows[name] = {
    ...row(simulate(workload)),
    record: baseline.record,
    'best heuristic revenue': baseline.revenue,
    'Virne ms': baseline.milliseconds,
  };
  rows[`${name}, reordered`] = row(simulate(varied(workload, 1, 1)));
  rows[`${name}, twice the load`] = row(simulate(varied(workload, 2, 2)));
}
console.table(rows);
