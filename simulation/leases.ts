import { DEFAULT_POLICY } from '../leasing/scheduler/policy.ts';
import type { Text } from '../ontology/text.ts';
import { replayLeases } from './lease-replay.ts';
import { formatLeaseReport, type LeaseReport, reportOf, traceOf } from './lease-report.ts';
import { siteOf } from './lease-site.ts';
import { readLeaseWorkload } from './lease-workload.ts';

export interface LeaseSimulationOptions {
  /** Has the hosts, in place of the trace's own. */
  readonly site?: Pick<Text, 'name' | 'text'> | undefined;
  readonly preemption?: boolean;
  /** In Mbit/s. Absent means that images need no transfer. */
  readonly transferRate?: number;
}

export interface LeaseSimulation {
  readonly report: LeaseReport;
  /** The report, for people. */
  readonly text: string;
  readonly trace: string;
}

/** Replays an LWF trace through the broker's scheduler. */
export function simulateLeases(
  document: Pick<Text, 'name' | 'text'>,
  { preemption = false, transferRate, site: hosts }: LeaseSimulationOptions = {},
): LeaseSimulation {
  const workload = readLeaseWorkload(document, hosts);
  const site = siteOf(workload, document.name);
  const outcomes = replayLeases(site, workload.requests, { ...DEFAULT_POLICY, preemption, transferRate });
  const report = reportOf(workload.name, site.substrate.domains.length, outcomes);
  return { report, text: formatLeaseReport(report), trace: traceOf(outcomes) };
}
