import { BOOT_SCRIPT, RSPEC, SELVEDGE, SHARED_VLAN, STITCHING } from '../../../../formats/rspec/namespaces.ts';
import type { Struct } from '../../../../formats/xmlrpc/values.ts';
import { DEFAULT_DURATION } from '../../../../leasing/scheduler/terms.ts';
import { formatSeconds } from '../../../../model/units.ts';
import { VERSION } from '../../../../service/version.ts';
import { snapshotOf } from '../../../../service/work/booked-snapshot.ts';
import { type Call, call, rspecPacker } from '../call.ts';
import { authorize, PRIVILEGES } from '../credentials/authorize.ts';
import { permit, present } from '../reservations.ts';
import { reportOn } from '../slivers.ts';
import { shutDown } from './changes.ts';

/** Not `orca`, which makes stitcher rewrite requests and fall back on ExoGENI's own controller. */
export const AGGREGATE_TYPE = 'selvedge';

export function versionOf(api: 2 | 3, url: string): Struct {
  const rspecs = (schema: string, extensions: readonly string[]): Struct[] => [
    { type: 'GENI', version: '3', schema: `${RSPEC}/${schema}.xsd`, namespace: RSPEC, extensions },
  ];
  return {
    geni_api: api,
    geni_api_versions: { 2: `${url}/2`, 3: url },
    geni_request_rspec_versions: rspecs('request', [...STITCHING, SHARED_VLAN[0], BOOT_SCRIPT, SELVEDGE]),
    geni_ad_rspec_versions: rspecs('ad', [STITCHING[0], SELVEDGE]),
    geni_credential_types: ['2', '3'].map((geni_version) => ({ geni_type: 'geni_sfa', geni_version })),
    geni_am_type: [AGGREGATE_TYPE],
    geni_am_code_version: VERSION,
    geni_single_allocation: true,
    geni_allocate: 'geni_single',
    geni_best_effort: false,
    geni_handles_speaksfor: false,
  };
}

/** The calls that both versions have. */
export const COMMON_CALLS: Readonly<Record<string, Call>> = {
  ListResources: call(['credentials'], async (context, { credentials, options }) => {
    const { service, caller, roots, url } = context;
    const pack = rspecPacker(options);
    if (options.geni_slice_urn) {
      const reservation = present(await permit(context, [options.geni_slice_urn], credentials));
      const { rspec, note } = await reportOn(service, reservation);
      return { value: pack(rspec), note };
    }
    const { broker, federation, planner } = service;
    const now = broker.now();
    authorize(credentials, { caller }, roots, now);
    await broker.sync();
    // What is free is what a request with no term could get.
    const booked = options.geni_available
      ? snapshotOf(federation.substrate, broker.booked({ start: now, end: now + DEFAULT_DURATION }))
      : undefined;
    return { value: pack(await planner.advertisementRspec({ url, generated: formatSeconds(now), booked })) };
  }),

  Shutdown: call(['slice', 'credentials'], async (context, { slice, credentials }) => {
    await shutDown(context.service, await permit(context, [slice], credentials, PRIVILEGES.shutDown));
    return { value: true };
  }),
};
