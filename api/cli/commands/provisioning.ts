import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Repairs } from '../../../leasing/provisioning/failures.ts';
import type { Operation } from '../../../leasing/provisioning/provisioning.ts';
import { isFinal } from '../../../leasing/states.ts';
import type { FailureView } from '../../http/routes/provisioning.ts';
import type { SliceView } from '../../http/views/slice.ts';
import { Client, type ServerOptions } from '../client.ts';
import { EXIT_REFUSED, note, print, printAs, printable, printJson } from '../io.ts';
import { reportingCommand } from '../options.ts';
import { table } from '../text/layout.ts';
import { outputText, progressHeadline, progressText, repairsText } from '../text/progress.ts';

const WATCH_MILLISECONDS = 200;

const OPERATIONS: Readonly<Record<Operation, string>> = {
  stop: "take a slice's nodes down, and keep its circuits and its booking",
  start: "bring a stopped slice's nodes up",
  restart: "make a slice's nodes anew",
};

interface Options extends ServerOptions {
  readonly format: 'text' | 'json';
  readonly wait?: true;
  readonly slice?: string;
  readonly message?: string;
}

export function addProvisioningCommands(parent: Command): void {
  const marking = (usage: string, description: string): Command =>
    reportingCommand(parent, usage, description).option('--slice <id>', "the node's slice, if it is a node");

  reportingCommand(parent, 'status <slice>', 'show how far a slice has been provisioned')
    .option('--wait', 'follow it until it is up, stopped or finished; exit 1 if it failed')
    .action(status);

  reportingCommand(parent, 'output <slice>', "show what a slice's processes have printed, and how they ended").action(
    async (id: string, options: Options) => {
      const slice = await new Client(options).json<SliceView>('GET', ['slices', id]);
      if (options.format === 'text') print(outputText(slice));
      else printJson({ processes: slice.provisioning.steps.filter(({ kind }) => kind === 'process') });
    },
  );

  for (const [action, description] of Object.entries(OPERATIONS)) {
    reportingCommand(parent, `${action} <slice>`, description).action(async (id: string, options: Options) => {
      await new Client(options).text('POST', ['slices', id, 'provisioning'], { body: JSON.stringify({ action }) });
      await status(id, options);
    });
  }

  reportingCommand(
    parent,
    'abandon <slice>',
    'free what a slice has given up, without waiting for its teardown',
  ).action(async (id: string, options: Options) => {
    await new Client(options).text('POST', ['slices', id, 'abandon']);
    await status(id, options);
  });

  marking('fail <element>', 'mark a node, host, port or domain failed, and repair the slices that use it')
    .option('--message <text>', 'what is wrong with it')
    .action(async (element: string, options: Options) => {
      const body = JSON.stringify({ element, slice: options.slice, message: options.message });
      showRepairs(`Marked ${element} failed.`, await new Client(options).json('POST', ['failures'], { body }), options);
    });

  marking('clear <element>', 'mark it working again').action(async (element: string, options: Options) => {
    const query = { element, slice: options.slice };
    showRepairs(`Cleared ${element}.`, await new Client(options).json('DELETE', ['failures'], { query }), options);
  });

  reportingCommand(parent, 'failures', 'list what is marked failed').action(async (options: Options) => {
    const { failures } = await new Client(options).json<{ failures: FailureView[] }>('GET', ['failures']);
    const rows = failures.map(({ element, slice = '-', since, message }) =>
      [element, slice, since, message].map(printable),
    );
    const text = table([['ELEMENT', 'SLICE', 'SINCE', 'WHY'], ...rows], '').join('\n');
    printAs(options, { failures }, rows.length > 0 ? text : 'Nothing is marked failed.');
  });
}

async function status(id: string, options: Options): Promise<void> {
  const client = new Client(options);
  let slice = await client.json<SliceView>('GET', ['slices', id]);
  for (let shown = ''; options.wait && !hasArrived(slice); slice = await client.json('GET', ['slices', id])) {
    const headline = progressHeadline(slice);
    if (headline !== shown) note(headline);
    shown = headline;
    await setTimeout(WATCH_MILLISECONDS);
  }
  if (options.wait && slice.state === 'failed') process.exitCode = EXIT_REFUSED;
  printAs(options, slice.provisioning, progressText(slice));
}

function hasArrived({ state, provisioning }: SliceView): boolean {
  return (state === 'active' || isFinal(state)) && provisioning.state === provisioning.desired;
}

function showRepairs(done: string, repairs: Repairs, { format }: Options): void {
  printAs({ format }, repairs, repairsText(done, repairs));
}
