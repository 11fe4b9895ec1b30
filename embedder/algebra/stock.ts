import { leftOf } from '../../model/amounts.ts';
import type { Domain } from '../../model/domain.ts';
import { holdersIn, measuresAt } from '../../model/hardware.ts';
import { NO_TAGS, subtractTags, type TagSet, uniteTags } from '../../model/tags.ts';
import { limitOf } from '../claims.ts';
import type { Booked, Measure } from '../load.ts';
import type { Substrate } from '../substrate.ts';

/** What an advertisement offers: all that its providers have, less what others hold. The embedder takes just this. */
export interface Stock {
  readonly whole: Substrate;
  readonly used: Booked;
}

/** One thing that the embedder books an amount on, with all there is of it. */
export interface Account {
  readonly domain: string;
  readonly measure: Measure;
  readonly on: string;
  readonly limit: number;
}

/** One thing that the embedder holds tags on, with every tag that a plan could hold there. */
export interface TagAccount {
  readonly domain: string;
  readonly on: string;
  readonly tags: TagSet;
}

export function accountsOf(whole: Substrate): Account[] {
  return whole.domains.flatMap(({ id: domain, pools, ports }) => {
    const account = (measure: Measure, on: string): Account => ({
      domain,
      measure,
      on,
      limit: limitOf(whole, measure, on),
    });
    return [
      ...holdersIn(pools).flatMap((holder) => measuresAt(holder).map((measure) => account(measure, holder.id))),
      ...ports.flatMap(({ id }) => [account('bandwidth', id), account('circuits', id)]),
    ];
  });
}

export function tagAccountsOf(whole: Substrate): TagAccount[] {
  const accounts = new Map<string, TagAccount>();
  const offer = ({ id: domain }: Domain, on: string, tags: TagSet): void => {
    accounts.set(on, { domain, on, tags: uniteTags(accounts.get(on)?.tags ?? NO_TAGS, tags) });
  };
  for (const domain of whole.domains) offer(domain, domain.id, domain.localTags);
  for (const { domain, scope, tags } of whole.ports) offer(whole.domain(domain), whole.scopeId(scope), tags);
  return [...accounts.values()];
}

export function freeAmount({ used }: Stock, { measure, on, limit }: Account): number {
  return leftOf(measure, limit, used.amount(measure, on));
}

export function freeTags({ used }: Stock, { on, tags }: TagAccount): TagSet {
  return subtractTags(tags, used.tags(on));
}
