import type { Denial } from '../../leasing/denial.ts';
import type { Source } from '../../ontology/description.ts';
import { RefusedError } from '../../service/errors.ts';
import { UsageError } from './io.ts';

export interface ServerOptions {
  readonly server: string;
  readonly token?: string;
}

interface Sent {
  /** A document, which errors then call by its name. */
  readonly source?: Source;
  readonly body?: string;
  /** Those that are undefined are left out. */
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Calls a running server. A refusal is thrown as a `RefusedError`, and any other failure as a `UsageError`. */
export class Client {
  /** It ends in a slash. */
  readonly url: string;
  readonly token: string | undefined;

  constructor({ server, token }: ServerOptions) {
    const base = URL.parse(`${/^https?:\/\//.test(server) ? '' : 'http://'}${server.replace(/\/*$/, '/')}`);
    if (!base) throw new UsageError(`${server} is not the URL of a server`);
    // Checked here, since the error that `fetch` gives would print the token.
    if (token && !/^[!-~]+$/.test(token.trim())) throw new UsageError('the token holds characters that no token has');
    if (base.username || base.password) throw new UsageError('give the token with --token, not in the URL');
    this.url = base.href;
    this.token = token?.trim() || undefined;
  }

  async json<Result>(method: string, path: readonly string[], sent?: Sent): Promise<Result> {
    return JSON.parse(await this.text(method, path, sent));
  }

  /** `path` is the segments after `/v1`, which are escaped here. */
  async text(method: string, path: readonly string[], sent: Sent = {}): Promise<string> {
    const { source, body = source?.content, query = {}, headers } = sent;
    const url = new URL(['v1', ...path].map(encodeURIComponent).join('/'), this.url);
    const authorization = this.token && { authorization: `Bearer ${this.token}` };
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, String(value));
    const response = await fetch(url, { method, body, headers: { ...authorization, ...headers } }).catch(
      ({ cause, message }: Error) => {
        throw new UsageError(`cannot reach ${url.origin}: ${(cause as Error | undefined)?.message || message}`);
      },
    );
    if (response.ok) return response.text();
    if (!response.headers.get('content-type')?.startsWith('application/problem+json')) {
      throw new UsageError(`${url.origin} answered ${response.status} ${response.statusText}`);
    }
    const { detail, outcome, reasons, warnings } = (await response.json()) as Denial & { detail: string };
    if ([403, 404, 409, 422].includes(response.status)) throw new RefusedError({ outcome, reasons, warnings });
    if (response.status === 401) throw new UsageError(`${detail} Give --token, or set SELVEDGE_TOKEN.`);
    const file = reasons[0]?.file;
    throw new UsageError(source && file ? source.name + detail.slice(file.length) : detail);
  }
}
