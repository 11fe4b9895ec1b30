import { type Command, InvalidArgumentError, Option } from 'commander';
import { readNumber, readTime, statesTimeZone } from '../../model/scalars.ts';
import { readDuration } from '../../model/units.ts';

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (!Number.isSafeInteger(value) || value < 0) throw new InvalidArgumentError('It must be a whole number.');
  return value;
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (!(Number.isFinite(value) && value > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return value;
}

/** Reads a duration as a request may write it, or a number of seconds, as milliseconds. */
export function duration(text: string): number {
  const milliseconds = Math.round((readNumber(text) ?? readDuration(text) ?? 0) * 1000);
  if (!(milliseconds > 0)) throw new InvalidArgumentError('It must be a time such as 90s, 15m, 2h or 7d.');
  return milliseconds;
}

/** Reads a time with a zone, `now`, or a duration from now such as `2h`, as RFC 3339. */
export function moment(text: string): string {
  const seconds = text === 'now' ? 0 : readDuration(text);
  const time = seconds === undefined ? statesTimeZone(text) && readTime(text) : new Date(Date.now() + seconds * 1000);
  if (!time || Number.isNaN(time.getTime()))
    throw new InvalidArgumentError(
      'It must be a time with a zone, such as 2030-01-31T09:00:00Z, or one from now, such as 2h.',
    );
  return time.toISOString();
}

export function adsOption(): Option {
  return new Option('--ads <path>', 'an advertisement, or a folder of them (may repeat)').argParser(repeated);
}

export function rulesOption(): Option {
  return new Option('--rules <dir>', 'your own SPARQL rules (.rq) and SHACL shapes (.ttl): a folder, or one file');
}

export function budgetOption(): Option {
  return new Option('--budget <steps>', 'how many search steps to take before giving up').argParser(wholeNumber);
}

/** The first format is the default. */
export function formatOption(formats: readonly string[]): Option {
  return new Option('--format <format>', 'what to print').choices(formats).default(formats[0]);
}

export const DEFAULT_PORT = 8470;

export function serverOption(): Option {
  return new Option('--server <url>', 'a running server')
    .env('SELVEDGE_SERVER')
    .default(`http://127.0.0.1:${DEFAULT_PORT}`);
}

export function tokenOption(): Option {
  return new Option('--token <token>', 'a bearer token, if the server has any').env('SELVEDGE_TOKEN');
}

export const DEFAULT_DATA = './selvedge-data';

export function dataOption(): Option {
  return new Option('--data <dir>', `keep the ledger in this folder, in SQLite (default: ${DEFAULT_DATA})`).conflicts(
    'database',
  );
}

export function databaseOption(): Option {
  return new Option('--database <url>', 'keep the ledger in PostgreSQL, which servers can share').env(
    'SELVEDGE_DATABASE',
  );
}

/** A subcommand that calls a running server. */
export function clientCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).addOption(serverOption()).addOption(tokenOption());
}

/** As `clientCommand`, for one whose answer is printed as text, as JSON, or in one of the `others`. */
export function reportingCommand(
  parent: Command,
  usage: string,
  description: string,
  others: readonly string[] = [],
): Command {
  return clientCommand(parent, usage, description).addOption(formatOption(['text', 'json', ...others]));
}
