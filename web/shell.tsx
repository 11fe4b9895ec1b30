import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { type Connection, useEventStream } from './api/live.ts';
import { CallerContext } from './api/session.ts';
import { CircuitPage } from './circuit/circuit-page.tsx';
import { FederationPage } from './federation/federation-page.tsx';
import { useFederation } from './federation/use-federation.ts';
import { addressOf, useAddress } from './parts/address.ts';
import { Trouble } from './parts/marks.tsx';
import { PlanPage } from './plan/plan-page.tsx';
import { QueryPage } from './query/query-page.tsx';
import { ReferencePage } from './reference/reference-page.tsx';
import { SlicesPage } from './slices/slices-page.tsx';

const PAGES = {
  federation: 'Federation',
  circuit: 'Circuit',
  plan: 'Plan',
  slices: 'Slices',
  query: 'Query',
  api: 'API',
};
type Page = keyof typeof PAGES;

const CONNECTIONS: Readonly<Record<Connection, string>> = {
  connecting: '',
  live: 'Live',
  offline: 'Reconnecting…',
  forbidden: '',
};

export function Shell({ onSignOut }: { readonly onSignOut?: () => void }): JSX.Element {
  const caller = useContext(CallerContext);
  const address = useAddress();
  const page = Object.hasOwn(PAGES, address.page) ? (address.page as Page) : 'federation';
  const connection = useEventStream();
  const { federation, problem } = useFederation(page);
  const visited = useRef(new Set<Page>()).current.add(page);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.scrollTo(0, 0);
    document.title = `${PAGES[page]} · Selvedge`;
  }, [page]);

  // The pages with an editor are hidden rather than removed, so that they keep their text and their answer.
  return (
    <>
      <header class="masthead">
        <h1 class="brand">
          <img src="console/icon.svg" alt="" />
          Selvedge
        </h1>
        <nav aria-label="Pages">
          {Object.entries(PAGES).map(([name, title]) => (
            <a key={name} href={addressOf(name)} aria-current={name === page ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class={`connection ${connection}`} role="status">
          {CONNECTIONS[connection]}
        </span>
        {onSignOut && (
          <button type="button" title={`Signed in as ${caller?.name}`} onClick={onSignOut}>
            Sign out
          </button>
        )}
      </header>
      <Trouble problem={problem} />
      <main ref={main}>
        {federation && page === 'federation' && <FederationPage federation={federation} selected={address.item} />}
        {federation && page === 'circuit' && <CircuitPage federation={federation} />}
        {federation && visited.has('plan') && <PlanPage federation={federation} hidden={page !== 'plan'} />}
        {federation && page === 'slices' && <SlicesPage federation={federation} selected={address.item} />}
        {visited.has('query') && <QueryPage hidden={page !== 'query'} />}
        {page === 'api' && <ReferencePage />}
      </main>
    </>
  );
}
