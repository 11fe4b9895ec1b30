import type { LeaseKind } from '../leasing/lease.ts';
import { sum } from '../model/collections.ts';
import type { LeaseOutcome } from './lease-replay.ts';

interface Tally {
  readonly leases: number;
  readonly accepted: number;
}

/** Times are in seconds. Wait (until the first run) and turnaround are means over the best-effort leases that ran. */
export interface LeaseReport extends Tally {
  readonly workload: string;
  readonly hosts: number;
  readonly kinds: Readonly<Record<LeaseKind, Tally>>;
  readonly meanWait: number;
  readonly meanTurnaround: number;
  readonly suspensions: number;
  readonly resumptions: number;
  readonly makespan: number;
}

const meanSeconds = (times: readonly number[]): number => Math.round(sum(times) / Math.max(1, times.length) / 100) / 10;

export function reportOf(workload: string, hosts: number, outcomes: readonly LeaseOutcome[]): LeaseReport {
  const ofKind = (kind: LeaseKind) => outcomes.filter(({ request }) => request.kind === kind);
  const tally = (some: readonly LeaseOutcome[]) => ({
    leases: some.length,
    accepted: some.filter(({ accepted }) => accepted).length,
  });
  const queued = ofKind('best-effort').filter(({ runs }) => runs.length > 0);
  const runs = outcomes.flatMap((outcome) => outcome.runs);
  return {
    workload,
    hosts,
    ...tally(outcomes),
    kinds: {
      immediate: tally(ofKind('immediate')),
      advance: tally(ofKind('advance')),
      'best-effort': tally(ofKind('best-effort')),
    },
    meanWait: meanSeconds(queued.map(({ request, runs }) => (runs[0]?.start ?? 0) - request.arrival)),
    meanTurnaround: meanSeconds(queued.map(({ request, runs }) => (runs.at(-1)?.end ?? 0) - request.arrival)),
    suspensions: runs.filter(({ suspendAt, end }) => suspendAt !== undefined && suspendAt < end).length,
    resumptions: sum(outcomes.map((outcome) => Math.max(0, outcome.runs.length - 1))),
    makespan: runs.reduce((last, { end }) => Math.max(last, end), 0) / 1000,
  };
}

export function formatLeaseReport(report: LeaseReport): string {
  const accepted = ({ accepted, leases }: Tally) => `${accepted} of ${leases}`;
  const rows = [
    ['Workload', `${report.workload}, on ${report.hosts} hosts`],
    ['Accepted', accepted(report)],
    ...Object.entries(report.kinds).map(([kind, tally]) => [`  ${kind}`, accepted(tally)]),
    ['Mean best-effort wait', `${report.meanWait} s`],
    ['Mean turnaround', `${report.meanTurnaround} s`],
    ['Suspensions', `${report.suspensions}, of which ${report.resumptions} resumed`],
    ['Last lease ends at', `${report.makespan} s`],
  ];
  return rows.map(([label = '', value]) => `${label.padEnd(23)}${value}\n`).join('');
}

/** One line of JSON for each lease. `hosts` follows `runs`. */
export function traceOf(outcomes: readonly LeaseOutcome[]): string {
  const lines = outcomes.map(({ request, accepted, runs }) => ({
    id: request.id,
    accepted,
    runs: runs.map(({ start, end }) => [start / 1000, end / 1000]),
    hosts: runs.map(({ hosts }) => hosts),
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
