import { type Command, InvalidArgumentError } from 'commander';
import type { Quota } from '../../../leasing/scheduler/quota.ts';
import { formatDuration, readBandwidth, readBytes } from '../../../model/units.ts';
import { Client, type ServerOptions } from '../client.ts';
import { print, printAs } from '../io.ts';
import { clientCommand, duration, reportingCommand, wholeNumber } from '../options.ts';
import { table } from '../text/layout.ts';

const MEASURES: Readonly<Record<Exclude<keyof Quota, 'components' | 'duration' | 'leadTime'>, string>> = {
  slices: 'unfinished slices',
  units: 'machines and volumes that are charged whole',
  cores: 'cores',
  memory: 'memory, in MB or such as 64GB',
  disk: 'disk, in GB or such as 2TB',
  bandwidth: 'bandwidth, in bit/s or such as 10G',
};

/** An amount that is given with a unit, in the unit of its measure. */
const WITH_UNIT: Readonly<Record<string, (text: string) => number>> = {
  memory: (text) => Number(readBytes(text)) / 1e6,
  disk: (text) => Number(readBytes(text)) / 1e9,
  bandwidth: (text) => Number(readBandwidth(text)),
};

interface Entry {
  readonly owner: string;
  readonly quota: Quota;
}

export function addQuotaCommand(program: Command): void {
  const parent = program.command('quota').description('limit what an owner holds at any moment, over all domains');

  const set = clientCommand(parent, 'set <owner>', "replace an owner's quota; * is for all who have none");
  for (const [measure, meaning] of Object.entries(MEASURES))
    set.option(`--${measure} <n>`, meaning, (text) => Math.floor(WITH_UNIT[measure]?.(text) ?? 0) || wholeNumber(text));
  set.option('--components <name=n...>', 'components of a kind or a model, such as GPU=2', addComponent);
  const seconds = (text: string): number => duration(text) / 1000;
  set.option('--duration <duration>', 'the longest that one lease may run, renewals included, such as 30d', seconds);
  set.option('--lead-time <duration>', 'how far ahead a lease may start', seconds);
  set.action(async (owner: string, { server, token, ...quota }: ServerOptions & Quota) => {
    const client = new Client({ server, token });
    print(quotasText([await client.json('PUT', ['quotas', owner], { body: JSON.stringify(quota) })]));
  });

  reportingCommand(parent, 'list', 'list the quotas').action(async (options: ServerOptions & { format: string }) => {
    const { quotas } = await new Client(options).json<{ quotas: Entry[] }>('GET', ['quotas']);
    printAs(options, { quotas }, quotasText(quotas));
  });

  clientCommand(parent, 'remove <owner>', "remove an owner's quota").action(
    async (owner: string, options: ServerOptions) => {
      await new Client(options).text('DELETE', ['quotas', owner]);
      print(`Removed the quota of ${owner}.`);
    },
  );
}

function addComponent(text: string, earlier: Quota['components']): Quota['components'] {
  const [, name, count] = /^(.+)=([^=]*)$/.exec(text) ?? [];
  if (!name || count === undefined) throw new InvalidArgumentError('Give a name and a number, such as GPU=2.');
  return { ...earlier, [name]: wholeNumber(count) };
}

function quotasText(entries: readonly Entry[]): string {
  const measures = Object.keys(MEASURES) as (keyof typeof MEASURES)[];
  const hasComponents = entries.some(({ quota }) => quota.components);
  const rows = entries.map(({ owner, quota }) => [
    owner,
    ...measures.map((measure) => `${quota[measure] ?? '-'}`),
    ...[quota.duration, quota.leadTime].map((time) => (time === undefined ? '-' : formatDuration(time))),
    ...Object.entries(quota.components ?? {}).map(([name, count]) => `${name}=${count}`),
  ]);
  return table(
    [
      ['owner', ...measures, 'duration', 'lead time', ...(hasComponents ? ['components'] : [])].map((title) =>
        title.toUpperCase(),
      ),
      ...rows,
    ],
    '',
  ).join('\n');
}
