import { type Claim, Load } from '../../embedder/load.ts';
import { leftOf } from '../../model/amounts.ts';
import { hasTag } from '../../model/tags.ts';

/** What `claims` hold over and above `others`. Each list names a resource once. */
export function claimsBeyond(claims: readonly Claim[], others: readonly Claim[]): Claim[] {
  const held = new Load(others);
  return claims.flatMap((claim): Claim[] => {
    if (claim.measure === 'tag') return hasTag(held.tags(claim.on), claim.tag) ? [] : [claim];
    const amount = leftOf(claim.measure, claim.amount, held.amount(claim.measure, claim.on));
    return amount > 0 ? [{ ...claim, amount }] : [];
  });
}

/** Whether the load holds that tag, or any of that resource. */
export function touches(load: Load, claim: Claim): boolean {
  return claim.measure === 'tag' ? hasTag(load.tags(claim.on), claim.tag) : load.amount(claim.measure, claim.on) > 0;
}
