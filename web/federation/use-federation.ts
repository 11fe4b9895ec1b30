import { useContext, useEffect } from 'preact/hooks';
import { callJson, type Problem } from '../api/client.ts';
import { useChanges } from '../api/live.ts';
import { CallerContext } from '../api/session.ts';
import type { FederationView } from '../api/types.ts';
import { useTask } from '../api/use-task.ts';
import { readOutages } from '../outages/outages.ts';
import { Federation } from './federation.ts';

/** Advertisements and failure marks change without an event. The page that shows them looks more often. */
const REFRESH_MS = { federation: 5000, elsewhere: 30_000 };

/** The federation as it stands: read again on each page, and after bookings on the page that shows load. */
export function useFederation(page: string): { federation?: Federation; problem?: Problem } {
  const caller = useContext(CallerContext);
  const { value: federation, problem, run } = useTask<Federation>();
  const reload = (): Promise<void> =>
    run(async (signal) => {
      const view = callJson<FederationView>('v1/federation', { signal });
      return new Federation(...(await Promise.all([view, readOutages(caller, signal)])));
    });

  useEffect(() => void reload(), [page]);
  // Counted anew from each answer, so that the page does not ask twice in a row.
  useEffect(() => {
    const pause = REFRESH_MS[page === 'federation' || problem ? 'federation' : 'elsewhere'];
    const timer = setInterval(() => document.hidden || reload(), pause);
    return () => clearInterval(timer);
  }, [page, federation, problem]);
  useChanges((changes) =>
    changes.some(
      (change) => !change || change.event === 'maintenance' || (page === 'federation' && change.event !== 'progress'),
    )
      ? reload()
      : undefined,
  );
  return { federation, problem };
}
