import { addTo, compact, sortedSet, unlessEmpty } from '../../model/collections.ts';
import type { Pool, Port, Switch, Underlay } from '../../model/domain.ts';
import { LAYERS } from '../../model/layers.ts';
import { Wiring } from '../../model/wiring.ts';
import type { Fields } from '../sparql/fields.ts';
import { caution, type Finding } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import type { Socket } from './ports.ts';
import { type LowerDevice, LowerLayers, type Patching, sharedFibres } from './underlays.ts';

export type Device = Fields<'layer' | 'swaps' | 'declared'>;

export interface DeviceRecords {
  readonly devices: ReadonlyMap<string, Device>;
  readonly patching: ReadonlyMap<string, Patching>;
  /** The ids of the label sets that each thing holds. */
  readonly held: ReadonlyMap<string, readonly string[]>;
}

/** A domain of several switches. Its ports include the ends of its inner wires. */
export interface Inside {
  readonly switches: readonly Switch[];
  readonly ports: readonly Port[];
  readonly underlays?: readonly Underlay[];
}

/** What is known of a domain before its inside is. */
interface Outline {
  readonly id: string;
  readonly pools: readonly Pool[];
  readonly sockets: readonly Socket[];
  /** The devices that are stated to be switches. */
  readonly declared: readonly string[];
}

type Warn = (code: string, element: string, problem: string) => void;

/** Undefined for a domain whose advertisement does not wire switches together, and which is therefore one switch. */
export function extractInside(
  { id: domain, pools, sockets: stated, declared }: Outline,
  records: DeviceRecords,
  findings: Finding[],
): Inside | undefined {
  const sockets = withNamesakes(stated);
  const lowerDevices = lowerDevicesOf(sockets, records);
  const onSwitches = sockets.filter(({ device }) => device !== undefined && !lowerDevices.has(device));
  const ids = sortedSet(onSwitches.map(({ device }) => device as string).concat(declared));
  if (ids.length < 2) return undefined;

  const byId = new Map(sockets.map((socket) => [socket.port.id, socket]));
  const lowerDeviceOf = (port: string): LowerDevice | undefined => lowerDevices.get(byId.get(port)?.device ?? '');
  const isFedFromBelow = ({ innerLinks }: Socket): boolean => innerLinks.some(lowerDeviceOf);
  const direct = directWires(onSwitches);
  if (direct.length === 0 && !onSwitches.some(isFedFromBelow) && declared.length === 0) return undefined;

  const warn: Warn = (code, element, problem) =>
    findings.push({ ...caution(code, element, `${shown(element)} ${problem}`), domain });
  const lower = new LowerLayers(records.patching, lowerDeviceOf);
  const underlays = carriedWires(onSwitches.filter(isFedFromBelow), lower, warn);
  const wires = direct.concat(underlays.map(({ ends }) => ends));
  const [farEnds, risks] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [a, b] of wires) {
    addTo(farEnds, a, b);
    addTo(farEnds, b, a);
  }
  for (const [port, fibre] of sharedFibres(underlays)) addTo(risks, port, fibre);
  for (const { ends, through } of underlays) {
    const below = through.flatMap(({ ports }) => ports).flatMap((port) => byId.get(port)?.port.risks ?? []);
    for (const risk of below) for (const end of ends) addTo(risks, end, risk);
  }

  const ports = onSwitches.flatMap(({ port, device, innerLinks }): Port[] => {
    const wired = farEnds.get(port.id) ?? [];
    const isPortOfWire = (name: string): boolean =>
      wired.some((far) => far === name || byId.get(far)?.port.aliases.includes(name));
    for (const name of innerLinks) {
      if (!isPortOfWire(name) && !lowerDeviceOf(name))
        warn('one-sided-link', port.id, `links to ${shown(name)}, which is no port of another switch that links back.`);
    }
    const linkTo = sortedSet([...port.linkTo.filter((name) => !isPortOfWire(name)), ...wired]);
    if (innerLinks.length > 0 && linkTo.length === 0) return [];
    const allRisks = sortedSet([...(port.risks ?? []), ...(risks.get(port.id) ?? [])]);
    return [compact({ ...port, device, linkTo, risks: unlessEmpty(allRisks) })];
  });

  for (const { port, device } of sockets) {
    const [meant] = records.patching.get(port.id)?.mendedTo ?? [];
    if (meant)
      warn('misnamed-patch', port.id, `is patched to a port of another device. ${shown(meant)} is used instead.`);
    if (device === undefined || (lowerDevices.has(device) && port.linkTo.length > 0))
      warn('unowned-port', port.id, 'is on none of the switches of its domain, so it is not used.');
  }
  const wiredSwitches = new Set([...farEnds.keys()].map((port) => byId.get(port)?.device));
  for (const id of ids) {
    if (!wiredSwitches.has(id)) warn('isolated-switch', id, 'has no wire to another switch of its domain.');
  }
  return { switches: switchesOf(ids, pools, records, warn), ports, underlays: unlessEmpty(underlays) };
}

