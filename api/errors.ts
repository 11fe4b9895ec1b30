/** A call that cannot be served, for a cause other than its document's content. The doors map `code` to a status. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';

  constructor(
    readonly code: 'bad-request' | 'unauthenticated' | 'forbidden' | 'not-found' | 'not-acceptable' | 'unavailable',
    message: string,
  ) {
    super(message);
  }
}
