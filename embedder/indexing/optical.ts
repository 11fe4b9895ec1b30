import { addTo } from '../../model/collections.ts';
import type { Substrate } from '../substrate.ts';

const known = new WeakMap<Substrate, ReadonlyMap<string, readonly string[]>>();

/** By the id of each device below Ethernet, the ports at the ends of the wires that it carries. */
export function opticalDevicesOf(substrate: Substrate): ReadonlyMap<string, readonly string[]> {
  const index = known.get(substrate);
  if (index) return index;
  const devices = new Map<string, string[]>();
  for (const { ends, through } of substrate.domains.flatMap(({ underlays = [] }) => underlays))
    for (const { device } of through) for (const port of ends) addTo(devices, device, port);
  known.set(substrate, devices);
  return devices;
}

/** What has failed, and the ports whose wires that cuts. */
export function withCarriedPorts(substrate: Substrate, failed: ReadonlySet<string>): ReadonlySet<string> {
  const cut = [...failed].flatMap((id) => opticalDevicesOf(substrate).get(id) ?? []);
  return cut.length === 0 ? failed : new Set([...failed, ...cut]);
}
