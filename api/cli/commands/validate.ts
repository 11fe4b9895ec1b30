import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from 'commander';
import type { Validation } from '../../../service/validation.ts';
import { EXIT_REFUSED, print, printJson } from '../io.ts';
import type { FederationOptions } from '../open-planner.ts';
import { adsOption, formatOption, rulesOption } from '../options.ts';
import { verdictText } from '../text/reasons.ts';

export function addValidateCommand(program: Command): void {
  program
    .command('validate')
    .description('check a request, an advertisement or a folder of advertisements')
    .argument('<file>', 'a document in any format, a folder, or - for standard input')
    .addOption(adsOption())
    .addOption(formatOption(['text', 'json']))
    .addOption(rulesOption())
    .action(async (path: string, { format, ...options }: FederationOptions & { format: 'text' | 'json' }) => {
      const isFolder = path !== '-' && statSync(path, { throwIfNoEntry: false })?.isDirectory();
      const validation = await (isFolder ? validateFolder : validateFile)(path, options);
      if (validation.outcome === 'invalid') process.exitCode = EXIT_REFUSED;
      if (format === 'json') printJson(validation);
      else print(verdictText(validation, path === '-' ? 'standard input' : path));
    });
}

async function validateFile(path: string, options: FederationOptions): Promise<Validation> {
  const source = await (await import('../../../service/files.ts')).readSource(path);
  const planner = await (await import('../open-planner.ts')).openPlanner(options);
  const { validate } = await import('../../../service/validation.ts');
  return validate(planner, source, path === '-' ? undefined : basename(path));
}

async function validateFolder(path: string, { ads = [], rules }: FederationOptions): Promise<Validation> {
  const { openPlanner } = await import('../open-planner.ts');
  const { federation } = await openPlanner({ ads: [path, ...ads], rules });
  return { outcome: 'valid', reasons: [], warnings: federation.knowledge.check() };
}
