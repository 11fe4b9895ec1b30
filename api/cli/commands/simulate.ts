import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import type { Text } from '../../../ontology/text.ts';
import { print, printable, printJson, UsageError } from '../io.ts';
import { budgetOption, formatOption, positiveNumber } from '../options.ts';

interface Options {
  readonly format: string;
  readonly trace?: string;
  readonly plot?: string;
  readonly budget?: number;
  readonly acceptAll?: boolean;
  readonly preemption?: boolean;
  readonly transferRate?: number;
}

export function addSimulateCommand(program: Command): void {
  program
    .command('simulate <workload>')
    .description('replay embedding requests (JSON) or leases (LWF) on a simulated clock')
    .option('--trace <file>', 'write a line of JSON for each request or lease')
    .option('--plot <file>', 'embedding: draw the running score as SVG')
    .option('--accept-all', 'embedding: accept whatever fits, even if it would keep several others out')
    .addOption(budgetOption())
    .option('--preemption', 'leases: let reservations suspend preemptible leases')
    .option('--transfer-rate <mbit>', 'leases: book image transfers at this many Mbit/s', positiveNumber)
    .addOption(formatOption(['text', 'json']))
    .action(async (path: string, options: Options) => {
      const [{ readSource }, { readText }] = await Promise.all([
        import('../../../service/files.ts'),
        import('../../../ontology/text.ts'),
      ]);
      const document = readText(await readSource(path));
      const { report, text, trace } = await simulate(document, options);
      if (options.trace) save(options.trace, trace);
      if (options.format === 'json') printJson(report);
      else print(text.split('\n').map(printable).join('\n'));
    });
}

async function simulate(document: Text, options: Options): Promise<{ report: object; text: string; trace: string }> {
  if (document.syntax === 'turtle')
    throw new UsageError(`${document.name} is no workload: it is neither JSON nor LWF.`);
  if (document.syntax === 'xml') {
    if (options.plot) throw new UsageError('--plot is for embedding workloads, and this is a lease trace.');
    return (await import('../../../simulation/leases.ts')).simulateLeases(document, options);
  }
  const { simulateEmbeddings } = await import('../../../simulation/embeddings.ts');
  const simulation = simulateEmbeddings(document, {
    budget: options.budget,
    acceptAll: options.acceptAll,
    onProgress: process.stderr.isTTY ? showProgress : undefined,
  });
  if (options.plot) save(options.plot, simulation.plot());
  return simulation;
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
