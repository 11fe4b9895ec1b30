import type { Reason } from '../model/reason.ts';
import { jsonIn } from '../ontology/plain-json.ts';
import { describeError } from './notice.ts';

export interface Sent {
  readonly body?: string | Uint8Array;
  /** Those that are undefined are left out. */
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

interface ProblemDocument {
  readonly detail: string;
  readonly outcome: string;
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
}

/** An answer other than success. It has no `problem` if it came from something else than Selvedge, such as a proxy. */
export class AnswerError extends Error {
  override readonly name = 'AnswerError';

  constructor(
    origin: string,
    readonly status: number,
    readonly problem?: ProblemDocument,
  ) {
    super(`${origin} answered ${status}${problem ? `: ${problem.detail}` : ', not as Selvedge does'}`);
  }
}

/** Calls the HTTP API of a running server, for controllers and for the command line. */
export class ApiClient<Options extends Sent = Sent> {
  readonly #base: URL;
  readonly #authorization: Readonly<Record<string, string>>;

  constructor(server: string, token = '') {
    const base = URL.parse(`${/^https?:\/\//.test(server) ? '' : 'http://'}${server.replace(/\/*$/, '/')}`);
    if (!base) throw new Error(`${server} is not the URL of a server`);
    // Checked here, since the error that `fetch` gives would print the token.
    if (!/^[!-~]*$/.test(token.trim())) throw new Error('the token holds characters that no token has');
    if (base.username || base.password) throw new Error('give the token with --token, not in the URL');
    this.#base = base;
    this.#authorization = token.trim() ? { authorization: `Bearer ${token.trim()}` } : {};
  }

  /** `path` is the segments after `/v1`, which are escaped here. */
  async text(method: string, path: readonly string[], sent?: Options): Promise<string> {
    return (await this.call(method, ['v1', ...path], sent)).text;
  }

  /** `path` is all the segments. The answer comes with its media type. */
  async call(method: string, path: readonly string[], sent?: Options): Promise<{ text: string; type?: string }> {
    const { body, query = {}, signal }: Sent = sent ?? {};
    const url = new URL(path.map(encodeURIComponent).join('/'), this.#base);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, String(value));
    const headers = { ...this.#authorization, ...sent?.headers };
    const unreachable = (error: unknown): never => {
      throw new Error(`cannot reach ${url.origin}: ${describeError((error as Error).cause ?? error)}`);
    };
    const response = await fetch(url, { method, body, headers, signal, redirect: 'manual' }).catch(unreachable);
    const text = await response.text().catch(unreachable);
    const type = response.headers.get('content-type')?.split(';')[0];
    if (response.ok) return { text, type };
    const isProblem = type === 'application/problem+json';
    throw new AnswerError(url.origin, response.status, isProblem ? (jsonIn(text) as ProblemDocument) : undefined);
  }

  async json<Result>(method: string, path: readonly string[], sent?: Options): Promise<Result> {
    const answer = jsonIn(await this.text(method, path, sent));
    if (answer === undefined) throw new AnswerError(this.#base.origin, 200);
    return answer as Result;
  }
}
