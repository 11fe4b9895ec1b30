import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import type { Domain } from '../../../model/domain.ts';
import type { Text } from '../../../ontology/text.ts';
import type { Solver } from '../../../simulation/embedding-solver.ts';
import { print, printable, printJson, UsageError } from '../io.ts';
import { adsOption, budgetOption, formatOption, positiveNumber, wholeNumber } from '../options.ts';

interface Options {
  readonly format: string;
  readonly trace?: string;
  readonly plot?: string;
  readonly budget?: number;
  readonly ads?: readonly string[];
  readonly solver?: string;
  readonly requests?: number;
  readonly seed?: number;
  readonly load?: number;
  readonly save?: string;
  readonly site?: string;
  readonly preemption?: boolean;
  readonly transferRate?: number;
}

export function addSimulateCommand(program: Command): void {
  program
    .command('simulate [workload]')
    .description('replay embedding requests (JSON) or leases (LWF) on a simulated clock')
    .option('--trace <file>', 'write a line of JSON for each request or lease')
    .option('--plot <file>', 'embedding: plot acceptance and revenue as SVG')
    .addOption(budgetOption())
    .option('--solver <module>', 'embedding: run your own solver beside Selvedge')
    .addOption(adsOption())
    .option('--requests <count>', 'with --ads and no workload: generate this many (default: 1000)', wholeNumber)
    .option('--seed <number>', 'generate the requests from this seed (default: 1)', wholeNumber)
    .option('--load <factor>', 'let the generated requests arrive this many times as fast', positiveNumber)
    .option('--save <file>', 'write the generated workload')
    .option('--site <file>', 'leases: take the hosts from this file')
    .option('--preemption', 'leases: let reservations suspend preemptible leases')
    .option('--transfer-rate <mbit>', 'leases: book image transfers at this many Mbit/s', positiveNumber)
    .addOption(formatOption(['text', 'json']))
    .action(async (path: string | undefined, options: Options) => {
      const { report, text, trace } = await simulate(path, options);
      if (options.trace) save(options.trace, trace);
      if (options.format === 'json') printJson(report);
      else print(text.split('\n').map(printable).join('\n'));
    });
}

async function read(path: string): Promise<Text> {
  const [{ readSource }, { readText }] = await Promise.all([
    import('../../../service/files.ts'),
    import('../../../ontology/text.ts'),
  ]);
  return readText(await readSource(path));
}

function refuseAny(options: Options, names: readonly (keyof Options)[], purpose: string): void {
  const stray = names.find((name) => options[name] !== undefined);
  if (stray)
    throw new UsageError(`--${stray.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} is for ${purpose}.`);
}

async function simulate(
  path: string | undefined,
  options: Options,
): Promise<{ report: object; text: string; trace: string }> {
  const document = path === undefined ? undefined : await read(path);
  if (document) refuseAny(options, ['requests', 'seed', 'load', 'save'], 'drawing a workload, and one is given');
  if (document?.syntax === 'turtle')
    throw new UsageError(`${document.name} is no workload: it is neither JSON nor LWF.`);
  if (document?.syntax === 'xml') {
    refuseAny(options, ['plot', 'solver', 'ads'], 'embedding workloads, and this is a lease trace');
    const site = options.site === undefined ? undefined : await read(options.site);
    return (await import('../../../simulation/leases.ts')).simulateLeases(document, { ...options, site });
  }
  refuseAny(options, ['site', 'preemption', 'transferRate'], 'lease traces');
  const planner = options.ads && (await (await import('../open-planner.ts')).openPlanner({ ads: options.ads }));
  const domains = planner?.federation.knowledge.domains;
  const { simulateEmbeddings } = await import('../../../simulation/embeddings.ts');
  const simulation = await simulateEmbeddings(document ?? (await draw(domains, options)), {
    domains,
    solver: options.solver === undefined ? undefined : await loadSolver(options.solver),
    budget: options.budget,
    onProgress: process.stderr.isTTY ? showProgress : undefined,
  });
  if (options.plot) save(options.plot, simulation.plot());
  return simulation;
}

async function draw(domains: readonly Domain[] | undefined, options: Options): Promise<Pick<Text, 'name' | 'text'>> {
  if (!domains) throw new UsageError('Give a workload, or --ads to draw one for a federation.');
  const { drawWorkload } = await import('../../../simulation/embedding-draw.ts');
  const text = `${JSON.stringify(drawWorkload(domains, options))}\n`;
  if (options.save) save(options.save, text);
  return { name: 'the workload', text };
}

async function loadSolver(path: string): Promise<Solver> {
  const module = await import(pathToFileURL(resolve(path)).href).catch(({ message }: Error) => {
    throw new UsageError(`Cannot load the solver ${path}: ${message}`);
  });
  if (typeof module.default !== 'function') throw new UsageError(`The default export of ${path} is not a function.`);
  return module.default;
}

const BAR = 30;

function showProgress(done: number, total: number): void {
  if (done % Math.ceil(total / 100) !== 0 && done < total) return;
  const bar = '█'.repeat(Math.round((BAR * done) / total)).padEnd(BAR, '░');
  process.stderr.write(`\r\x1b[K${done < total ? `${bar} ${done} of ${total}` : ''}`);
}

function save(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${(error as NodeJS.ErrnoException).code}.`);
  }
}
