import type { Command } from 'commander';
import type { AvailabilityView } from '../../http/views/availability.ts';
import type { ImpactView, SingleFailuresView } from '../../http/views/impact.ts';
import type { WindowView } from '../../http/views/maintenance.ts';
import { Client, type ServerOptions } from '../client.ts';
import { EXIT_REFUSED, printAs, UsageError } from '../io.ts';
import { duration, moment, reportingCommand } from '../options.ts';
import { availabilityText, impactText, singleFailuresText, windowsText, windowText } from '../text/operations.ts';

interface Options extends ServerOptions {
  readonly format: 'text' | 'json';
  readonly start?: string;
  readonly end?: string;
  readonly for?: number;
  readonly message?: string;
}

const withWindow = (command: Command): Command =>
  command
    .option('--start <time>', 'a time such as 2030-01-31T09:00:00Z, or one from now such as 2d (default: now)', moment)
    .option('--end <time>', 'when the window ends', moment)
    .addOption(command.createOption('--for <duration>', 'its length, such as 4h').argParser(duration).conflicts('end'));

function windowOf({ start, end, for: length }: Options): { start?: string; end?: string } {
  if (length === undefined) return { start, end };
  return { start, end: new Date((start === undefined ? Date.now() : Date.parse(start)) + length).toJSON() };
}

export function addOperationCommands(program: Command): void {
  addMaintenanceCommands(program.command('maintenance').description('take elements out of service for a time'));

  withWindow(
    reportingCommand(program, 'impact [element...]', 'say what losing these elements or risks would do to each slice'),
  )
    .addHelpText('after', '\nWith no element, it lists every single failure that would lose a slice.')
    .action(impact);

  reportingCommand(
    program,
    'availability <request>',
    "show the most bandwidth and the free end tags of a request's links",
  ).action(async (file: string, options: Options) => {
    const source = await (await import('../../../service/files.ts')).readSource(file);
    const result = await new Client(options).json<AvailabilityView>('POST', ['availability'], { source });
    if (result.reasons.length > 0) process.exitCode = EXIT_REFUSED;
    printAs(options, result, availabilityText(result));
  });
}

function addMaintenanceCommands(parent: Command): void {
  withWindow(reportingCommand(parent, 'add <element>', 'plan a window for a port, host, switch or domain'))
    .option('--message <text>', 'what the owners of slices are told about it')
    .action(async (element: string, options: Options) => {
      const { start, end } = windowOf(options);
      if (!end) throw new UsageError('say when the window ends, with --end or --for');
      const body = JSON.stringify({ element, start, end, message: options.message });
      const window = await new Client(options).json<WindowView>('POST', ['maintenance'], { body });
      printAs(options, window, windowText(window));
    });

  reportingCommand(parent, 'list', 'list the windows that are not over').action(async (options: Options) => {
    const result = await new Client(options).json<{ maintenance: WindowView[] }>('GET', ['maintenance']);
    printAs(options, result, windowsText(result.maintenance));
  });

  reportingCommand(parent, 'remove <id>', 'call a window off, or end it early').action(
    async (id: string, options: Options) => {
      printAs(options, await new Client(options).json('DELETE', ['maintenance', id]), `Removed window ${id}.`);
    },
  );
}

async function impact(elements: readonly string[], options: Options): Promise<void> {
  const [client, window] = [new Client(options), windowOf(options)];
  if (elements.length === 0) {
    const result = await client.json<SingleFailuresView>('GET', ['single-failures'], { query: window });
    return printAs(options, result, singleFailuresText(result));
  }
  const result = await client.json<ImpactView>('POST', ['impact'], { body: JSON.stringify({ elements, ...window }) });
  printAs(options, result, impactText(result));
}
