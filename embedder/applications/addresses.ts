import { type Instances, memberNumber, numbersIn } from '../../model/instances.ts';
import { loginOf } from '../../model/login.ts';
import type { PlacedNode, WiredChannel } from '../../model/plan.ts';
import { nodeName } from '../assembly/names.ts';

/** By member number, where each wired target is reached: at its address on the link, or else by its name. */
export function addressesOf(
  instances: Instances,
  { to, link, wires }: Omit<WiredChannel, 'addresses'>,
): WiredChannel['addresses'] {
  const wired = numbersIn(wires.map(({ targets }) => targets).join());
  const addressOf = (node: PlacedNode): string =>
    node.interfaces.find((end) => end.link === link && end.address)?.address ??
    loginOf(node.domain)?.host ??
    nodeName(node);
  return Object.fromEntries(instances.numbered(to, wired).map((node) => [memberNumber(node), addressOf(node)]));
}
