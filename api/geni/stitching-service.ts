import { z } from 'zod';
import type { Substrate } from '../../embedder/substrate.ts';
import { RSPEC, STITCHING } from '../../formats/rspec/namespaces.ts';
import { computePaths } from '../../formats/rspec/stitching/compute-paths.ts';
import type { Methods } from '../../formats/xmlrpc/calls.ts';
import type { Struct, Value } from '../../formats/xmlrpc/values.ts';
import { DEFAULT_DURATION } from '../../leasing/scheduler/terms.ts';
import { quickThenLong } from '../../leasing/searcher.ts';
import type { Domain } from '../../model/domain.ts';
import type { Embedding } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import { formatTime } from '../../model/units.ts';
import { managerOf } from '../../model/urn.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Service } from '../../service/service.ts';
import { VERSION } from '../../service/version.ts';
import { reasonText } from './reason-text.ts';

/** These are the stitching service's own, and differ from the aggregate API's. */
const CODES = { embedded: 0, invalid: 1, undecided: 2, infeasible: 3 } as const;

/** About 2,500 nodes and links. The RSpec is read on the server's own thread. */
const MAX_RSPEC_LENGTH = 2 ** 20;

const profile = z.object({
  hop_exclusion_list: z.array(z.string()).optional(),
  hop_inclusion_list: z.array(z.string()).optional(),
  attempt_path_finding: z.boolean().optional(),
});

const computePathCall = z.object({
  request_rspec: z.string().max(MAX_RSPEC_LENGTH),
  request_options: z
    .object({
      geni_workflow_paths_merged: z.boolean().optional(),
      geni_routing_profile: z.record(z.string(), z.union([z.boolean(), profile])).optional(),
      attempt_path_finding: z.boolean().optional(),
      geni_start_time: z.number().optional(),
      geni_end_time: z.number().optional(),
    })
    .default({}),
});

const success = (value: Value): Struct => ({ code: { geni_code: CODES.embedded }, value, output: '' });
const failure = (outcome: keyof typeof CODES, output: string): Struct => ({
  code: { geni_code: CODES[outcome] },
  output,
});

/** GENI's stitching computation service. The URLs are its own and our aggregate's, as the caller can reach them. */
export function stitchingMethods(service: Service, url: string, aggregateUrl: string): Methods {
  const urlOf = aggregateUrls(service, aggregateUrl);
  return {
    GetVersion: () => ({
      geni_api: 2,
      ...success({
        code_tag: `selvedge-${VERSION}`,
        interface: 'scs',
        url,
        geni_api: 2,
        geni_api_versions: { 2: url },
        geni_request_rspec_versions: {
          type: 'GENI',
          version: '3',
          schema: `${RSPEC}/request.xsd`,
          namespace: RSPEC,
          extensions: STITCHING,
        },
      }),
    }),
    async ListAggregates() {
      await service.broker.sync();
      const listed = new Map<string, Struct>();
      for (const domain of service.federation.substrate.domains) {
        listed.set(listed.has(domain.name) ? domain.id : domain.name, { urn: managerOf(domain), url: urlOf(domain) });
      }
      return success({ geni_aggregate_list: Object.fromEntries(listed) });
    },
    ComputePath: ([argument]) => computePath(service, argument, urlOf),
  };
}

/** The URL that a domain advertises, or else that of our own aggregate. */
function aggregateUrls({ federation: { knowledge } }: Service, own: string): (domain: Domain) => string {
  const stated = new Map<string, GraphIndex>();
  const urlsIn = (name: string): GraphIndex => {
    const graph = knowledge.description(name)?.graph ?? [];
    if (!stated.has(name))
      stated.set(name, new GraphIndex(graph.filter(({ predicate }) => predicate.id.endsWith('#hasURL'))));
    return stated.get(name) as GraphIndex;
  };
  return ({ id }) =>
    knowledge
      .documentsOf(id)
      .map((name) => urlsIn(name).text(id, 'topology:hasURL'))
      .find(Boolean) ?? own;
}

async function computePath(
  service: Service,
  argument: Value | undefined,
  urlOf: (domain: Domain) => string,
): Promise<Struct> {
  const call = computePathCall.safeParse(argument);
  if (!call.success) {
    const faults = call.error.issues.map(({ path, message }) => `${path.join('.') || 'the argument'}: ${message}`);
    return failure(
      'invalid',
      `ComputePath takes one struct {slice_urn, request_rspec, request_options}; ${faults.join('; ')}`,
    );
  }
  const { request_rspec: content, request_options: options } = call.data;
  const { broker, planner, federation } = service;
  await broker.sync();
  const start = Math.max(broker.now(), (options.geni_start_time ?? 0) * 1000);
  const end = (options.geni_end_time ?? 0) * 1000;
  const booked = broker.booked({ start, end: end > start ? end : start + DEFAULT_DURATION });
  const search = (substrate: Substrate, request: Request): Promise<Embedding> =>
    quickThenLong(planner, (ask) => ask({ substrate, request, booked }));
  try {
    const now = formatTime(broker.now());
    const circumstances = { substrate: federation.substrate, booked, search, urlOf, now };
    const result = await computePaths({ name: 'request_rspec', content }, options, circumstances);
    if (result.outcome !== 'embedded') return failure(result.outcome, result.reasons.map(reasonText).join('\n'));
    return success({ service_rspec: result.rspec, workflow_data: result.workflow });
  } catch (error) {
    if (error instanceof UnreadableError) return failure('invalid', error.message);
    throw error;
  }
}
