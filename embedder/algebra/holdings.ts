import { plus } from '../../model/amounts.ts';
import { NO_TAGS, type TagSet, tagRange, uniteTags } from '../../model/tags.ts';
import { type Booked, busiestWay, type Claim, isDirection, Load, type Measure } from '../load.ts';
import { accountsOf, freeAmount, freeTags, type Stock, tagAccountsOf } from './stock.ts';

/** A load that can be listed, and that holds tags by the set: a share has thousands of them on each port. */
export class Holdings implements Booked {
  readonly amounts = new Map<string, Map<Measure, number>>();
  readonly tagSets = new Map<string, TagSet>();

  static ofClaims(claims: Iterable<Claim>): Holdings {
    const holdings = new Holdings();
    const oneWay: Claim[] = [];
    for (const claim of claims) {
      if (claim.measure === 'tag') holdings.holdTags(claim.on, tagRange(claim.tag));
      else if (isDirection(claim.measure)) oneWay.push(claim);
      else holdings.hold(claim.measure, claim.on, claim.amount);
    }
    // An advertisement states one bandwidth for both directions, so the busier one counts.
    const load = new Load(oneWay);
    for (const port of new Set(oneWay.map(({ on }) => on))) holdings.hold('bandwidth', port, busiestWay(load, port));
    return holdings;
  }

  /** Everything that a stock has free. */
  static ofStock(stock: Stock): Holdings {
    const holdings = new Holdings();
    for (const account of accountsOf(stock.whole))
      holdings.hold(account.measure, account.on, freeAmount(stock, account));
    for (const account of tagAccountsOf(stock.whole)) holdings.holdTags(account.on, freeTags(stock, account));
    return holdings;
  }

  amount(measure: Measure, on: string): number {
    return this.amounts.get(on)?.get(measure) ?? 0;
  }

  tags(on: string): TagSet {
    return this.tagSets.get(on) ?? NO_TAGS;
  }

  hold(measure: Measure, on: string, amount: number): void {
    if (amount > 0)
      this.amounts.set(
        on,
        (this.amounts.get(on) ?? new Map()).set(measure, plus(measure, this.amount(measure, on), amount)),
      );
  }

  holdTags(on: string, tags: TagSet): void {
    if (tags.length > 0) this.tagSets.set(on, uniteTags(this.tags(on), tags));
  }
}
