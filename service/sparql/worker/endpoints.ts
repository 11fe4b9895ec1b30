import { z } from 'zod';
import { PREFIXES } from '../../../ontology/terms.ts';
import { childOf, childrenOf, parseXml, textOf } from '../../../ontology/xml.ts';
import { RESULT_TYPES } from '../formats.ts';
import { QueryError } from '../query-error.ts';
import { MAX_RESULT_BYTES } from '../settings.ts';
import type { Solution } from './solutions.ts';

const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ACCEPT = `${RESULT_TYPES.json}, ${RESULT_TYPES.xml};q=0.8`;

/** What tells one endpoint from another: all of its URL but credentials and fragment. */
const addressOf = (url: URL): string => `${url.protocol}//${url.host}${url.pathname}${url.search}`;

/** The only way out to the network for one federated query. All that it ever sends is a query, to a listed endpoint. */
export class Endpoints {
  readonly #listed: ReadonlyMap<string, URL>;
  #bytes = 0;

  constructor(services: readonly string[]) {
    this.#listed = new Map(services.map((service) => [addressOf(new URL(service)), new URL(service)]));
  }

  /** The endpoint's address, if it is listed. */
  admit(endpoint: string, deed = 'SERVICE may not call'): string {
    const url = URL.parse(endpoint);
    const address = url?.host ? addressOf(url) : endpoint;
    if (this.#listed.has(address)) return address;
    const hint = address.startsWith(PREFIXES.sv) ? ' Did you mean sv:paths?' : '';
    throw new QueryError('service-not-allowed', `${deed} ${address}, which is not listed with --allow-service.${hint}`);
  }

  /** Throws `service-failed` unless the endpoint gives a whole answer. */
  async select(endpoint: string, query: string): Promise<Solution[]> {
    const address = this.admit(endpoint);
    try {
      const response = await this.#ask(address, query);
      return solutionsOf(await this.#readWhole(response), response.headers.get('content-type') ?? '');
    } catch (error) {
      if (error instanceof QueryError) throw error;
      const { cause, message } = error as Error;
      throw new QueryError('service-failed', `${address} failed: ${(cause as Error)?.message || message}.`);
    }
  }

  async #ask(first: string, query: string): Promise<Response> {
    for (let address = first, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const { username = '', password = '' } = this.#listed.get(address) ?? {};
      const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
      const response = await fetch(address, {
        method: 'POST',
        body: new URLSearchParams({ query }),
        headers: { accept: ACCEPT, ...((username || password) && { authorization: `Basic ${credentials}` }) },
        redirect: 'manual',
      });
      if (response.ok) return response;
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (!REDIRECTS.has(response.status) || location === null) throw new Error(`it answered ${response.status}`);
      address = this.admit(new URL(location, address).href, `${address} redirects to`);
    }
    throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
  }

  async #readWhole({ body }: Response): Promise<string> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      this.#bytes += chunk.length;
      if (this.#bytes <= MAX_RESULT_BYTES) continue;
      throw new QueryError('result-too-large', `SERVICE fetched more than ${MAX_RESULT_BYTES / 2 ** 20} MiB.`);
    }
    return new TextDecoder().decode(Buffer.concat(chunks));
  }
}

const optionalText = z.string().optional();
const cellSchema = z.object({ type: z.string(), value: z.string(), datatype: optionalText, 'xml:lang': optionalText });
const solutionsSchema = z.array(z.record(z.string(), cellSchema));

function solutionsOf(text: string, type: string): Solution[] {
  const isXml = /^[^;]*xml/i.test(type);
  const rows = isXml ? rowsOfXml(text) : /^[^;]*json/i.test(type) && JSON.parse(text)?.results?.bindings;
  const { data } = solutionsSchema.safeParse(rows);
  if (data) return data;
  throw new Error('its answer is no table of SPARQL results');
}

function rowsOfXml(text: string): unknown {
  const results = childOf(parseXml({ name: 'its answer', text }), 'results');
  return (
    results &&
    childrenOf(results, 'result').map((row) =>
      Object.fromEntries(
        childrenOf(row, 'binding').map((binding) => {
          const term = childOf(binding);
          const { datatype, '{http://www.w3.org/XML/1998/namespace}lang': language } = term?.attributes ?? {};
          return [binding.attributes.name, { type: term?.local, value: textOf(term), datatype, 'xml:lang': language }];
        }),
      ),
    )
  );
}
