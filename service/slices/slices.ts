import type { Broker } from '../../leasing/broker.ts';
import { type Denial, isDenial } from '../../leasing/denial.ts';
import { termOf } from '../../leasing/lease.ts';
import type { Slice, SliceEvent } from '../../leasing/slice.ts';
import type { LeaseState } from '../../leasing/states.ts';
import type { Plan } from '../../model/plan.ts';
import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import { type Caller, maySeeSlice, requireRole } from '../caller.ts';
import { ServiceError } from '../errors.ts';
import type { ManifestFormat } from '../formats.ts';
import { type Instant, millisecondsOf } from '../instants.ts';
import type { Planner } from '../planner.ts';
import { requireSource } from '../source.ts';
import { explained, type ValidRequest } from '../work/reading.ts';
import { textOf } from '../work/triples.ts';

export interface BookOptions {
  /** Leaves a ticket, which lapses unless it is redeemed in time. */
  readonly ticket?: boolean;
  /** What another system calls the slice. No two unfinished slices share one. */
  readonly name?: string;
  /** The lease never runs past it. */
  readonly notAfter?: Instant;
  readonly idempotencyKey?: string;
}

export interface ListOptions {
  readonly owner?: string;
  readonly state?: LeaseState;
  readonly live?: true;
  readonly after?: number;
  readonly limit?: number;
}

export const PAGE_SIZE = 100;

/** The broker as one caller may use it: a slice exists only for its owner and for operators. */
export class Slices {
  constructor(
    private readonly broker: Broker,
    private readonly planner: Planner,
  ) {}

  async book(caller: Caller, source: Source, { ticket, ...options }: BookOptions = {}): Promise<Slice | Denial> {
    requireRole(caller, 'user');
    const reading = await this.planner.read(source);
    if (reading.outcome === 'invalid') return explained(reading);
    const notAfter = options.notAfter === undefined ? undefined : millisecondsOf(options.notAfter);
    const booking = { ...options, ...bookingOf(reading), notAfter, owner: caller.name, redeem: !ticket };
    const result = await this.broker.book(booking);
    return isDenial(result) ? explained(result, reading) : result;
  }

  async get(caller: Caller, id: string): Promise<Slice> {
    requireRole(caller, 'user');
    const slice = await this.broker.get(id);
    if (slice && maySeeSlice(caller, slice.owner)) return slice;
    throw new ServiceError('not-found', `No slice has the id ${id}.`);
  }

  async list(caller: Caller, { owner, limit = PAGE_SIZE, ...filter }: ListOptions = {}): ReturnType<Broker['list']> {
    requireRole(caller, owner === undefined || owner === caller.name ? 'user' : 'operator');
    return this.broker.list({ ...filter, limit, owner: caller.role === 'operator' ? owner : caller.name });
  }

  /** Applies a modify document. What exists does not move, and a refusal changes nothing. */
  modify(caller: Caller, id: string, source: Source, idempotencyKey?: string): Promise<Slice | Denial> {
    return this.#modify(caller, id, source, { idempotencyKey });
  }

  /** The slice as `modify` would leave it. Changes nothing. */
  preview(caller: Caller, id: string, source: Source): Promise<Slice | Denial> {
    return this.#modify(caller, id, source, { dryRun: true });
  }

  /** As `modify`, but given the whole request as it is to be. The term stays as it is. */
  replace(caller: Caller, id: string, request: Source): Promise<Slice | Denial> {
    return this.#modify(caller, id, request, { isWhole: true });
  }

  async #modify(
    caller: Caller,
    id: string,
    source: Source,
    { idempotencyKey, dryRun, isWhole }: { idempotencyKey?: string; dryRun?: boolean; isWhole?: boolean },
  ): Promise<Slice | Denial> {
    requireSource(source);
    const idempotency = idempotencyKey ? { key: idempotencyKey, body: `${id}\n${readText(source).text}` } : undefined;
    for (;;) {
      const slice = await this.get(caller, id);
      const replayed = idempotency && (await this.broker.replay(slice.owner, idempotency));
      if (replayed) return replayed;
      const reading = await (isWhole ? this.planner.read(source) : this.planner.readModified(source, slice));
      if (reading.outcome === 'invalid') return explained(reading);
      const times = reading.isRetimed ? reading.request.term : undefined;
      const result = await this.broker.modify(id, {
        ...bookingOf(reading),
        times,
        dryRun,
        basedOn: slice.document,
        idempotency,
      });
      if (!isDenial(result)) return result;
      // Stale means that another modify came first, so this one is applied again to what that left.
      if (result.reasons[0]?.code !== 'stale-slice') return explained(result, reading);
    }
  }

  async redeem(caller: Caller, id: string): Promise<Slice | Denial> {
    await this.get(caller, id);
    return this.broker.redeem(id);
  }

  async renew(caller: Caller, id: string, end: Instant, idempotencyKey?: string): Promise<Slice | Denial> {
    await this.get(caller, id);
    return this.broker.renew(id, { end: millisecondsOf(end) }, idempotencyKey);
  }

  /** Adds to the term as it is when the write is made, so that overlapping calls add up. */
  async extend(caller: Caller, id: string, milliseconds: number, idempotencyKey?: string): Promise<Slice | Denial> {
    await this.get(caller, id);
    return this.broker.renew(id, { extend: millisecondsOf(milliseconds) }, idempotencyKey);
  }

  async close(caller: Caller, id: string): Promise<Slice | Denial> {
    await this.get(caller, id);
    return this.broker.close(id);
  }

  async history(caller: Caller, id: string): Promise<readonly SliceEvent[]> {
    await this.get(caller, id);
    return this.broker.history(id);
  }

  /** The slice's plan with all its warnings, as a dry run of its request would give them. */
  async planOf({ id, name, owner, request, plan, warnings }: Slice): Promise<Plan> {
    const scripts = await this.planner.checkScripts(request, plan, { id, name, owner });
    return { ...plan, warnings: [...warnings, ...plan.warnings, ...scripts] };
  }

  async manifestOf(slice: Slice, format: ManifestFormat): Promise<string> {
    const { id, name, owner, state, request, document } = slice;
    const facts = { id, name, owner, state, ...termOf(slice) };
    return this.planner.manifest({ request, triples: document, plan: await this.planOf(slice), slice: facts }, format);
  }
}

export function bookingOf({
  request,
  triples,
  warnings,
}: ValidRequest): Pick<Slice, 'request' | 'document' | 'warnings'> {
  return { request, document: textOf(triples), warnings };
}
