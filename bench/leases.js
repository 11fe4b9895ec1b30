// The scheduler on a trace of 2,000 leases, beside Haizea's figures. Each run is a new process, so start-up counts.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { cpuTime } from './measure.js';

const HAIZEA = [
  { mode: 'backfilling', preemption: false, cpu: 30, accepted: 1934, meanWait: 754, meanTurnaround: 3938 },
  { mode: 'with preemption', preemption: true, cpu: 38, accepted: 1952, meanWait: 483, meanTurnaround: 3775 },
];
const RUNS = 5;

async function replay(preemption) {
  const { simulateLeases } = await import('../dist/simulation/leases.js');
  const text = readFileSync(new URL('../../shared/workloads/leases/mixed-2000.lwf', import.meta.url), 'utf8');
  const { report } = simulateLeases({ name: 'mixed-2000.lwf', text }, { preemption });
  console.log(JSON.stringify({ ...report, cpu: cpuTime() / 1000 }));
}

function compare() {
  const row = (label, ...cells) => console.log(label.padEnd(26) + cells.map((cell) => `${cell}`.padStart(12)).join(''));
  const show = (label, { cpu, accepted, meanWait, meanTurnaround }) =>
    row(label, `${cpu.toFixed(2)} s`, accepted, `${Math.round(meanWait)} s`, `${Math.round(meanTurnaround)} s`);
  row('mixed-2000', 'CPU', 'accepted', 'wait', 'turnaround');
  for (const haizea of HAIZEA) {
    const run = () =>
      JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), `${haizea.preemption}`]));
    const ours = Array.from({ length: RUNS }, run).sort((a, b) => a.cpu - b.cpu)[RUNS >> 1];
    if (ours.resumptions !== ours.suspensions) throw new Error('A suspended lease was never resumed.');
    show(`Haizea, ${haizea.mode}`, haizea);
    show(`Selvedge, ${haizea.mode}`, ours);
    console.log(`  ${(haizea.cpu / ours.cpu).toFixed(0)} times as fast; ${ours.suspensions} suspensions, all resumed`);
  }
}

if (process.argv[2] === undefined) compare();
else await replay(process.argv[2] === 'true');
