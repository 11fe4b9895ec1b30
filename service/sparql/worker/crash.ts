import { outOfMemory, QueryError } from '../query-error.ts';

/** What to tell the caller of an error that leaves the engine's memory in an unknown state. Undefined for any other. */
export function crashOf(error: unknown, memoryLimit: number): QueryError | undefined {
  const { name, message, code } = error as NodeJS.ErrnoException;
  if (code === 'ERR_STRING_TOO_LONG') return new QueryError('result-too-large', 'The result is too large to send.');
  if (name !== 'RuntimeError' && name !== 'RangeError') return undefined;
  if (/call stack|out of bounds/.test(message)) {
    return new QueryError('query-too-deep', 'The query nests or chains more parts than the engine can follow.');
  }
  // The engine gives up in the same way for want of memory as for a fault. Its buffers grow by doubling.
  const isFull = process.memoryUsage().external > (memoryLimit * 2 ** 20) / 4;
  return isFull ? outOfMemory(memoryLimit) : new QueryError('query-failed', 'The engine failed on this query.');
}

export const isCrash = (error: unknown): boolean => crashOf(error, Infinity) !== undefined;
