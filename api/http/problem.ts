import { STATUS_CODES } from 'node:http';
import type { Response } from 'express';
import { type Denial, isDenial } from '../../leasing/denial.ts';
import { LedgerError } from '../../leasing/ledger/ledger-error.ts';
import type { Reason } from '../../model/reason.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { RefusedError, ServiceError } from '../../service/errors.ts';

export const PROBLEM_TYPE = 'application/problem+json';

/** An RFC 9457 problem document that also carries `outcome` and `reasons`. A handler throws it. */
class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly status: number,
    readonly outcome: string,
    readonly reasons: readonly Reason[],
    readonly warnings: readonly Reason[] = [],
  ) {
    const more = reasons.length > 1 ? ` (and ${reasons.length - 1} more)` : '';
    super(`${reasons[0]?.message ?? outcome}${more}`);
  }

  send(response: Response): void {
    const { status, outcome, reasons, warnings, message: detail } = this;
    const type = `urn:selvedge:problem:${outcome}`;
    if (status === 401) response.set('WWW-Authenticate', 'Bearer realm="selvedge"');
    if (status === 503) response.set('Retry-After', '1');
    response.status(status).type(PROBLEM_TYPE);
    response.json({ type, title: STATUS_CODES[status], status, detail, outcome, reasons, warnings });
  }
}

export function refusalProblem({ outcome, reasons, warnings }: Denial): Problem {
  return new Problem(outcome === 'invalid' ? 422 : outcome === 'not-found' ? 404 : 409, outcome, reasons, warnings);
}

/** The result, unless it is a refusal, which is thrown as a problem. */
export function granted<T>(result: T | Denial): T {
  if (isDenial(result)) throw refusalProblem(result);
  return result;
}

/** A problem with the call itself, whose `element` is therefore its path. */
export function callProblem(status: number, code: string, message: string, path: string): Problem {
  return new Problem(status, code, [{ code, message, element: path }]);
}

const STATUSES: Record<ServiceError['code'], number> = {
  'bad-request': 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  'not-acceptable': 406,
  unavailable: 503,
};

/** Undefined for a fault of the server's own, whose details are for the log and not for the caller. */
export function problemOf(error: unknown, path: string): Problem | undefined {
  if (error instanceof Problem) return error;
  if (error instanceof RefusedError) return refusalProblem(error.refusal);
  if (error instanceof ServiceError) return callProblem(STATUSES[error.code], error.code, error.message, path);
  if (error instanceof LedgerError) return callProblem(503, 'unavailable', 'The ledger is unavailable.', path);
  if (error instanceof UnreadableError) {
    const { code, message, file, line } = error;
    const reason = { code, message, element: file, file, ...(line !== undefined && { line }) };
    return new Problem(code === 'too-large' ? 413 : 400, code, [reason]);
  }
  // Express and its body reader mark what they refuse with a status.
  const { status, message, errno, limit = 0 } = error as NodeJS.ErrnoException & { status?: number; limit?: number };
  if (status === 413) {
    return callProblem(413, 'too-large', `The body is larger than ${limit / 2 ** 20} MiB.`, path);
  }
  if (status === 400 && errno !== undefined) {
    return callProblem(400, 'unreadable', `The body is not compressed as Content-Encoding says: ${message}.`, path);
  }
  return status && status < 500 ? callProblem(status, 'unreadable', message, path) : undefined;
}
