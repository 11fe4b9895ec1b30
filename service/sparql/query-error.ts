export type QueryErrorCode =
  | 'read-only'
  | 'query-too-deep'
  | 'query-time-limit'
  | 'query-memory-limit'
  | 'result-too-large'
  | 'query-failed'
  | 'service-not-allowed'
  | 'service-failed';

/** A query that was read, and then refused or stopped. It has no answer, not even a part of one. */
export class QueryError extends Error {
  override readonly name = 'QueryError';

  constructor(
    readonly code: QueryErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const readOnly = (): QueryError =>
  new QueryError('read-only', 'This is an update. Only SELECT, ASK, CONSTRUCT and DESCRIBE are answered.');

export const outOfMemory = (limit: number): QueryError =>
  new QueryError('query-memory-limit', `The graphs and the query need more than ${limit} MiB of memory.`);
