import { createContext } from 'preact';
import { useState } from 'preact/hooks';
import type { Caller } from './types.ts';

const TOKEN_KEY = 'selvedge-token';
const CALLER_KEY = 'selvedge-caller';
const DRAFT_PREFIX = 'selvedge-draft-';

/** Raises `unauthenticated` when the server wants a token that it was not given. */
export const session = new EventTarget();

/** Who is signed in. */
export const CallerContext = createContext<Caller | undefined>(undefined);

/** The token lasts as long as the tab, and is never put in a URL or a cookie. */
export const storedToken = (): string | null => sessionStorage.getItem(TOKEN_KEY);

export const storeToken = (token: string): void => sessionStorage.setItem(TOKEN_KEY, token);

/** Forgets the token, the drafts and what was open, so that the next person finds nothing of this one's. */
export function signOut(): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith('selvedge-')) sessionStorage.removeItem(key);
  history.replaceState(null, '', location.hash.split('/', 2).join('/') || '#/');
}

/** Someone whose token has lapsed keeps their drafts when they come back with another. Anyone else starts afresh. */
export function welcome({ name }: Caller): void {
  const [last, token] = [sessionStorage.getItem(CALLER_KEY), storedToken()];
  if (last !== null && last !== name) signOut();
  if (token !== null) storeToken(token);
  sessionStorage.setItem(CALLER_KEY, name);
}

/** An editor's text, which outlasts a reload. Like the token it is kept for this tab only, as it may hold passwords. */
export function useDraft(name: string, initial = ''): [text: string, setText: (text: string) => void] {
  const key = DRAFT_PREFIX + name;
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? initial);
  function keep(changed: string): void {
    setText(changed);
    // A text too large to store must not come back as an older one.
    sessionStorage.removeItem(key);
    try {
      sessionStorage.setItem(key, changed);
    } catch {
      // It then lasts only until the next reload.
    }
  }
  return [text, keep];
}
