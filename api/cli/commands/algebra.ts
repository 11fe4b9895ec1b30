import { type Command, InvalidArgumentError } from 'commander';
import type { Source } from '../../../ontology/description.ts';
import type { RdfFormat } from '../../../ontology/write.ts';
import type { Calculation } from '../../../service/algebra.ts';
import { ALGEBRA_FORMATS } from '../../../service/formats.ts';
import { EXIT_REFUSED, note, print, printJson, UsageError } from '../io.ts';
import { adsOption, budgetOption, formatOption, rulesOption } from '../options.ts';

interface Options {
  readonly ads: string[];
  readonly format: string;
  readonly rules?: string;
  readonly budget?: number;
}

const PART = 'a request, manifest, plan or share; - for standard input';
const PATHS = 'advertisements, or folders of them';

function fraction(text: string): number {
  const [, number, percent, divisor = '1'] = /^(\d+\.?\d*|\.\d+)\s*(?:(%)|\/\s*(\d+))?$/.exec(text.trim()) ?? [];
  const value = Number(number) / (percent ? 100 : Number(divisor));
  if (!(value <= 1)) throw new InvalidArgumentError('It must be a fraction up to 1, such as 0.25, 25% or 1/4.');
  return value;
}

async function sources(paths: readonly string[]): Promise<Source[]> {
  const found = await (await import('../../../service/files.ts')).readSources(paths);
  if (found.length === 0) throw new UsageError(`There is no advertisement in ${paths.join(' or ')}.`);
  return found;
}

function readsInputOnce(paths: readonly string[]): void {
  if (paths.indexOf('-') !== paths.lastIndexOf('-'))
    throw new UsageError('Only one document can come from standard input.');
}

type Inputs<Each = Calculation> = Each extends unknown ? Omit<Each, 'format'> : never;

async function run(inputs: Inputs, { format, rules, budget }: Options): Promise<void> {
  const { calculate } = await import('../../../service/algebra.ts');
  const { loadRules } = await import('../../../reasoner/validation/rules.ts');
  const options = { rules: loadRules(rules === undefined ? [] : [rules]), budget };
  const answer = await calculate({ ...inputs, format: format as RdfFormat }, options);
  if (answer.outcome === 'calculated') return print(answer.document);
  if (answer.outcome !== 'fits') process.exitCode = EXIT_REFUSED;
  if (format === 'json') return printJson(answer);
  if (answer.outcome === 'fits') return print('It fits.');
  const { reasonLines } = await import('../text/reasons.ts');
  const lines = answer.reasons.flatMap((reason) => reasonLines(reason, '✗'));
  // Where a document is expected, a refusal must not take its place.
  (inputs.operation === 'fits' ? print : note)([`Refused: ${answer.outcome}.`, ...lines].join('\n'));
}

export function addAlgebraCommand(program: Command): void {
  const algebra = program.command('algebra').description('calculate with advertisements');
  const operation = (name: string, description: string): Command =>
    algebra
      .command(name)
      .description(description)
      .addOption(formatOption(name === 'fits' ? ['text', 'json'] : ALGEBRA_FORMATS))
      .addOption(rulesOption());

  for (const [name, description] of [
    ['fits', 'say whether all of a part is free'],
    ['subtract', 'print what remains once a part is taken'],
    ['add', 'print the advertisement with a part given back'],
  ] as const) {
    operation(name, description)
      .argument('<part>', name === 'add' ? PART.replace('request, ', '') : PART)
      .addOption(adsOption().makeOptionMandatory())
      .addOption(budgetOption())
      .action(async (path: string, options: Options) => {
        readsInputOnce([path, ...options.ads]);
        const part = await (await import('../../../service/files.ts')).readSource(path);
        await run({ operation: name, ads: await sources(options.ads), part }, options);
      });
  }

  operation('split', 'print a share to delegate to another broker')
    .argument('<path...>', PATHS)
    .requiredOption('--share <fraction>', 'how much to delegate: 0.25, 25% or 1/4', fraction)
    .option('--rest', 'print what is kept instead', false)
    .action(async (paths: string[], options: Options & { share: number; rest: boolean }) =>
      run({ operation: 'split', ads: await sources(paths), share: options.share, rest: options.rest }, options),
    );

  operation('merge', 'print all that several shares or advertisements offer')
    .argument('<path...>', 'offers: each is an advertisement, or a folder of them')
    .action(async (paths: string[], options: Options) => {
      readsInputOnce(paths);
      await run({ operation: 'merge', offers: await Promise.all(paths.map((path) => sources([path]))) }, options);
    });

  operation('abstract', 'print each domain with only what planning needs')
    .argument('<path...>', PATHS)
    .action(async (paths: string[], options: Options) =>
      run({ operation: 'abstract', ads: await sources(paths) }, options),
    );
}
