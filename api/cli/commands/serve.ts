import { once } from 'node:events';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Logger } from 'pino';
import type { Settings } from '../../../controller/settings.ts';
import type { Service, ServiceOptions } from '../../../service/service.ts';
import type { GeniOptions } from '../../geni/aggregate/door/options.ts';
import { print, stopSignal, UsageError } from '../io.ts';
import { holdDefaultFolder } from '../open-ledger.ts';
import {
  adsOption,
  budgetOption,
  DEFAULT_DATA,
  DEFAULT_PORT,
  databaseOption,
  dataOption,
  duration,
  positiveNumber,
  repeated,
  rulesOption,
  wholeNumber,
} from '../options.ts';
import { addQueryOptions, type QueryLimitOptions, querySettingsOf } from '../query-options.ts';

interface Options extends QueryLimitOptions, Pick<ServiceOptions, 'ads' | 'rules' | 'budget' | 'data' | 'database'> {
  readonly host: string;
  readonly port: number;
  readonly allowHost?: readonly string[];
  readonly inMemory?: true;
  readonly controller?: string;
  readonly logLevel: string;
  readonly ticketLife?: number;
  readonly preemption: boolean;
  readonly suspendRate?: number;
  readonly transferRate?: number;
  readonly trustedRoots?: readonly string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly geniHost?: string;
  readonly geniPort?: number;
}

/** ExoGENI's. */
const GENI_PORT = 11_443;

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('serve the HTTP API')
    .addOption(adsOption())
    .option('--port <n>', 'the port; 0 takes any that is free', portNumber, DEFAULT_PORT)
    .option('--host <address>', 'where to listen; anywhere but loopback needs a token', '127.0.0.1')
    .option('--allow-host <name>', "a reverse proxy's name, for Host and Origin (may repeat)", repeated)
    .addOption(dataOption())
    .addOption(databaseOption())
    .addOption(new Option('--in-memory', 'keep nothing: bookings end with the process').conflicts(['data', 'database']))
    .addOption(rulesOption())
    .addOption(budgetOption())
    .option('--controller <config>', 'also run a controller with this configuration')
    .option('--ticket-life <duration>', 'how long a ticket waits to be redeemed (default: 10m)', duration)
    .option('--no-preemption', 'never suspend a preemptible lease for a reservation')
    .option('--suspend-rate <MB/s>', 'how fast memory is saved and restored (default: 32)', positiveNumber)
    .option('--transfer-rate <Mbit/s>', 'book disk image transfers at this rate', positiveNumber)
    .option(
      '--trusted-roots <path>',
      'open the GENI aggregate to the users of these authorities (may repeat)',
      repeated,
    )
    .option('--tls-cert <file>', "the GENI aggregate's certificate")
    .option('--tls-key <file>', "that certificate's key")
    .option('--geni-port <n>', `the GENI aggregate's TLS port (default: ${GENI_PORT})`, portNumber)
    .option('--geni-host <address>', 'where the GENI aggregate listens (default: as --host)')
    .addOption(
      new Option('--log-level <level>', 'what to log')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    );
  addQueryOptions(command).action(serve);
}

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > 65_535) throw new InvalidArgumentError('It must be at most 65535.');
  return port;
}

function geniOptionsOf({
  trustedRoots,
  tlsCert,
  tlsKey,
  geniHost,
  geniPort,
}: Partial<Options>): GeniOptions | undefined {
  if (trustedRoots && tlsCert && tlsKey) {
    return { trustedRoots, certificate: tlsCert, key: tlsKey, host: geniHost, port: geniPort ?? GENI_PORT };
  }
  if ((trustedRoots ?? tlsCert ?? tlsKey ?? geniHost ?? geniPort) === undefined) return undefined;
  throw new UsageError('The GENI aggregate needs all of --trusted-roots, --tls-cert and --tls-key.');
}

async function serve({ host, port, allowHost, logLevel, controller, ...options }: Options): Promise<void> {
  const geni = geniOptionsOf(options);
  const { Service } = await import('../../library.ts');
  const { default: pino } = await import('pino');
  const log = pino({ level: logLevel, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  const { ticketLife, preemption, suspendRate, transferRate, inMemory, database } = options;
  const policy = { ticketLife, preemption, suspendRate, transferRate };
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
    const server = await service.listen({ host, port, allowHosts: allowHost, geni, log });
    if (inMemory) log.warn('The ledger is in memory: bookings end with this process.');
    const ledger = data === undefined ? (inMemory ? 'memory' : 'PostgreSQL') : resolve(data);
    const { length: domains } = service.federation.substrate.domains;
    const { url, aggregateUrl } = server;
    log.info({ url, aggregateUrl, domains, ledger, authentication: await service.access.isRequired() }, 'listening');
    const stop = stopSignal();
    print(`Selvedge is listening on ${url}\nIts console is at ${url}/\nIts ledger is in ${ledger}`);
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
