import type { Plan } from '../../model/plan.ts';
import { type Policy, SECOND } from './policy.ts';

/** The time to move data, rounded up to whole seconds. */
export function timeToMove(megabytes: number, megabytesPerSecond: number): number {
  return Math.ceil(megabytes / megabytesPerSecond) * SECOND;
}

/** Resuming takes as long as suspending. */
export function suspendTime(plan: Plan, policy: Policy): number {
  return timeToMove(mostMemoryInOneDomain(plan), policy.suspendRate);
}

export function migrationTime(plan: Plan, policy: Policy): number {
  return timeToMove(mostMemoryInOneDomain(plan), policy.migrationRate / 8);
}

/** Domains work side by side, and each takes its machines one after another. */
function mostMemoryInOneDomain({ nodes }: Plan): number {
  const memory = new Map<string, number>();
  let most = 0;
  for (const { domain, charge } of nodes) {
    const sum = (memory.get(domain) ?? 0) + (charge.memory ?? 0);
    memory.set(domain, sum);
    most = Math.max(most, sum);
  }
  return most;
}
