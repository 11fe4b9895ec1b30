import type { Change, Connection } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';

type States = Pick<Connection, 'reservation' | 'provision' | 'lifecycle'>;

interface Transition {
  readonly from: { readonly [Machine in keyof States]?: readonly States[Machine][] };
  readonly to: Partial<States>;
}

const UNTERMINATED = ['Created', 'Failed', 'PassedEndTime'] as const;

/** NSI's three state machines: the states in which each call is taken, and the state until it has a result. */
const TRANSITIONS: Readonly<Record<Change, Transition>> = {
  reserve: { from: { lifecycle: ['Created'], reservation: ['ReserveStart'] }, to: { reservation: 'ReserveChecking' } },
  reserveCommit: {
    from: { lifecycle: ['Created'], reservation: ['ReserveHeld', 'ReserveTimeout'] },
    to: { reservation: 'ReserveCommitting' },
  },
  reserveAbort: {
    from: { lifecycle: UNTERMINATED, reservation: ['ReserveHeld', 'ReserveFailed', 'ReserveTimeout'] },
    to: { reservation: 'ReserveAborting' },
  },
  provision: { from: { lifecycle: ['Created'], provision: ['Released'] }, to: { provision: 'Provisioning' } },
  release: { from: { lifecycle: UNTERMINATED, provision: ['Provisioned'] }, to: { provision: 'Releasing' } },
  terminate: { from: { lifecycle: UNTERMINATED }, to: { lifecycle: 'Terminating' } },
};

/** Throws if the connection cannot take the call now. */
export function statesAfter(connection: Connection, change: Change): Partial<States> {
  const { from, to } = TRANSITIONS[change];
  const refuse = (why: string): NsiError =>
    new NsiError('invalidTransition', `Connection ${connection.id} cannot take ${change}: ${why}.`);
  for (const [machine, allowed] of Object.entries<readonly string[]>(from)) {
    const state = connection[machine as keyof States];
    if (!allowed.includes(state)) throw refuse(`it is ${state}, and must be ${allowed.join(' or ')}`);
  }
  if (change === 'provision' && !connection.committed) throw refuse('no reservation has been committed');
  return to;
}
