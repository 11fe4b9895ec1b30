import type { Broker } from '../leasing/broker.ts';
import { type Denial, isDenial } from '../leasing/denial.ts';
import type { Interval } from '../leasing/lease.ts';
import type { Availability } from '../leasing/outlook/availability.ts';
import type { Impact } from '../leasing/outlook/impact.ts';
import type { Reason } from '../model/reason.ts';
import type { Source } from '../ontology/description.ts';
import { type Caller, requireRole } from './caller.ts';
import { type Element, elementOf, elementsNamed } from './elements.ts';
import { type Period, windowOf } from './instants.ts';
import type { Planner } from './planner.ts';
import { explained } from './work/reading.ts';

export interface SingleFailure {
  readonly element: string;
  readonly kind?: Element['kind'];
  /** The ids of the slices that it would lose. */
  readonly lost: readonly string[];
}

/** Questions about what would happen, and what could be had. None of them changes anything. */
export class Outlook {
  constructor(
    private readonly broker: Broker,
    private readonly planner: Planner,
  ) {}

  /** What would become of each slice if these elements, or all that share these risks, were down together. */
  async impact(
    caller: Caller,
    { elements: names, ...period }: Period & { readonly elements: readonly string[] },
    signal?: AbortSignal,
  ): Promise<Impact & { readonly elements: readonly string[] }> {
    const window = await this.#window(caller, period);
    const elements = [...new Set(names.flatMap((name) => elementsNamed(this.broker, name)))];
    const rehearsal = await this.broker.rehearsal(this.planner.until(signal), signal);
    return { elements, ...(await rehearsal.impactOf(elements, window)) };
  }

  /** Each element whose failure alone would lose a slice. */
  async singleFailures(caller: Caller, period: Period = {}, signal?: AbortSignal): Promise<SingleFailure[]> {
    const window = await this.#window(caller, period);
    const failures = await (await this.broker.rehearsal(this.planner.until(signal), signal)).singleFailures(window);
    return failures.map(({ element, lost }) => ({
      element,
      kind: elementOf(this.broker.substrate, element)?.kind,
      lost,
    }));
  }

  /** The most bandwidth and the free end tags of each link of a request, within the caller's quota. */
  async availability(
    caller: Caller,
    source: Source,
    signal?: AbortSignal,
  ): Promise<(Availability & { readonly warnings: readonly Reason[] }) | Denial> {
    const searcher = this.planner.until(signal);
    const reading = await searcher.read(source);
    if (reading.outcome === 'invalid') return explained(reading);
    const result = await this.broker.availability({ request: reading.request, owner: caller.name, searcher, signal });
    return isDenial(result) ? explained(result, reading) : { ...result, warnings: reading.warnings };
  }

  async #window(caller: Caller, period: Period): Promise<Interval> {
    requireRole(caller, 'operator');
    await this.broker.sync();
    return windowOf(period, this.broker.now());
  }
}
