import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Source } from '../../../ontology/description.ts';
import type { Recipe } from '../../../reasoner/cookbook.ts';
import { GRAPH_FORMATS, type ResultFormat } from '../../../service/sparql/formats.ts';
import { QueryError } from '../../../service/sparql/query-error.ts';
import { querySettings } from '../../../service/sparql/settings.ts';
import { EXIT_REFUSED, note, print, UsageError } from '../io.ts';
import type { FederationOptions } from '../open-planner.ts';
import { adsOption, formatOption, repeated, rulesOption } from '../options.ts';
import { addQueryOptions, type QueryLimitOptions, querySettingsOf } from '../query-options.ts';

const FORMATS = ['table', 'json', 'csv', 'xml', ...GRAPH_FORMATS] as const;
type Format = (typeof FORMATS)[number];

interface Options extends FederationOptions, QueryLimitOptions {
  readonly format: Format;
  readonly set?: readonly string[];
}

export function addQueryCommand(program: Command): void {
  const command = program
    .command('query')
    .description('answer a SPARQL query about a federation; with no query, list the cookbook')
    .argument('[sparql]', 'a query, a file, - for standard input, or the name of a cookbook entry')
    .addOption(adsOption())
    .addOption(formatOption(FORMATS))
    .option('--set <name=value>', "a cookbook entry's parameter (may repeat)", repeated)
    .addOption(rulesOption());
  addQueryOptions(command).action((sparql: string | undefined, options: Options) =>
    sparql === undefined && !options.ads ? listCookbook() : query(sparql, options),
  );
}

async function listCookbook(): Promise<void> {
  const { cookbook } = await import('../../../reasoner/cookbook.ts');
  const { table } = await import('../text/layout.ts');
  const rows = cookbook().map(({ name, parameters, title }) => [name, parameters.join(', '), title]);
  print(table([['NAME', 'PARAMETERS', 'QUESTION'], ...rows], '').join('\n'));
}

async function query(sparql: string | undefined, { format, set = [], ...options }: Options): Promise<void> {
  if (sparql === undefined) throw new UsageError('give a query; `selvedge query` alone lists the cookbook');
  if (!options.ads) throw new UsageError('give the advertisements to query with --ads');
  const settings = querySettings(querySettingsOf(options));
  const source = await sourceOf(sparql, set);
  const { federation } = await (await import('../open-planner.ts')).openPlanner(options);
  const { LOCAL_OPERATOR } = await import('../../../service/caller.ts');
  const queries = new (await import('../../../service/sparql/queries.ts')).Queries(settings, federation.knowledge);
  try {
    const result = await queries.run(LOCAL_OPERATOR, source, { format: (offered) => resultFormat(format, offered) });
    if (format !== 'table' && format !== 'csv') return print(result.text);
    const { csvText, rowsOf, tableText } = await import('../text/query-result.ts');
    print((format === 'csv' ? csvText : tableText)(rowsOf(result)));
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    note(`selvedge: ${error.message} (${error.code})`);
    process.exitCode = EXIT_REFUSED;
  } finally {
    await queries.close();
  }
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
