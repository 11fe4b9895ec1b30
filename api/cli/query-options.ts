import { type Command, InvalidArgumentError, Option } from 'commander';
import { MAX_MEMORY_LIMIT, type QuerySettings } from '../../service/sparql/settings.ts';
import { duration, repeated, wholeNumber } from './options.ts';

export interface QueryLimitOptions {
  readonly queryTime?: number;
  readonly queryRows?: number;
  readonly queryMemory?: number;
  readonly allowService?: readonly string[];
}

const LEAST_MEMORY_LIMIT = 64;

/** The options that `serve` and `query` share. */
export function addQueryOptions(command: Command): Command {
  return command
    .option('--query-time <duration>', 'how long a SPARQL query may run (default: 10s)', duration)
    .option('--query-rows <n>', 'the most rows that a query may give (default: 250000)', wholeNumber)
    .option('--query-memory <MiB>', 'the memory of each query worker (default: 2048)', memoryLimit)
    .addOption(
      new Option('--allow-service <url>', 'a SPARQL endpoint that SERVICE may call (may repeat)')
        .env('SELVEDGE_ALLOW_SERVICE')
        .argParser(repeated),
    );
}

function memoryLimit(text: string): number {
  const limit = wholeNumber(text);
  if (limit >= LEAST_MEMORY_LIMIT && limit <= MAX_MEMORY_LIMIT) return limit;
  throw new InvalidArgumentError(`It must be from ${LEAST_MEMORY_LIMIT} to ${MAX_MEMORY_LIMIT}.`);
}

export function querySettingsOf(options: QueryLimitOptions): Partial<QuerySettings> {
  const { queryTime: timeLimit, queryRows: rowLimit, queryMemory: memoryLimit, allowService = [] } = options;
  return { timeLimit, rowLimit, memoryLimit, services: allowService.flatMap((urls) => urls.match(/\S+/g) ?? []) };
}
