import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { csvText } from '../../../model/query-results.ts';
import type { Source } from '../../../ontology/description.ts';
import type { Recipe } from '../../../reasoner/cookbook.ts';
import { RefusedError } from '../../../service/errors.ts';
import { GRAPH_FORMATS, RESULT_TYPES, type ResultFormat, TABLE_FORMATS } from '../../../service/sparql/formats.ts';
import type { QueryResult } from '../../../service/sparql/queries.ts';
import { QueryError } from '../../../service/sparql/query-error.ts';
import { querySettings } from '../../../service/sparql/settings.ts';
import { Client } from '../client.ts';
import { EXIT_REFUSED, note, print, UsageError } from '../io.ts';
import type { FederationOptions } from '../open-planner.ts';
import { adsOption, formatOption, repeated, rulesOption, tokenOption } from '../options.ts';
import { addQueryOptions, type QueryLimitOptions, querySettingsOf } from '../query-options.ts';

const FORMATS = ['table', 'json', 'csv', 'xml', ...GRAPH_FORMATS] as const;
type Format = (typeof FORMATS)[number];

interface Options extends FederationOptions, QueryLimitOptions {
  readonly format: Format;
  readonly set?: readonly string[];
  readonly server?: string;
  readonly token?: string;
}

/** A server has its own advertisements, rules and limits. */
const LOCAL_OPTIONS = ['ads', 'rules', 'queryTime', 'queryRows', 'queryMemory'];

export function addQueryCommand(program: Command): void {
  const command = program
    .command('query')
    .description('answer a SPARQL query about a federation; with no query, list the cookbook')
    .argument('[sparql]', 'a query, a file, - for standard input, or the name of a cookbook entry')
    .addOption(adsOption())
    .addOption(
      new Option('--server <url>', 'ask a running server instead (or SELVEDGE_SERVER)').conflicts(LOCAL_OPTIONS),
    )
    .addOption(tokenOption())
    .addOption(formatOption(FORMATS))
    .option('--set <name=value>', "a cookbook entry's parameter (may repeat)", repeated)
    .addOption(rulesOption());
  addQueryOptions(command).action((sparql: string | undefined, options: Options) =>
    sparql === undefined && !options.ads && !options.server ? listCookbook() : query(sparql, options),
  );
}

async function listCookbook(): Promise<void> {
  const { cookbook } = await import('../../../reasoner/cookbook.ts');
  const { table } = await import('../text/layout.ts');
  const rows = cookbook().map(({ name, parameters, title }) => [name, parameters.join(', '), title]);
  print(table([['NAME', 'PARAMETERS', 'QUESTION'], ...rows], '').join('\n'));
}

async function query(sparql: string | undefined, options: Options): Promise<void> {
  const { format, set = [], ads, server = ads ? undefined : process.env.SELVEDGE_SERVER } = options;
  if (sparql === undefined) throw new UsageError('give a query; `selvedge query` alone lists the cookbook');
  if (!ads && !server) throw new UsageError('give the advertisements to query with --ads, or a --server');
  const source = await sourceOf(sparql, set);
  try {
    const result = await (server ? askServer(server, source, options) : askFiles(source, options));
    if (format !== 'table' && format !== 'csv') return print(result.text);
    const { rowsOf, tableText } = await import('../text/query-result.ts');
    print((format === 'csv' ? csvText : tableText)(rowsOf(result)));
  } catch (error) {
    const reason = error instanceof RefusedError ? error.refusal.reasons[0] : error instanceof QueryError && error;
    if (!reason) throw error;
    note(`selvedge: ${reason.message} (${reason.code})`);
    process.exitCode = EXIT_REFUSED;
  }
}

async function askFiles(source: Source, options: Options): Promise<QueryResult> {
  const settings = querySettings(querySettingsOf(options));
  const { federation } = await (await import('../open-planner.ts')).openPlanner(options);
  const { LOCAL_OPERATOR } = await import('../../../service/caller.ts');
  const queries = new (await import('../../../service/sparql/queries.ts')).Queries(settings, federation);
  const format = (offered: readonly ResultFormat[]): ResultFormat => resultFormat(options.format, offered);
  return queries.run(LOCAL_OPERATOR, source, { format }).finally(() => queries.close());
}

async function askServer(server: string, source: Source, { format, token }: Options): Promise<QueryResult> {
  const { readText } = await import('../../../ontology/text.ts');
  // Only the server knows whether the query gives a table or a graph, so a form of each is accepted.
  const wanted = [TABLE_FORMATS, GRAPH_FORMATS].map((offered) => resultFormat(format, offered));
  const headers = { 'content-type': 'application/sparql-query', accept: wanted.map((one) => RESULT_TYPES[one]).join() };
  const sent = { source, body: readText(source).text, headers };
  const { text, type } = await new Client({ server, token }).call('POST', ['sparql'], sent);
  const answered = wanted.find((one) => RESULT_TYPES[one] === type);
  if (!answered) throw new UsageError(`${server} answered with ${type}, not as Selvedge does`);
  return { format: answered, mediaType: RESULT_TYPES[answered], text };
}

function resultFormat(format: Format, offered: readonly ResultFormat[]): ResultFormat {
  const isGraph = offered.includes('ntriples');
  if (format === 'table' || format === 'csv') return isGraph ? 'ntriples' : 'json';
  return format === 'json' && isGraph ? 'jsonld' : format;
}

async function sourceOf(sparql: string, settings: readonly string[]): Promise<Source> {
  const { cookbook, queryWith } = await import('../../../reasoner/cookbook.ts');
  const recipe = cookbook().find(({ name }) => name === sparql);
  if (recipe) return { name: sparql, content: queryWith(recipe, new Map(settings.map((s) => parameterOf(s, recipe)))) };
  if (settings.length > 0) throw new UsageError('--set is only for a cookbook entry');
  const looksLikePath = !/[{<\n]/.test(sparql) && /[/\\]|\.(rq|sparql)$/.test(sparql);
  if (sparql === '-' || looksLikePath || existsSync(sparql))
    return (await import('../../../service/files.ts')).readSource(sparql);
  if (/^[\w.-]+$/.test(sparql)) {
    throw new UsageError(`${sparql} is neither a file nor in the cookbook, which \`selvedge query\` alone lists`);
  }
  return { name: 'query', content: sparql };
}

function parameterOf(setting: string, { name: entry, parameters }: Recipe): [string, string] {
  const [, name = '', value = ''] = /^\??(\w+)=(.*)$/s.exec(setting) ?? [];
  if (parameters.includes(name)) return [name, value];
  const known = parameters.map((parameter) => `${parameter}=VALUE`).join(' or ');
  throw new UsageError(known ? `--set for ${entry} takes ${known}` : `${entry} has no parameters`);
}
