import { termOf } from '../../../leasing/lease.ts';
import type { Progress, StepProgress } from '../../../leasing/provisioning/progress.ts';
import type { Slice } from '../../../leasing/slice.ts';
import { addTo } from '../../../model/collections.ts';
import { formatSeconds } from '../../../model/units.ts';
import { parseUrn } from '../../../model/urn.ts';
import type { Service } from '../../../service/service.ts';
import type { ManifestOrder } from '../../../service/work/aggregate.ts';
import { CallError } from './codes.ts';
import { isShutDown, type Reservation } from './reservations.ts';
import { type OperationalState, operationalState, stateNote } from './states.ts';

export type Sliver = {
  readonly geni_sliver_urn: string;
  readonly geni_expires: string;
  readonly geni_allocation_status: 'geni_unallocated' | 'geni_allocated' | 'geni_provisioned';
  readonly geni_operational_status: OperationalState;
  readonly geni_error: string;
};

/** A reservation as GENI sees it. Each node and each link is a sliver. */
export interface Report {
  readonly rspec: string;
  readonly state: OperationalState;
  readonly slivers: readonly Sliver[];
  readonly note: string | undefined;
}

/** As of now, whatever has happened since the reservation was found. */
export async function reportOn(service: Service, reservation: Reservation): Promise<Report> {
  const { provisioning } = service.broker;
  const slice = await service.slices.get(reservation.owner, reservation.slice.id);
  const { id, name, owner, request, plan, document } = slice;
  const progress = await service.provisioning.progress(reservation.owner, id);
  const { logins = [] } = await provisioning.intentOf(id);
  const { rspec, slivers } = await service.planner.sliverManifest({
    request,
    plan,
    triples: document,
    slice: { id, name, owner, state: slice.state, ...termOf(slice) },
    creator: owner,
    usernames: logins.map((login) => login.name),
    hosts: hostsIn(progress),
  });

  const facts = { slice, progress, hasControllers: slice.provisioned || (await provisioning.hasControllers()) };
  const steps = new Map<string, StepProgress[]>();
  for (const step of progress.steps) addTo(steps, step.element, step);
  const shared = {
    geni_expires: formatSeconds(slice.redeemBy ?? termOf(slice)?.end ?? slice.notAfter ?? 0),
    geni_allocation_status: slice.state === 'ticketed' ? 'geni_allocated' : 'geni_provisioned',
  } as const;
  const sliverOf = ([element, urn]: readonly [string, string]): Sliver => ({
    geni_sliver_urn: urn,
    ...shared,
    geni_operational_status: operationalState(facts, steps.get(element)),
    geni_error: errorOf(slice, steps.get(element)),
  });
  return {
    rspec,
    state: operationalState(facts),
    slivers: [...slivers].map(sliverOf),
    note: (await isShutDown(service, reservation)) ? 'The slice has been shut down.' : stateNote(facts),
  };
}

function errorOf({ reasons }: Slice, steps: readonly StepProgress[] = []): string {
  return steps.find(({ error }) => error)?.error ?? reasons[0]?.message ?? '';
}

/** A handler says in its step's output where the node can be reached. */
function hostsIn({ steps }: Progress): ManifestOrder['hosts'] {
  return new Map(
    steps.flatMap(({ element, output: { hostname, port } = {} }) =>
      typeof hostname === 'string' ? [[element, { hostname, port: Number(port) || 22 }] as const] : [],
    ),
  );
}

/** The slivers that a call's URNs name. */
export function named({ slivers }: Report, urns: readonly string[]): readonly Sliver[] {
  if (parseUrn(urns[0] ?? '')?.type === 'slice') return slivers;
  const byUrn = new Map(slivers.map((sliver) => [sliver.geni_sliver_urn, sliver]));
  return [...new Set(urns)].map((urn) => {
    const sliver = byUrn.get(urn);
    if (!sliver) throw new CallError('searchFailed', `There is no sliver ${urn}.`);
    return sliver;
  });
}

/** A slice is one lease, so a change is to all its slivers. */
export async function requireWhole(service: Service, reservation: Reservation, urns: readonly string[]): Promise<void> {
  if (parseUrn(urns[0] ?? '')?.type === 'slice') return;
  const report = await reportOn(service, reservation);
  if (named(report, urns).length === report.slivers.length) return;
  throw new CallError('unsupported', 'The slivers of a slice change together. Name all of them, or the slice.');
}
