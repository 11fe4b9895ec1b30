import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { session, storedToken, storeToken } from './api/session.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

/** Signing in or out starts the console afresh, so nothing of one caller is left for the next. */
export function App(): JSX.Element {
  const [isLockedOut, setLockedOut] = useState(false);
  useLayoutEffect(() => session.addEventListener('unauthenticated', () => setLockedOut(true)), []);

  function changeToken(token: string | undefined): void {
    storeToken(token);
    setLockedOut(token === undefined);
  }

  if (isLockedOut) return <SignIn wasRefused={storedToken() !== null} onToken={changeToken} />;
  return <Shell onSignOut={storedToken() === null ? undefined : () => changeToken(undefined)} />;
}
