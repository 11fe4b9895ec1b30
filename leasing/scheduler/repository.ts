import type { Claim } from '../../embedder/load.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import type { Request } from '../../model/request.ts';
import { Calendar } from '../calendar/calendar.ts';
import { earliestStart, latestEnd } from '../calendar/earliest.ts';
import type { Interval, Lease } from '../lease.ts';
import { timeToMove } from './overheads.ts';
import type { Policy } from './policy.ts';

const UPLINK = { measure: 'circuits', on: 'repository', amount: 1 } as const satisfies Claim;

/** The time to send each of a request's images once, to all the domains that need it. */
export function transferTime({ nodes }: Request, { transferRate }: Policy): number {
  if (transferRate === undefined) return 0;
  const sizes = new Map(nodes.map(({ image }) => [image?.url, image?.size ?? 0]));
  return timeToMove(
    [...sizes.values()].reduce((sum, size) => sum + size, 0),
    transferRate / 8,
  );
}

/** Where disk images come from, one transfer at a time. A domain keeps each image that it has run. */
export class Repository {
  readonly #transfers = new Calendar();
  readonly #holders = new Map<string, Set<string>>();

  hold(lease: Lease): void {
    if (!lease.transfer) return;
    this.#transfers.hold(lease.transfer, [UPLINK]);
    if (lease.state !== 'active') return;
    const images = new Map(lease.request.nodes.map(({ id, image }) => [id, image?.url]));
    for (const { id, group, domain } of lease.plan.nodes) {
      const url = images.get(group ?? id);
      if (url) this.#holders.set(url, (this.#holders.get(url) ?? new Set<string>()).add(domain));
    }
  }

  release({ transfer }: Lease): void {
    if (transfer) this.#transfers.release(transfer, [UPLINK]);
  }

  /** The request, kept to the domains that have its images. Undefined if one of them is nowhere. */
  whereCached(request: Request, substrate: Substrate): Request | undefined {
    if (request.nodes.some(({ image }) => image?.size && !this.#holders.has(image.url))) return undefined;
    const nodes = request.nodes.map((node) => {
      const holders = node.image?.size ? this.#holders.get(node.image.url) : undefined;
      if (!holders) return node;
      const lacking = substrate.domains.filter(({ id, pools }) => pools.length > 0 && !holders.has(id));
      return { ...node, avoid: [...(node.avoid ?? []), ...lacking.map(({ id }) => id)] };
    });
    return { ...request, nodes };
  }

  earliestSlot(from: number, length: number): Interval {
    const start = earliestStart(this.#transfers.ends, from, length, this.#isFree) ?? from;
    return { start, end: start + length };
  }

  latestSlot(within: Interval, length: number): Interval | undefined {
    for (let end = within.end; end - length >= within.start; ) {
      const slot = { start: end - length, end };
      if (this.#isFree(slot)) return slot;
      end = latestEnd(slot, 1, this.#isFree);
    }
    return undefined;
  }

  readonly #isFree = (slot: Interval): boolean => this.#transfers.during(slot).amount(UPLINK.measure, UPLINK.on) === 0;
}
