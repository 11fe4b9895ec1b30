import { Broker } from '../leasing/broker.ts';
import { isDenial } from '../leasing/denial.ts';
import { openLedger } from '../leasing/ledger/open.ts';
import type { Policy } from '../leasing/scheduler/policy.ts';
import type { Embedding } from '../model/plan.ts';
import type { Source } from '../ontology/description.ts';
import { Access } from './access.ts';
import { Advertisements } from './advertisements/advertisements.ts';
import { AdvertisementCache, cacheFileOf } from './advertisements/cache.ts';
import { Mirror } from './advertisements/mirror.ts';
import { readAdvertisementFiles } from './advertisements/sources.ts';
import type { Caller } from './caller.ts';
import { RefusedError } from './errors.ts';
import type { Federation } from './federation.ts';
import type { ConvertFormat, ManifestFormat } from './formats.ts';
import { Maintenance } from './maintenance.ts';
import { Outlook } from './outlook.ts';
import { type DryRun, Planner, type PlannerOptions } from './planner.ts';
import { Provisioning } from './provisioning.ts';
import { Readiness } from './readiness.ts';
import { Slices } from './slices/slices.ts';
import { Queries, type QueryOptions, type QueryResult } from './sparql/queries.ts';
import { type QuerySettings, querySettings } from './sparql/settings.ts';
import { type Validation, validate } from './validation.ts';
import type { Planned } from './work/writing.ts';

export interface ServiceOptions extends PlannerOptions {
  /** Files or folders of advertisements. They replace the files of an earlier start on the same ledger. */
  readonly ads?: readonly string[];
  /** A folder for the ledger, in SQLite. With neither this nor `database`, the ledger is in memory. */
  readonly data?: string;
  /** The URL of a PostgreSQL database, which several services can share. */
  readonly database?: string;
  /** How tickets lapse and leases are preempted. */
  readonly policy?: Partial<Policy>;
  /** The limits of SPARQL queries, and the endpoints that they may call. */
  readonly queries?: Partial<QuerySettings>;
  /** Changes nothing in the ledger until `start` or `listen` has succeeded. */
  readonly standby?: boolean;
  /** Told of trouble that fails no call, such as a database that is down for a while. */
  readonly onError?: (error: unknown) => void;
}

/** All of Selvedge behind one object. The command line, HTTP and XML-RPC are thin doors onto it. */
export class Service {
  readonly federation: Federation;
  readonly advertisements: Advertisements;
  readonly slices: Slices;
  readonly provisioning: Provisioning;
  readonly maintenance: Maintenance;
  readonly access: Access;
  readonly readiness: Readiness;
  readonly #outlook: Outlook;
  readonly #queries: Queries;
  #start: (() => Promise<void>) | undefined;

  constructor(
    readonly planner: Planner,
    readonly broker: Broker,
    private readonly mirror: Mirror,
    readonly querySettings: QuerySettings,
  ) {
    this.federation = planner.federation;
    this.advertisements = new Advertisements(broker, planner.federation, mirror);
    this.slices = new Slices(broker, planner);
    this.provisioning = new Provisioning(broker, this.slices);
    this.maintenance = new Maintenance(broker);
    this.#outlook = new Outlook(broker, planner);
    this.access = new Access(broker.tokens);
    this.readiness = new Readiness(broker);
    this.#queries = new Queries(querySettings, planner.federation, broker);
  }

  /** Throws `UnreadableError` for a file that cannot be read, and `RefusedError` for invalid advertisements. */
  static open(options?: ServiceOptions): Promise<Service> {
    return Service.openAs(Service, options);
  }

  protected static async openAs<Kind extends Service>(
    kind: new (...parts: ConstructorParameters<typeof Service>) => Kind,
    options: ServiceOptions = {},
  ): Promise<Kind> {
    const { data, database, policy, onError = () => {} } = options;
    const queries = querySettings(options.queries);
    const files = options.ads?.length ? await readAdvertisementFiles(options.ads) : undefined;
    const planner = new Planner(options);
    const { knowledge } = planner.federation;
    const cacheFile = cacheFileOf(options);
    const mirror = new Mirror(
      knowledge,
      onError,
      cacheFile ? await AdvertisementCache.open(cacheFile, knowledge.rules) : undefined,
    );
    const broker = await Broker.open({
      ledger: await openLedger({ data, database }),
      substrate: () => planner.federation.substrate,
      searcher: planner,
      onAdvertisements: (changes) => mirror.apply(changes),
      onError,
      policy,
      passive: true,
    });
    const service = new kind(planner, broker, mirror, queries);
    service.#start = async () => {
      const overruled = files ? await service.advertisements.adoptFiles(files) : [];
      if (isDenial(overruled)) throw new RefusedError(overruled);
      for (const name of overruled)
        onError(new Error(`The file ${name} is not used: a caller replaced or withdrew it.`));
      await mirror.remember(broker.advertisements.list());
      await broker.start();
    };
    try {
      if (!options.standby) await service.start();
      return service;
    } catch (error) {
      await service.close();
      throw error;
    }
  }

  /** Publishes the `ads`, and begins to move leases along. Only a service on `standby` has this left to do. */
  async start(): Promise<void> {
    const start = this.#start;
    this.#start = undefined;
    await start?.();
  }

  /** Checks a request, or an advertisement as if it were published under `name`. */
  async validate(source: Source, name?: string, signal?: AbortSignal): Promise<Validation> {
    await this.broker.sync();
    return validate(this.planner.until(signal), source, name && (await this.advertisements.resolve(name)));
  }

  /** Plans a request around what is booked, and books nothing. */
  async embed(source: Source): Promise<Embedding> {
    const result = await this.plan(source);
    return result.outcome === 'embedded' ? result.plan : result;
  }

  /** As `embed`, and keeps what `manifest` needs to write the plan as a document. */
  plan(source: Source, signal?: AbortSignal): Promise<DryRun> {
    const planner = this.planner.until(signal);
    return planner.plan(source, (request) => this.broker.plan(request, planner));
  }

  convert(source: Source, to: ConvertFormat, signal?: AbortSignal): Promise<string> {
    return this.planner.until(signal).convert(source, to);
  }

  manifest(planned: Planned, format: ManifestFormat, signal?: AbortSignal): Promise<string> {
    return this.planner.until(signal).manifest(planned, format);
  }

  readonly impact: Outlook['impact'] = (...call) => this.#outlook.impact(...call);
  readonly singleFailures: Outlook['singleFailures'] = (...call) => this.#outlook.singleFailures(...call);
  readonly availability: Outlook['availability'] = (...call) => this.#outlook.availability(...call);

  /** Answers a SPARQL query over what the caller may see. */
  query(caller: Caller, sparql: Source | string, options?: QueryOptions): Promise<QueryResult> {
    return this.#queries.run(caller, sparql, options);
  }

  async close(): Promise<void> {
    await this.#queries.close();
    await this.broker.stop();
    await this.mirror.remember(this.broker.advertisements.list());
    await this.planner.close();
  }
}
