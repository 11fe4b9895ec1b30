import { once } from 'node:events';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Logger } from 'pino';
import type { Settings } from '../../../controller/settings.ts';
import type { Service, ServiceOptions } from '../../../service/service.ts';
import { print, stopSignal } from '../io.ts';
import { addListenOptions, type ListenFlags, listenOptionsOf } from '../listen-options.ts';
import { holdDefaultFolder } from '../open-ledger.ts';
import {
  adsOption,
  budgetOption,
  DEFAULT_DATA,
  databaseOption,
  dataOption,
  duration,
  positiveNumber,
  rulesOption,
} from '../options.ts';
import { addQueryOptions, type QueryLimitOptions, querySettingsOf } from '../query-options.ts';

interface Options
  extends ListenFlags,
    QueryLimitOptions,
    Pick<ServiceOptions, 'ads' | 'rules' | 'budget' | 'data' | 'database'> {
  readonly inMemory?: true;
  readonly controller?: string;
  readonly logLevel: string;
  readonly ticketLife?: number;
  readonly maintenanceLead?: number;
  readonly keepFinished?: number;
  readonly preemption: boolean;
  readonly suspendRate?: number;
  readonly transferRate?: number;
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('serve the HTTP API')
    .addOption(adsOption())
    .addOption(dataOption())
    .addOption(databaseOption())
    .addOption(new Option('--in-memory', 'keep nothing: bookings end with the process').conflicts(['data', 'database']))
    .addOption(rulesOption())
    .addOption(budgetOption())
    .option('--controller <config>', 'also run a controller with this configuration')
    .option('--ticket-life <duration>', 'how long a ticket waits to be redeemed (default: 10m)', duration)
    .option(
      '--maintenance-lead <duration>',
      'how long before maintenance a running slice moves (default: 10m)',
      duration,
    )
    .option('--keep-finished <duration>', 'how long a slice is kept once it is over (default: for good)', duration)
    .option('--no-preemption', 'never suspend a preemptible lease for a reservation')
    .option('--suspend-rate <MB/s>', 'how fast memory is saved and restored (default: 32)', positiveNumber)
    .option('--transfer-rate <Mbit/s>', 'book disk image transfers at this rate', positiveNumber)
    .addOption(
      new Option('--log-level <level>', 'what to log')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    );
  addListenOptions(addQueryOptions(command)).action(serve);
}

async function serve({ logLevel, controller, ...options }: Options): Promise<void> {
  const listening = listenOptionsOf(options);
  const { Service } = await import('../../library.ts');
  const { default: pino } = await import('pino');
  const log = pino({ level: logLevel, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  const { ticketLife, maintenanceLead, keepFinished, preemption, suspendRate, transferRate, inMemory, database } =
    options;
  const policy = { ticketLife, maintenanceLead, keepFinished, preemption, suspendRate, transferRate };
  const settings = controller && (await (await import('../controller-config.ts')).loadControllerConfig(controller));

  const isDefault = !inMemory && database === undefined && options.data === undefined;
  const data = isDefault ? DEFAULT_DATA : options.data;
  const release = isDefault ? await holdDefaultFolder() : undefined;
  const service = await Service.open({
    ...options,
    data,
    standby: true,
    policy,
    queries: querySettingsOf(options),
    onError: (error) => log.warn((error as Error).message),
  });
  try {
    const server = await service.listen({ ...listening, log });
    if (inMemory) log.warn('The ledger is in memory: bookings end with this process.');
    const ledger = data === undefined ? (inMemory ? 'memory' : 'PostgreSQL') : resolve(data);
    const { length: domains } = service.federation.substrate.domains;
    const { url, aggregateUrl, isAuthenticated } = server;
    log.info({ url, aggregateUrl, domains, ledger, authentication: isAuthenticated }, 'listening');
    const stop = stopSignal();
    print(`Selvedge is listening on ${url}\nIts console is at ${url}/\nIts ledger is in ${ledger}`);
    if (listening.nsi) print(`Its NSI provider is at ${url}/nsi/connection`);
    if (aggregateUrl) print(`Its GENI aggregate is at ${aggregateUrl}`);
    stop.addEventListener('abort', () => log.info({ signal: stop.reason }, 'stopping'));
    await (settings ? control(service, settings, log, stop) : once(stop, 'abort')).finally(() => server.close());
  } finally {
    await service.close();
    release?.();
  }
}

async function control({ provisioning }: Service, settings: Settings, log: Logger, stop: AbortSignal): Promise<void> {
  const { runController } = await import('../../../controller/controller.ts');
  await runController(
    {
      ...settings,
      plane: provisioning.plane,
      notify: ({ level, message, slice, step }) => log[level]({ slice, step: step?.id }, message),
    },
    stop,
  );
}
