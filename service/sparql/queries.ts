import type { Broker } from '../../leasing/broker.ts';
import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Caller } from '../caller.ts';
import { ServiceError } from '../errors.ts';
import type { Federation } from '../federation.ts';
import { GRAPH_FORMATS, RESULT_TYPES, type ResultFormat, TABLE_FORMATS } from './formats.ts';
import { type Failure, failureOf, type GraphChoice } from './messages.ts';
import { Pool } from './pool/pool.ts';
import { MAX_QUERY_LENGTH, type QuerySettings } from './settings.ts';
import { Snapshots } from './snapshot.ts';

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
    federation: Federation,
    broker?: Broker,
  ) {
    this.#pool = new Pool(new Snapshots(federation, broker), settings.memoryLimit);
  }

  /** Throws `UnreadableError` for a text that is no query, and `QueryError` for a query that is refused or stopped. */
  async run(caller: Caller, source: Source | string, options: QueryOptions = {}): Promise<QueryResult> {
    const { settings } = this;
    const { name, text } = readText(typeof source === 'string' ? { name: 'query', content: source } : source);
    if (text.length > MAX_QUERY_LENGTH) {
      throw new UnreadableError(name, `it is longer than ${MAX_QUERY_LENGTH} characters`, undefined, 'too-large');
    }
    // Only the worker parses, so that a long query holds up nobody else. It finds out which kind of result is wanted.
    const formats = { table: chosenFormat(options, TABLE_FORMATS), graph: chosenFormat(options, GRAPH_FORMATS) };
    const { defaultGraphs = [], namedGraphs = [], signal } = options;
    const graphs = defaultGraphs.length + namedGraphs.length > 0 ? { defaultGraphs, namedGraphs } : undefined;
    const answer = await this.#pool.withWorker(caller, (worker) =>
      worker.ask({ kind: 'question', name, text, formats, graphs, settings }, signal),
    );
    return { ...answer, mediaType: RESULT_TYPES[answer.format] };
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

function chosenFormat({ format: choice }: QueryOptions, offered: readonly ResultFormat[]): ResultFormat | Failure {
  try {
    const format = typeof choice === 'function' ? choice(offered) : (choice ?? offered[0]);
    if (format && offered.includes(format)) return format;
    throw new ServiceError('not-acceptable', `This query answers in ${offered.join(', ')}, not in ${format}.`);
  } catch (error) {
    return failureOf(error);
  }
}
