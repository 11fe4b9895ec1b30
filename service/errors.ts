import type { Denial } from '../leasing/denial.ts';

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

/** A refusal where no value can carry it, as when the advertisements that a service opens with are invalid. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';

  constructor(readonly refusal: Denial) {
    super(refusal.reasons.map(({ message }) => message).join('\n'));
  }
}
