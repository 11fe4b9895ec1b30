import { tagRuleOf } from '../../model/allowed-tags.ts';
import { leftOf } from '../../model/amounts.ts';
import type { Domain, Port } from '../../model/domain.ts';
import { mapLimits } from '../../model/hardware.ts';
import { intersectTags, NO_TAGS, subtractTags, uniteTags } from '../../model/tags.ts';
import { busiestWay, type Measure } from '../load.ts';
import type { IndexedPort } from '../substrate.ts';
import type { Stock } from './stock.ts';

/** A translator's inner pool is only a count, and a fixed tag is no set: neither has tags taken out of it. */
export const setBinds = (domain: Domain, port: Port): boolean =>
  port.fixedTag === undefined && tagRuleOf(domain, port).binds;

/** Domains that offer, when idle, just what the stock has free. */
export function remainingDomains({ whole, used }: Stock): Domain[] {
  const less = (amount: number, measure: Measure, on: string): number =>
    leftOf(measure, amount, used.amount(measure, on));
  const remainingPort = ({ advertised: port, domain, scope, tags, circuits }: IndexedPort): Port => {
    const usedTags = uniteTags(port.usedTags ?? NO_TAGS, intersectTags(tags, used.tags(whole.scopeId(scope))));
    const usedCircuits =
      (port.usedCircuits ?? 0) + (Number.isFinite(circuits) ? Math.min(circuits, used.amount('circuits', port.id)) : 0);
    const { bandwidth = 0, usedBandwidth = 0 } = port;
    const taken = Math.min(bandwidth, busiestWay(used, port.id));
    return {
      ...port,
      ...(taken > 0 && { bandwidth: bandwidth - taken, usedBandwidth: usedBandwidth + taken }),
      ...(port.tags && setBinds(whole.domain(domain), port) && { tags: subtractTags(port.tags, usedTags) }),
      ...(usedTags.length > 0 && { usedTags }),
      ...(usedCircuits > 0 && { usedCircuits }),
    };
  };
  return whole.domains.map((domain, index) => ({
    ...domain,
    localTags: subtractTags(domain.localTags, used.tags(domain.id)),
    pools: domain.pools.map((pool) => mapLimits(pool, less)),
    ports: whole.portsAt(index).map(remainingPort),
  }));
}
