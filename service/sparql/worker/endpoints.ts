import { SaxesParser } from 'saxes';
import { QueryError } from '../query-error.ts';
import { MAX_RESULT_BYTES } from '../settings.ts';

const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** What tells one endpoint from another: all of its URL but credentials, fragment and the query being sent. */
function addressOf(url: URL): string {
  const rest = new URLSearchParams([...url.searchParams].filter(([name]) => name !== 'query'));
  return `${url.protocol}//${url.host}${url.pathname}${rest.size > 0 ? `?${rest}` : ''}`;
}

/** The only way out to the network for one federated query. All that it ever sends is a query, to a listed endpoint. */
export class Endpoints {
  /** The first call that broke a rule. It fails the query, also where SILENT would hide it. */
  breach: QueryError | undefined;
  /** The last call that an endpoint did not answer. */
  failure: QueryError | undefined;
  readonly #listed: ReadonlyMap<string, URL>;
  #bytes = 0;

  /** `finished` ends the calls that are still under way. */
  constructor(
    services: readonly string[],
    private readonly finished: AbortSignal,
  ) {
    this.#listed = new Map(services.map((service) => [addressOf(new URL(service)), new URL(service)]));
  }

  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    const address = this.#admit(url, `SERVICE may not call ${addressOf(url)}`);
    const query = new URLSearchParams(request.method === 'POST' ? await request.text() : url.search).get('query');
    if (query === null) return description(request.url);
    try {
      return await this.#ask(address, query, request.headers.get('accept') ?? '*/*');
    } catch (error) {
      // Nobody listens any more, and an error that reaches no listener would end the process.
      if (this.finished.aborted) return new Promise(() => {});
      if (error instanceof QueryError) throw error;
      const { cause, message } = error as Error;
      this.failure = new QueryError('service-failed', `${address} failed: ${(cause as Error)?.message || message}.`);
      throw this.failure;
    }
  };

  #admit(url: URL, refusal: string): string {
    const address = addressOf(url);
    if (this.#listed.has(address)) return address;
    this.breach ??= new QueryError('service-not-allowed', `${refusal}, which is not listed with --allow-service.`);
    throw this.breach;
  }

  async #ask(first: string, query: string, accept: string): Promise<Response> {
    for (let address = first, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const { username = '', password = '' } = this.#listed.get(address) ?? {};
      const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
      const response = await fetch(address, {
        method: 'POST',
        body: new URLSearchParams({ query }),
        headers: { accept, ...((username || password) && { authorization: `Basic ${credentials}` }) },
        redirect: 'manual',
        signal: this.finished,
      });
      if (response.ok) return this.#readWhole(response);
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (!REDIRECTS.has(response.status) || location === null) throw new Error(`it answered ${response.status}`);
      const next = new URL(location, address);
      address = this.#admit(next, `${address} redirects to ${addressOf(next)}`);
    }
    throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
  }

  /** Comunica's parsers would take an answer that breaks off for a short one. */
  async #readWhole({ body, headers }: Response): Promise<Response> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      this.#bytes += chunk.length;
      if (this.#bytes <= MAX_RESULT_BYTES) continue;
      this.breach ??= new QueryError(
        'result-too-large',
        `SERVICE fetched more than ${MAX_RESULT_BYTES / 2 ** 20} MiB.`,
      );
      throw this.breach;
    }
    const [text, type] = [new TextDecoder().decode(Buffer.concat(chunks)), headers.get('content-type') ?? ''];
    if (/^[^;]*json/i.test(type)) JSON.parse(text);
    else if (/^[^;]*xml/i.test(type)) new SaxesParser().write(text).close();
    return new Response(text, { headers: { 'content-type': type } });
  }
}

/** Comunica first reads a URL to learn what it is, and would follow its links. It is told: an endpoint, and no more. */
function description(url: string): Response {
  const body = `<${url}> <http://www.w3.org/ns/sparql-service-description#endpoint> <${url}> .`;
  return Object.defineProperty(new Response(body, { headers: { 'content-type': 'text/turtle' } }), 'url', {
    value: url,
  });
}