/** Real files leave a port off its device's list, but still name it under the device's IRI. */
function withNamesakes(sockets: readonly Socket[]): Socket[] {
  const devices = sortedSet(sockets.flatMap(({ device }) => device ?? []));
  return sockets.map((socket) =>
    socket.device ? socket : { ...socket, device: devices.findLast((id) => socket.port.id.startsWith(`${id}/`)) },
  );
}

/** The devices that work below Ethernet: those that are patched, or that switch other layers only. */
function lowerDevicesOf(sockets: readonly Socket[], { devices, patching }: DeviceRecords): Map<string, LowerDevice> {
  const lower = new Map<string, LowerDevice>();
  for (const { port, device: id } of sockets) {
    const layers = devices.get(id ?? '')?.layer ?? [];
    const isLower = patching.get(port.id)?.patchedTo ?? (layers.length > 0 && !layers.includes(LAYERS.ethernet));
    if (id !== undefined && isLower) lower.set(id, { id, layers });
  }
  return lower;
}

function directWires(sockets: readonly Socket[]): Underlay['ends'][] {
  const ends = new Map(
    sockets.map(({ port, device, innerLinks }) => {
      const advertised = { ...port, linkTo: port.linkTo.concat(innerLinks) };
      return [port.id, { advertised, domain: device }];
    }),
  );
  const wiring = new Wiring(
    (id) => ends.get(id),
    () => ends.values(),
  );
  return [...ends].flatMap(([id, end]) =>
    wiring
      .peersOf(end)
      .filter(({ advertised }) => id < advertised.id)
      .map(({ advertised }) => [id, advertised.id] as const),
  );
}

/** The wires between switch ports that link to lower layers. Each end must lead to the other, and to nothing else. */
function carriedWires(sockets: readonly Socket[], lower: LowerLayers, warn: Warn): Underlay[] {
  const deviceOf = new Map(sockets.map(({ port, device }) => [port.id, device]));
  const waysFrom = new Map(
    [...deviceOf].map(([id, device]) => [
      id,
      lower.from(id).filter(({ ends: [, far] }) => (deviceOf.get(far) ?? device) !== device),
    ]),
  );
  return [...waysFrom].flatMap(([id, [way, other]]) => {
    if (!way) {
      const last = lower.deadEndOf(id);
      const why = last === id ? 'its link is not stated at both ends' : `its links and patches end at ${shown(last)}`;
      warn('broken-wire', id, `reaches no other switch: ${why}.`);
    } else if (other) {
      const ends = `${shown(way.ends[1])} and ${shown(other.ends[1])}`;
      warn(
        'ambiguous-wire',
        id,
        `reaches both ${ends}, so it is not used. Give each wire on the fibre a channel label.`,
      );
    }
    return way && !other && id < way.ends[1] && waysFrom.get(way.ends[1])?.length === 1 ? [way] : [];
  });
}

function switchesOf(ids: readonly string[], pools: readonly Pool[], records: DeviceRecords, warn: Warn): Switch[] {
  const homes = new Map(
    pools.map(({ id: pool }) => {
      const holder = ids.find((id) => records.held.get(id)?.includes(pool));
      if (!holder) warn('unplaced-pool', pool, `is held by no switch, so its nodes attach to ${shown(ids[0] ?? '')}.`);
      return [pool, holder ?? ids[0]];
    }),
  );
  return ids.map((id) => ({
    id,
    translates: records.devices.get(id)?.swaps?.includes(LAYERS.ethernet) ?? false,
    pools: [...homes.keys()].filter((pool) => homes.get(pool) === id),
  }));
}
