const TOKEN_KEY = 'selvedge-token';

/** Raises `unauthenticated` when the server wants a token that it was not given. */
export const session = new EventTarget();

/** The token lasts as long as the tab, and is never put in a URL or a cookie. */
export const storedToken = (): string | null => sessionStorage.getItem(TOKEN_KEY);

export function storeToken(token: string | undefined): void {
  if (token === undefined) sessionStorage.removeItem(TOKEN_KEY);
  else sessionStorage.setItem(TOKEN_KEY, token);
}
