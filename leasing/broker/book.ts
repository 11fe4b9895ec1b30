import { randomUUID } from 'node:crypto';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { type Denial, deny, isDenial } from '../denial.ts';
import { admit, redeem } from '../scheduler/admit.ts';
import { propose } from '../scheduler/propose.ts';
import { overSliceQuota } from '../scheduler/quota.ts';
import { quickThenLong } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { finished } from './change-slice.ts';
import type { Draft } from './draft.ts';
import { recall, remember } from './idempotency.ts';
import type { Journal } from './journal.ts';
import { withEarliestStart } from './not-now.ts';

export interface Booking {
  readonly owner: string;
  readonly request: Request;
  /** The request's graph as text. */
  readonly document: string;
  readonly warnings?: readonly Reason[];
  /** False leaves a ticket, which lapses unless it is redeemed in time. */
  readonly redeem?: boolean;
  readonly name?: string;
  readonly notAfter?: number;
  readonly idempotencyKey?: string;
}

/** Books in every domain or in none. */
export async function book(journal: Journal, booking: Booking): Promise<Slice | Denial> {
  const { owner, request, document, warnings = [], name, notAfter } = booking;
  const { redeem: redeems = true, idempotencyKey: key } = booking;
  const idempotency = key === undefined ? undefined : { key, body: JSON.stringify([document, redeems, name]) };
  let isObjection = false;
  const result = await quickThenLong(journal.options.searcher, (search) =>
    journal.write(
      (draft, earlier: Slice | Denial | undefined) => {
        const settled = earlier ?? objection(draft, booking);
        isObjection = settled !== undefined;
        if (settled) return isDenial(settled) ? settled : draft.latest(settled);
        const { scheduler } = draft;
        const proposal = propose(scheduler, booking, search);
        if ('outcome' in proposal) return proposal;
        const identity = { id: randomUUID(), position: draft.nextPosition, owner, name, request, notAfter };
        const facts = { document, warnings, createdAt: scheduler.now, revision: 0, reasons: [] };
        const ticket = admit(scheduler, { ...identity, ...facts }, proposal);
        if (idempotency) remember(draft, ticket, idempotency);
        return finished(draft, redeems ? redeem(scheduler, ticket) : ticket);
      },
      async (reader) => idempotency && recall(journal, reader, owner, idempotency),
    ),
  );
  if (!isDenial(result)) return result.state === 'queued' ? (journal.view.schedule.get(result.id) ?? result) : result;
  return isObjection ? result : withEarliestStart(journal, booking, result);
}

function objection({ view, scheduler }: Draft, { owner, name, request }: Booking): Denial | undefined {
  if (name !== undefined && view.named(name)) {
    return deny('conflict', {
      code: 'name-taken',
      message: `There is a slice named ${name} already.`,
      element: request.id,
    });
  }
  const [reason] = overSliceQuota(scheduler, { owner, request });
  return reason && deny('infeasible', reason);
}
