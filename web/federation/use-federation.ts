import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { Problem } from '../api/client.ts';
import { useChanges } from '../api/live.ts';
import type { FederationView } from '../api/types.ts';
import { useResource } from '../api/use-task.ts';
import { Federation } from './federation.ts';

/** Advertisements and failure marks change without an event. The page that shows them looks more often. */
const REFRESH_MS = { federation: 5000, elsewhere: 30_000 };

/** The federation as it stands: read again on each page, and after bookings on the page that shows load. */
export function useFederation(page: string): { federation?: Federation; problem?: Problem } {
  const { value, problem, reload } = useResource<FederationView>('v1/federation');
  const firstPage = useRef<string | undefined>(page);
  useEffect(() => {
    if (page !== firstPage.current) void reload();
    firstPage.current = undefined;
    const timer = setInterval(
      () => document.hidden || reload(),
      REFRESH_MS[page === 'federation' ? page : 'elsewhere'],
    );
    return () => clearInterval(timer);
  }, [page, reload]);
  useChanges((changes) =>
    changes.some((change) => !change || (page === 'federation' && change.event !== 'progress')) ? reload() : undefined,
  );
  return { federation: useMemo(() => value && new Federation(value), [value]), problem };
}
