import { type Booked, type Measure, PORT_MEASURES } from '../../embedder/load.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { holdersIn, measuresAt } from '../../model/hardware.ts';
import { NO_TAGS, type TagSet } from '../../model/tags.ts';

/** What is booked, as plain data that can cross to a worker thread and that later bookings leave alone. */
export interface BookedSnapshot {
  readonly amounts: ReadonlyMap<string, number>;
  readonly tags: ReadonlyMap<string, TagSet>;
}

export function snapshotOf({ domains }: Substrate, booked: Booked): BookedSnapshot {
  const amounts = new Map<string, number>();
  const tags = new Map<string, TagSet>();
  const copyAmounts = (on: string, measures: readonly Measure[]): void => {
    for (const measure of measures) {
      const amount = booked.amount(measure, on);
      if (amount > 0) amounts.set(`${measure} ${on}`, amount);
    }
  };
  for (const domain of domains) {
    for (const holder of holdersIn(domain.pools)) copyAmounts(holder.id, measuresAt(holder));
    for (const { id } of domain.ports) copyAmounts(id, PORT_MEASURES);
    for (const { id } of [domain, ...(domain.switches ?? []), ...domain.ports]) {
      const held = booked.tags(id);
      if (held.length > 0) tags.set(id, held);
    }
  }
  return { amounts, tags };
}

export function bookedOf({ amounts, tags }: BookedSnapshot): Booked {
  return { amount: (measure, on) => amounts.get(`${measure} ${on}`) ?? 0, tags: (on) => tags.get(on) ?? NO_TAGS };
}
