import { RSPEC } from '../../../../formats/rspec/namespaces.ts';
import type { Operation } from '../../../../leasing/provisioning/provisioning.ts';
import { formatSeconds } from '../../../../model/units.ts';
import { type Arguments, type Call, type Context, call, rspecPacker } from '../call.ts';
import { CallError } from '../codes.ts';
import { operate, type Permit, permit, present } from '../reservations.ts';
import { named, reportOn, requireWhole } from '../slivers.ts';
import type { OperationalState } from '../states.ts';
import { allocate, withWarnings } from './allocate.ts';
import { changeable, provision, remove, renew } from './changes.ts';

const ACTIONS = new Map<string, { readonly operation: Operation; readonly needs: OperationalState }>([
  ['geni_start', { operation: 'start', needs: 'geni_notready' }],
  ['geni_stop', { operation: 'stop', needs: 'geni_ready' }],
  ['geni_restart', { operation: 'restart', needs: 'geni_ready' }],
]);

const EMPTY_MANIFEST = `<?xml version="1.0" encoding="UTF-8"?>\n<rspec xmlns="${RSPEC}" type="manifest"/>\n`;

export const VERSION_3_CALLS: Readonly<Record<string, Call>> = {
  Allocate: call(['slice', 'credentials', 'rspec'], async (context, { slice, credentials, rspec, options }) => {
    const reservation = await allocate(context, await permit(context, [slice], credentials), rspec, options);
    const report = await reportOn(context.service, reservation);
    return {
      value: { geni_rspec: report.rspec, geni_slivers: report.slivers },
      note: withWarnings(reservation, report.note),
    };
  }),

  Provision: call(['urns', 'credentials'], async (context, given) => {
    const { geni_users: logins = [], geni_end_time: end } = given.options;
    const allowed = await permitWhole(context, given);
    await provision(context.service, allowed, { logins, stopped: true, end });
    const { rspec, slivers, note } = await reportOn(context.service, present(allowed));
    return { value: { geni_rspec: rspec, geni_slivers: slivers }, note };
  }),

  PerformOperationalAction: call(['urns', 'credentials', 'action'], async (context, given) => {
    const allowed = await permitWhole(context, given);
    await act(context, allowed, given.action);
    const { slivers, note } = await reportOn(context.service, present(allowed));
    return { value: slivers, note };
  }),

  Status: call(['urns', 'credentials'], async (context, { urns, credentials }) => {
    const allowed = await permit(context, urns, credentials);
    const report = await reportOn(context.service, present(allowed));
    return { value: { geni_urn: allowed.target, geni_slivers: named(report, urns) }, note: report.note };
  }),

  Describe: call(['urns', 'credentials'], async (context, { urns, credentials, options }) => {
    const pack = rspecPacker(options);
    const allowed = await permit(context, urns, credentials);
    const geni_urn = allowed.target;
    if (!allowed.reservation && urns[0] === geni_urn) {
      return { value: { geni_urn, geni_rspec: pack(EMPTY_MANIFEST), geni_slivers: [] } };
    }
    const report = await reportOn(context.service, present(allowed));
    return {
      value: { geni_urn, geni_rspec: pack(report.rspec), geni_slivers: named(report, urns) },
      note: report.note,
    };
  }),

  Renew: call(['urns', 'credentials', 'time'], async (context, given) => {
    const allowed = await permitWhole(context, given);
    await renew(context.service, allowed, given.time, given.options.geni_extend_alap);
    const { slivers, note } = await reportOn(context.service, present(allowed));
    return { value: slivers, note };
  }),

  Delete: call(['urns', 'credentials'], async (context, given) => {
    const { service } = context;
    const allowed = await permitWhole(context, given);
    const slivers = allowed.reservation ? (await reportOn(service, allowed.reservation)).slivers : [];
    await remove(service, allowed);
    const gone = { geni_allocation_status: 'geni_unallocated', geni_expires: formatSeconds(service.broker.now()) };
    return { value: slivers.map(({ geni_sliver_urn }) => ({ geni_sliver_urn, ...gone, geni_error: '' })) };
  }),
};

async function permitWhole(
  context: Context,
  { urns, credentials }: Arguments<'urns' | 'credentials'>,
): Promise<Permit> {
  const allowed = await permit(context, urns, credentials);
  if (allowed.reservation) await requireWhole(context.service, allowed.reservation, urns);
  return allowed;
}

async function act({ service }: Context, allowed: Permit, name: string): Promise<void> {
  const reservation = await changeable(service, allowed);
  const action = ACTIONS.get(name);
  if (!action) throw new CallError('unsupported', `The actions are ${[...ACTIONS.keys()].join(', ')}.`);
  const { slice } = reservation;
  if (slice.state !== 'active') {
    const why = slice.state === 'ticketed' ? 'Provision the slivers first.' : `The lease is ${slice.state}.`;
    throw new CallError('unsupported', `${name} needs the state ${action.needs}. ${why}`);
  }
  const { state } = await reportOn(service, reservation);
  if (state !== action.needs) {
    // Clients try again on `busy`, which helps only while the state is changing.
    const isSteady = state === 'geni_ready' || state === 'geni_notready';
    throw new CallError(isSteady ? 'unsupported' : 'busy', `${name} needs the state ${action.needs}, not ${state}.`);
  }
  await operate(service, allowed.target, reservation, action.operation);
}
