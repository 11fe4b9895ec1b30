import { session, storedToken } from './session.ts';
import type { Reason } from './types.ts';

/** A call that was refused or never answered, in the shape of the server's problem documents. */
export class Problem extends Error {
  constructor(
    readonly outcome: string,
    readonly reasons: readonly Reason[],
    readonly warnings: readonly Reason[] = [],
  ) {
    super(reasons.map(({ message }) => message).join(' '));
  }
}

export const problemSaying = (code: string, message: string): Problem =>
  new Problem(code, [{ code, message, element: '' }]);

export const asProblem = (error: unknown): Problem =>
  error instanceof Problem ? error : problemSaying('unavailable', `The server did not answer. (${error})`);

export interface CallOptions {
  readonly method?: 'POST' | 'PATCH' | 'DELETE';
  readonly body?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

/** Paths are relative to the page, so the console also works below a proxy's prefix. */
export async function call(path: string, { headers, ...options }: CallOptions = {}): Promise<Response> {
  const token = storedToken();
  const response = await fetch(path, {
    method: options.body === undefined ? 'GET' : 'POST',
    ...options,
    headers: { Accept: 'application/json', ...(token && { Authorization: `Bearer ${token}` }), ...headers },
  });
  if (response.ok) return response;
  // A late answer to an earlier token must not lock out the one that has replaced it.
  if (response.status === 401 && token === storedToken()) session.dispatchEvent(new Event('unauthenticated'));
  if (!response.headers.get('Content-Type')?.startsWith('application/problem+json')) {
    throw problemSaying('unavailable', `The server answered with status ${response.status}.`);
  }
  const { outcome, reasons, warnings }: Problem = await response.json();
  throw new Problem(outcome, reasons, warnings);
}

export async function callJson<T>(path: string, options?: CallOptions): Promise<T> {
  return (await call(path, options)).json();
}

/** The body is sent as UTF-8, and the byte order mark overrules an XML declaration that says otherwise. */
export const documentBody = (text: string): string => `\uFEFF${text}`;

export const slicePath = (id: string): string => `v1/slices/${encodeURIComponent(id)}`;

export const newIdempotencyKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');
