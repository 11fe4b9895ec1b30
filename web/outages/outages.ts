import { call, callJson } from '../api/client.ts';
import type { Caller, FailureView, WindowView } from '../api/types.ts';
import type { Interval } from '../text/times.ts';

/** A failure mark or a maintenance window. A failure has no end. */
export interface Outage extends Interval {
  readonly id: string;
  readonly element: string;
  readonly message?: string;
}

/** How something is out of service, worst first. A domain is `impaired` when a part of it is out now. */
export const TROUBLES = ['failed', 'in-maintenance', 'impaired', 'maintenance-due'] as const;
export type Trouble = (typeof TROUBLES)[number];

export function troubleOf({ start, end }: Outage, at: string): Trouble {
  if (end === undefined) return 'failed';
  return Date.parse(start) <= Date.parse(at) ? 'in-maintenance' : 'maintenance-due';
}

/** Only operators may list the failure marks. Others see them as flags on the federation. */
export async function readOutages(caller: Caller | undefined, signal: AbortSignal): Promise<Outage[]> {
  const [{ maintenance }, marks] = await Promise.all([
    callJson<{ maintenance: WindowView[] }>('v1/maintenance', { signal }),
    caller?.role === 'operator' ? callJson<{ failures: FailureView[] }>('v1/failures', { signal }) : undefined,
  ]);
  const failures = (marks?.failures ?? []).filter(({ slice }) => slice === undefined);
  return [
    ...failures.map(({ element, since, message }) => ({ id: element, element, start: since, message })),
    ...maintenance,
  ];
}

export function endOutage({ id, element, end }: Outage): Promise<Response> {
  const path = end ? `v1/maintenance/${encodeURIComponent(id)}` : `v1/failures?${new URLSearchParams({ element })}`;
  return call(path, { method: 'DELETE' });
}
