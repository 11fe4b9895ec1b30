import { type Call, call } from '../call.ts';
import { permit, present } from '../reservations.ts';
import { reportOn } from '../slivers.ts';
import { VERSION_2_STATES } from '../states.ts';
import { allocate, withWarnings } from './allocate.ts';
import { provision, remove, renew } from './changes.ts';

export const VERSION_2_CALLS: Readonly<Record<string, Call>> = {
  CreateSliver: call(['slice', 'credentials', 'rspec', 'users'], async (context, given) => {
    const { service } = context;
    const allowed = await permit(context, [given.slice], given.credentials);
    const reservation = await allocate(context, allowed, given.rspec, given.options);
    await provision(service, { ...allowed, reservation }, { logins: given.users, stopped: false });
    const { rspec, note } = await reportOn(service, reservation);
    return { value: rspec, note: withWarnings(reservation, note) };
  }),

  SliverStatus: call(['slice', 'credentials'], async (context, { slice, credentials }) => {
    const reservation = present(await permit(context, [slice], credentials));
    const { state, slivers, note } = await reportOn(context.service, reservation);
    const geni_resources = slivers.map(({ geni_sliver_urn, geni_operational_status, geni_error }) => ({
      geni_urn: geni_sliver_urn,
      geni_status: VERSION_2_STATES[geni_operational_status],
      geni_error,
    }));
    const { geni_expires } = slivers[0] ?? {};
    return { value: { geni_urn: slice, geni_status: VERSION_2_STATES[state], geni_expires, geni_resources }, note };
  }),

  RenewSliver: call(['slice', 'credentials', 'time'], async (context, { slice, credentials, time, options }) => {
    const allowed = await permit(context, [slice], credentials);
    await renew(context.service, allowed, time, options.geni_extend_alap);
    // Omni reads the time that was granted from the output.
    const { slivers } = await reportOn(context.service, present(allowed));
    return { value: true, note: slivers[0]?.geni_expires };
  }),

  DeleteSliver: call(['slice', 'credentials'], async (context, { slice, credentials }) => {
    await remove(context.service, await permit(context, [slice], credentials));
    return { value: true };
  }),
};
