import type { Broker } from '../../leasing/broker.ts';
import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import type { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import type { Caller } from '../caller.ts';
import { ServiceError } from '../errors.ts';
import { FORMATS_OF_FORM, RESULT_TYPES, type ResultFormat } from './formats.ts';
import type { GraphChoice } from './messages.ts';
import { Pool } from './pool/pool.ts';
import { QueryError } from './query-error.ts';
import type { QuerySettings } from './settings.ts';
import { Snapshots } from './snapshot.ts';
import { outlineOf } from './text/outline.ts';

/** With either list of graphs, the query runs over just those, whatever its FROM clauses say. */
export interface QueryOptions extends Partial<GraphChoice> {
  /** One format, or a choice among those that suit the query. The default is JSON for rows and Turtle for a graph. */
  readonly format?: ResultFormat | ((offered: readonly ResultFormat[]) => ResultFormat);
  readonly signal?: AbortSignal;
}

export interface QueryResult {
  readonly format: ResultFormat;
  readonly mediaType: string;
  readonly text: string;
}

/** Answers SPARQL queries over the advertisements and, given a broker, over its slices and what they leave free. */
export class Queries {
  readonly #pool: Pool;

  constructor(
    private readonly settings: QuerySettings,
    knowledge: KnowledgeBase,
    broker?: Broker,
  ) {
    this.#pool = new Pool(new Snapshots(knowledge, broker), settings.memoryLimit);
  }

  /** Throws `UnreadableError` for a text that is no query, and `QueryError` for a query that is refused or stopped. */
  async run(caller: Caller, source: Source | string, options: QueryOptions = {}): Promise<QueryResult> {
    const { settings } = this;
    const { name, text } = readText(typeof source === 'string' ? { name: 'query', content: source } : source);
    const query = outlineOf(name, text);
    if (query.callsServices && settings.services.length === 0) {
      throw new QueryError('service-not-allowed', 'SERVICE may call no endpoint: none is listed with --allow-service.');
    }
    const offered: readonly ResultFormat[] = FORMATS_OF_FORM[query.form];
    const format = typeof options.format === 'function' ? options.format(offered) : (options.format ?? offered[0]);
    if (!format || !offered.includes(format)) {
      throw new ServiceError('not-acceptable', `${query.form} answers in ${offered.join(', ')}, not in ${format}.`);
    }
    const { defaultGraphs = [], namedGraphs = [], signal } = options;
    const graphs = defaultGraphs.length + namedGraphs.length > 0 ? { defaultGraphs, namedGraphs } : undefined;
    const answer = await this.#pool.withWorker(caller, (worker) =>
      worker.ask({ kind: 'question', query, format, graphs, settings }, signal),
    );
    return { format, mediaType: RESULT_TYPES[format], text: answer };
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
