import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { CallerContext, session, signOut, storedToken, storeToken, welcome } from './api/session.ts';
import type { Caller } from './api/types.ts';
import { useResource } from './api/use-task.ts';
import { Trouble } from './parts/marks.tsx';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

/** Signing in or out starts the console afresh, so nothing of one caller is left for the next. */
export function App(): JSX.Element {
  const [isLockedOut, setLockedOut] = useState(false);
  useLayoutEffect(() => session.addEventListener('unauthenticated', () => setLockedOut(true)), []);

  function enter(token: string): void {
    storeToken(token);
    setLockedOut(false);
  }

  function leave(): void {
    signOut();
    setLockedOut(true);
  }

  if (isLockedOut) return <SignIn wasRefused={storedToken() !== null} onToken={enter} />;
  return <SignedIn onSignOut={storedToken() === null ? undefined : leave} />;
}

function SignedIn({ onSignOut }: { readonly onSignOut?: () => void }): JSX.Element {
  const { value: caller, problem } = useResource<Caller>('v1/caller');
  // Before the pages read their drafts and their address.
  useMemo(() => caller && welcome(caller), [caller]);
  if (!caller) return <Trouble problem={problem} />;
  return (
    <CallerContext.Provider value={caller}>
      <Shell onSignOut={onSignOut} />
    </CallerContext.Provider>
  );
}
