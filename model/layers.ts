import { addTo, groupBy, sortedSet } from './collections.ts';
import type { CrossConnect, Domain } from './domain.ts';
import { ORCA } from './names.ts';
import type { Hop } from './plan.ts';
import type { Step } from './workflow.ts';

/** The layers that NDL-OWL names, lowest first. */
export const LAYERS = {
  fibre: `${ORCA}dtn.owl#FiberNetworkElement`,
  carrierGroup: `${ORCA}dtn.owl#OCGNetworkElement`,
  wavelength: `${ORCA}dtn.owl#LambdaNetworkElement`,
  timeSlot: `${ORCA}dtn.owl#ODUNetworkElement`,
  ethernet: `${ORCA}ethernet.owl#EthernetNetworkElement`,
} as const;

const ORDER: readonly string[] = Object.values(LAYERS);

/** A provider's own layer counts as the one just below Ethernet. */
export const heightOf = (layer: string): number => (ORDER.includes(layer) ? ORDER.indexOf(layer) : ORDER.length - 1.5);

/** A cross-connect below Ethernet. It carries a whole wire, so every circuit on that wire shares it. */
export const isPatch = ({ layer }: CrossConnect): boolean => layer !== LAYERS.ethernet;

/** The same for a cross-connect whichever way a circuit passes through it. */
export const crossConnectId = ({ ports, channel = '' }: CrossConnect): string =>
  `${sortedSet(ports).join(' ')} ${channel}`;

/** The ids of the patches that a step makes. */
export const patchesOf = ({ actions = [] }: Pick<Step, 'actions'> = {}): string[] =>
  actions.filter(isPatch).map(crossConnectId);

/** What a domain must connect for its hops of one link, lowest layer first. Undefined if they use no inner wire. */
export function actionsOf({ underlays = [] }: Domain, hops: readonly Hop[]): CrossConnect[] | undefined {
  const routes = hops.flatMap(({ inside }) => (inside ? [inside] : []));
  if (routes.length === 0) return undefined;
  const portsBySwitch = new Map<string, string[]>();
  const patches: CrossConnect[] = [];
  for (const route of routes) {
    for (const [position, { device, in: entry, out }] of route.entries()) {
      for (const end of [entry, out]) if (end) addTo(portsBySwitch, device, end.port);
      const wire = [out?.port, route[position + 1]?.in?.port];
      patches.push(...(underlays.find(({ ends }) => ends.every((end) => wire.includes(end)))?.through ?? []));
    }
  }
  return [
    ...groupBy(patches, crossConnectId).map(([patch]) => patch),
    ...[...portsBySwitch].map(([device, ports]) => ({ device, layer: LAYERS.ethernet, ports: [...new Set(ports)] })),
  ].sort((a, b) => heightOf(a.layer) - heightOf(b.layer));
}
