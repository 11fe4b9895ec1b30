import type { Command } from 'commander';
import { MANIFEST_FORMATS, type ManifestFormat } from '../../../service/formats.ts';
import { reportRefusal } from '../failure.ts';
import { note, print, printJson } from '../io.ts';
import type { FederationOptions } from '../open-planner.ts';
import { adsOption, budgetOption, formatOption, rulesOption } from '../options.ts';
import { warningLines } from '../text/reasons.ts';

interface Options extends FederationOptions {
  readonly format: 'text' | 'json' | ManifestFormat;
}

export function addEmbedCommand(program: Command): void {
  program
    .command('embed')
    .description('plan a request on a federation, and book nothing')
    .argument('<request>', 'a request in any format, or - for standard input')
    .addOption(adsOption().makeOptionMandatory())
    .addOption(formatOption(['text', 'json', ...MANIFEST_FORMATS]))
    .addOption(rulesOption())
    .addOption(budgetOption())
    .action(embedFile);
}

async function embedFile(path: string, { format, ...options }: Options): Promise<void> {
  const source = await (await import('../../../service/files.ts')).readSource(path);
  const planner = await (await import('../open-planner.ts')).openPlanner(options);
  const result = await planner.plan(source);
  if (result.outcome !== 'embedded') return reportRefusal(result, format, source.name);
  const { plan } = result;
  if (format === 'json') return printJson(plan);
  if (format === 'text') {
    const { planText } = await import('../text/plan.ts');
    return print(planText(plan, (id) => planner.federation.nameOf(id), source.name));
  }
  print(await planner.manifest(result, format));
  if (plan.warnings.length > 0) note(warningLines(plan.warnings, source.name).join('\n'));
}
