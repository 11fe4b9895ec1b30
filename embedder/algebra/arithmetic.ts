import { fits, leftOf } from '../../model/amounts.ts';
import { byId } from '../../model/collections.ts';
import { isComponentMeasure } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import type { Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { formatTags, NO_TAGS, subtractTags, type TagSet } from '../../model/tags.ts';
import { combined, type Measure } from '../load.ts';
import { Substrate } from '../substrate.ts';
import { Holdings } from './holdings.ts';
import { type Account, accountsOf, freeAmount, freeTags, type Stock, type TagAccount, tagAccountsOf } from './stock.ts';

const MOST_REASONS = 50;

const UNITS: Partial<Record<Measure, string>> = {
  units: 'units',
  cores: 'cores',
  memory: 'MB of memory',
  disk: 'GB of disk',
  outbound: 'bit/s outwards',
  inbound: 'bit/s inwards',
  bandwidth: 'bit/s',
  circuits: 'circuits',
};

/** The side of a stock that a part must fit in. */
interface Side {
  readonly code: string;
  readonly word: string;
  amount(stock: Stock, account: Account): number;
  tags(stock: Stock, account: TagAccount): TagSet;
}

const FREE: Side = { code: 'not-free', word: 'free', amount: freeAmount, tags: freeTags };
const USED: Side = {
  code: 'not-used',
  word: 'in use',
  amount: ({ used }, { measure, on }) => used.amount(measure, on),
  tags: ({ used }, { on }) => used.tags(on),
};

function excess(stock: Stock, part: Holdings, side: Side): Reason[] {
  const reasons: Reason[] = [];
  const known = new Set<string>();
  for (const account of accountsOf(stock.whole)) {
    const { domain, measure, on, limit } = account;
    const [needed, free] = [part.amount(measure, on), side.amount(stock, account)];
    known.add(on).add(`${measure} ${on}`);
    if (!Number.isFinite(limit) || fits(measure, needed, free)) continue;
    const asked = Number.isFinite(needed) ? `${needed}` : 'an unlimited amount';
    const message = `${localName(on)} has ${free} ${UNITS[measure] ?? measure} ${side.word}, not ${asked}.`;
    reasons.push({ code: side.code, message, element: on, domain, ...(Number.isFinite(needed) && { needed }), free });
  }
  for (const account of tagAccountsOf(stock.whole)) {
    const { domain, on } = account;
    const there = side.tags(stock, account);
    const needed = formatTags(subtractTags(part.tags(on), there));
    known.add(on);
    if (needed === '') continue;
    const message = `On ${localName(on)}, these tags are not ${side.word}: ${needed.slice(0, 200)}.`;
    reasons.push({ code: side.code, message, element: on, domain, needed, free: formatTags(there) });
  }
  for (const on of new Set([...part.amounts.keys(), ...part.tagSets.keys()])) {
    if (!known.has(on)) reasons.push({ code: 'not-advertised', message: `${on} is not advertised.`, element: on });
  }
  for (const [on, amounts] of part.amounts) {
    for (const measure of known.has(on) ? [...amounts.keys()].filter(isComponentMeasure) : []) {
      const message = `${localName(on)} has no ${measure}.`;
      if (!known.has(`${measure} ${on}`)) reasons.push({ code: 'not-advertised', message, element: on });
    }
  }
  return reasons;
}

export function infeasible(reasons: readonly Reason[]): Refusal {
  return { outcome: 'infeasible', reasons: reasons.slice(0, MOST_REASONS), warnings: [] };
}

/** What remains once `part` is taken, if all of it is free. */
export function subtract(stock: Stock, part: Holdings): Stock | Refusal {
  const reasons = excess(stock, part, FREE);
  return reasons.length > 0 ? infeasible(reasons) : { whole: stock.whole, used: combined(stock.used, part) };
}

/** Gives `part` back, if all of it is in use. So nothing is released twice, and no stock outgrows its whole. */
export function add(stock: Stock, part: Holdings): Stock | Refusal {
  const reasons = excess(stock, part, USED);
  if (reasons.length > 0) return infeasible(reasons);
  const used = new Holdings();
  for (const { measure, on, limit } of accountsOf(stock.whole)) {
    if (Number.isFinite(limit))
      used.hold(measure, on, leftOf(measure, stock.used.amount(measure, on), part.amount(measure, on)));
  }
  for (const { on } of tagAccountsOf(stock.whole)) used.holdTags(on, subtractTags(stock.used.tags(on), part.tags(on)));
  return { whole: stock.whole, used };
}

/** All that either offers. Where both have a domain, they must be shares of it that do not overlap. */
export function merge(first: Stock, second: Stock): Stock | Refusal {
  const joined = absorb(first, second);
  // A share written by hand knows nothing of the whole, so it can only be absorbed.
  const reversed = 'outcome' in joined ? absorb(second, first) : joined;
  return 'outcome' in reversed ? joined : reversed;
}

function absorb(base: Stock, other: Stock): Stock | Refusal {
  const isCommon = ({ id }: { id: string }): boolean => base.whole.domainIndexOf(id) !== undefined;
  const common = new Substrate(other.whole.domains.filter(isCommon));
  const sum = add(base, Holdings.ofStock({ whole: common, used: other.used }));
  if ('outcome' in sum) return sum;
  const added = other.whole.domains.filter((domain) => !isCommon(domain));
  const isAdded = (on: string): boolean => !common.hasScope(on) && !common.poolOf(on) && !common.hosts.of(on);
  return {
    whole: new Substrate([...base.whole.domains, ...added].sort(byId)),
    used: combined(sum.used, {
      amount: (measure, on) => (isAdded(on) ? other.used.amount(measure, on) : 0),
      tags: (on) => (isAdded(on) ? other.used.tags(on) : NO_TAGS),
    }),
  };
}
