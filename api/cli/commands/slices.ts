import { type Command, Option } from 'commander';
import { LEASE_STATES } from '../../../leasing/states.ts';
import { RefusedError } from '../../../service/errors.ts';
import { MANIFEST_FORMATS, type ManifestFormat } from '../../../service/formats.ts';
import type { EventView, SliceSummary, SliceView } from '../../http/views/slice.ts';
import { Client, type ServerOptions } from '../client.ts';
import { reportRefusal } from '../failure.ts';
import { print, printAs, UsageError } from '../io.ts';
import { duration, moment, reportingCommand } from '../options.ts';
import { listText, sliceText, statusText } from '../text/slice.ts';

interface Options extends ServerOptions {
  readonly format: 'text' | 'json' | ManifestFormat;
}

export function addSliceCommands(program: Command): void {
  const keyOption = (): Option => new Option('--key <key>', 'any text; a retry with the same key does nothing new');

  reportingCommand(program, 'book <request>', 'plan a request and book it')
    .option('--ticket', 'book it as a ticket, which lapses unless you redeem it in time')
    .addOption(keyOption())
    .action((file: string, options: Options & { ticket?: true }) => sendDocument('POST', ['slices'], file, options));

  reportingCommand(program, 'list', 'list your unfinished slices')
    .option('--all', 'finished ones too')
    .addOption(new Option('--state <state>', 'only those in this state').choices(LEASE_STATES))
    .option('--owner <name>', "only this owner's (for operators)")
    .action(list);

  reportingCommand(
    program,
    'show <id>',
    'show a slice and its history, or print its manifest',
    MANIFEST_FORMATS,
  ).action(show);

  reportingCommand(program, 'modify <id> <document>', 'add to a slice, remove from it, or change it in place')
    .option('--dry-run', 'show the slice as it would be, and change nothing')
    .addOption(keyOption())
    .action((id: string, file: string, options: Options) => sendDocument('PATCH', ['slices', id], file, options));

  reportingCommand(program, 'redeem <id>', 'confirm a ticket before it lapses').action((id: string, options: Options) =>
    change('POST', ['slices', id, 'redeem'], options),
  );

  reportingCommand(program, 'renew <id>', "move the end of a slice's term")
    .option('--until <time>', 'the new end, such as 2030-01-31T09:00:00Z, or one from now such as 2d', moment)
    .addOption(new Option('--for <duration>', 'time to add, such as 2h or 7d').argParser(duration).conflicts('until'))
    .addOption(keyOption())
    .action((id: string, { until: end, for: more, ...options }: Options & { until?: string; for?: number }) => {
      if (!end && !more) throw new UsageError('say how long, with --until or --for');
      return change('POST', ['slices', id, 'renew'], options, JSON.stringify({ end, extend: more && more / 1000 }));
    });

  reportingCommand(program, 'close <id>', 'close a slice and release what it holds').action(
    (id: string, options: Options) => change('DELETE', ['slices', id], options),
  );
}

const headersOf = (key?: string) => (key === undefined ? undefined : { 'idempotency-key': key });

async function sendDocument(
  method: string,
  path: readonly string[],
  file: string,
  { format, key, ticket, dryRun, ...server }: Options & { key?: string; ticket?: true; dryRun?: true },
): Promise<void> {
  const source = await (await import('../../../service/files.ts')).readSource(file);
  try {
    const slice = await new Client(server).json<SliceView>(method, path, {
      source,
      query: { ticket, dryRun },
      headers: headersOf(key),
    });
    printAs({ format }, slice, await sliceText(slice));
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    // The server knows the lines, and only the command knows the file.
    reportRefusal(error.refusal, format, source.name);
  }
}

async function change(
  method: string,
  path: readonly string[],
  options: Options & { key?: string },
  body?: string,
): Promise<void> {
  const slice = await new Client(options).json<SliceView>(method, path, { body, headers: headersOf(options.key) });
  printAs(options, slice, statusText(slice));
}

async function list(options: Options & { all?: true; state?: string; owner?: string }): Promise<void> {
  const { format, all, state, owner } = options;
  const client = new Client(options);
  const slices: SliceSummary[] = [];
  let after: number | undefined;
  do {
    const query = { state, owner, after, live: !all && !state, limit: 1000 };
    const page: { slices: SliceSummary[]; next?: number } = await client.json('GET', ['slices'], { query });
    slices.push(...page.slices);
    after = page.next;
  } while (after !== undefined);
  printAs({ format }, { slices }, listText(slices));
}

async function show(id: string, { format, ...server }: Options): Promise<void> {
  const client = new Client(server);
  if (format !== 'text' && format !== 'json')
    return print(await client.text('GET', ['slices', id], { query: { format } }));
  const slice = await client.json<SliceView>('GET', ['slices', id]);
  const { events } = await client.json<{ events: EventView[] }>('GET', ['slices', id, 'history']);
  printAs({ format }, { ...slice, history: events }, await sliceText(slice, events));
}
