import { ServiceError } from '../errors.ts';

export interface QuerySettings {
  /** How long one query may run, in milliseconds. */
  readonly timeLimit: number;
  /** The most rows that a SELECT may give. */
  readonly rowLimit: number;
  /** The MiB that one worker may use for its copy of the graphs and for its query. At most 4096. */
  readonly memoryLimit: number;
  /** The URLs of the endpoints that SERVICE may call. A user name and password in one are sent to it alone. */
  readonly services: readonly string[];
}

export const MAX_QUERY_LENGTH = 2 ** 20;
export const MAX_QUERY_NESTING = 100;
export const MAX_RESULT_BYTES = 128 * 2 ** 20;
export const MAX_MEMORY_LIMIT = 4096;

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export function querySettings({
  timeLimit = 10_000,
  rowLimit = 250_000,
  memoryLimit = 2048,
  services = [],
}: Partial<QuerySettings> = {}): QuerySettings {
  // The URL stays out of the message, since it may hold a password.
  const unusable = services.findIndex((service) => !/^https?:$/.test(URL.parse(service)?.protocol ?? ''));
  if (unusable >= 0) {
    throw new ServiceError('bad-request', `Allowed service number ${unusable + 1} is not an http or https URL.`);
  }
  return { timeLimit: Math.min(timeLimit, LONGEST_TIMER), rowLimit, memoryLimit, services };
}
