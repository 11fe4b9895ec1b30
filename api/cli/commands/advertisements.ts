import { basename } from 'node:path';
import { styleText } from 'node:util';
import type { Command } from 'commander';
import { counted } from '../../../embedder/refusal/wording.ts';
import type { Advertisement, Impact, Published } from '../../../service/advertisements/advertisements.ts';
import { Client, type ServerOptions } from '../client.ts';
import { printAs, UsageError } from '../io.ts';
import { reportingCommand } from '../options.ts';
import { paragraphs } from '../text/layout.ts';
import { reasonLines, warningLines } from '../text/reasons.ts';

interface Options extends ServerOptions {
  readonly format: 'text' | 'json';
}

export function addAdvertisementCommands(program: Command): void {
  reportingCommand(program, 'publish <file>', 'publish or replace an advertisement')
    .option('--name <name>', "its name on the server (default: the file's)")
    .option('--owner <name>', 'hand it to a provider (for operators)')
    .action(async (file: string, { name, owner, ...options }: Options & { name?: string; owner?: string }) => {
      if (file === '-' && !name) throw new UsageError('an advertisement from standard input needs a --name');
      const source = await (await import('../../../service/files.ts')).readSource(file);
      const path = ['advertisements', name ?? basename(file)];
      const published = await new Client(options).json<Published>('PUT', path, { source, query: { owner } });
      report(published.created ? 'Published' : 'Replaced', published, options);
    });

  reportingCommand(program, 'withdraw <name>', 'withdraw an advertisement').action(
    async (name: string, options: Options) => {
      report('Withdrew', await new Client(options).json('DELETE', ['advertisements', name]), options);
    },
  );
}

function report(verb: string, result: Advertisement & Impact & Partial<Published>, { format }: Options): void {
  const { name, domains, affectedCount, affected, warnings = [] } = result;
  const text = paragraphs([
    [`${verb} ${name}, with ${counted(domains.length, 'domain')}.`],
    affectedCount > 0 ? [`The federation no longer holds ${counted(affectedCount, 'live slice')} in full.`] : [],
    ...affected.map(({ id, owner, reasons }) => [
      styleText('bold', `Slice ${id}, of ${owner}`),
      ...reasons.flatMap((reason) => reasonLines(reason, styleText('red', '✗'))),
    ]),
    warningLines(warnings),
  ]);
  printAs({ format }, result, text);
}
