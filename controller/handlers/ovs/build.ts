import { groupBy } from '../../../model/collections.ts';
import { flowsOf } from './flows.ts';
import { type Access, byBridge, type Layout } from './layout.ts';
import { addNamespace, deleteNamespace, FINISHED, listDevices, listNamespaces } from './namespaces.ts';
import { ip, run } from './run.ts';
import type { Switch } from './switch.ts';

/**
 * Makes the machine hold exactly these layouts, from any state that an interrupted build may have left. With none,
 * not even the switch remains. Flows are rewritten only on the bridges that are `touched`, or on all if that is absent.
 */
export async function build(ovs: Switch, layouts: readonly Layout[], touched?: ReadonlySet<string>): Promise<void> {
  const isNew = layouts.length > 0 && !(await ovs.isRunning());
  if (isNew) await ovs.start();
  const namespaces = await listNamespaces(ovs.prefix);
  const wanted = new Set([ovs.namespace, ...layouts.flatMap(({ namespace }) => namespace ?? [])]);
  if (layouts.length > 0) {
    const made = await buildDevices(ovs, layouts, namespaces);
    const parts = layouts.flatMap(byBridge);
    const changed = await buildBridges(ovs, parts, made);
    for (const own of groupBy(parts, ({ bridge }) => bridge)) {
      const [{ bridge }] = own;
      if (!touched || touched.has(bridge) || changed.has(bridge)) await ovs.replaceFlows(bridge, flowsOf(own));
    }
  } else await ovs.stop();
  for (const namespace of namespaces) if (!wanted.has(namespace)) await deleteNamespace(namespace);
}

/** Returns the devices that it made. One that is whole but has been set down stays so: it is a cut wire. */
async function buildDevices(
  ovs: Switch,
  layouts: readonly Layout[],
  namespaces: ReadonlySet<string>,
): Promise<Set<string>> {
  const present = await listDevices(ovs.namespace);
  const isWhole = (device: string): boolean => present.get(device)?.finished === true;
  const trunks = layouts.flatMap((layout) => layout.trunks);
  const wires = new Map(trunks.map(({ device, farDevice }) => [device.slice(0, -1), [device, farDevice] as const]));
  const newWires = [...wires.values()].filter((ends) => !ends.every(isWhole));
  const kept = new Set([...wires.values()].filter((ends) => ends.every(isWhole)).flat());
  for (const { namespace = '', accesses } of layouts) {
    for (const { device } of accesses) if (namespaces.has(namespace) && isWhole(device)) kept.add(device);
  }
  // Deleting one end of a wire deletes the other.
  const doomed = [...present.keys()].filter((device) => !kept.has(device) && !/^w.*b$/.test(device));
  await ip(ovs.namespace, [
    ...doomed.map((device) => `link delete ${device}`),
    ...newWires.map(([near, far]) => `link add ${near} type veth peer name ${far}`),
  ]);

  const made = new Set<string>(newWires.flat());
  for (const { namespace, accesses } of layouts) {
    if (namespace === undefined) continue;
    const missing = accesses.filter(({ device }) => !kept.has(device));
    if (!namespaces.has(namespace)) await addNamespace(namespace);
    else if (missing.length === 0) continue;
    await plugIn(ovs, namespace, missing);
    for (const { device } of missing) made.add(device);
  }
  const finish = (device: string): string[] =>
    ['addrgenmode none', `up alias ${FINISHED}`].map((setting) => `link set ${device} ${setting}`);
  await ip(ovs.namespace, [...made].flatMap(finish));
  return made;
}

async function plugIn(ovs: Switch, namespace: string, accesses: readonly Access[]): Promise<void> {
  await ip(
    ovs.namespace,
    accesses.map(
      ({ device, innerDevice, mac }) =>
        `link add ${device} type veth peer name ${innerDevice} address ${mac} netns ${namespace}`,
    ),
  );
  await ip(namespace, [
    'link set lo up',
    ...accesses.flatMap(({ innerDevice, addresses }) => [
      // An IPv6 address could not be used until Linux had looked for a duplicate, which validation has ruled out.
      ...addresses.map(
        (address) => `address add ${address} dev ${innerDevice}${address.includes(':') ? ' nodad' : ''}`,
      ),
      `link set ${innerDevice} up`,
    ]),
  ]);
  // The userspace datapath does not fill in checksums that were left to the hardware, so TCP would fail.
  for (const { innerDevice } of accesses)
    await run(['ip', 'netns', 'exec', namespace, 'ethtool', '-K', innerDevice, 'tx', 'off']);
}

/** Returns the bridges that gained ports, whose numbers their flows must learn. */
async function buildBridges(ovs: Switch, layouts: readonly Layout[], made: ReadonlySet<string>): Promise<Set<string>> {
  const { bridges, ports } = await ovs.list();
  const wantedBridges = new Set(layouts.map(({ bridge }) => bridge));
  const homes = new Map(
    layouts.flatMap(({ bridge, trunks, accesses }) =>
      [...trunks, ...accesses].map(({ device }) => [device, bridge] as const),
    ),
  );
  const stale = [...ports].filter((port) => !bridges.has(port) && (!homes.has(port) || made.has(port)));
  await ovs.configure([
    ...stale.map((port) => ['del-port', port]),
    ...[...bridges].filter((bridge) => !wantedBridges.has(bridge)).map((bridge) => ['del-br', bridge]),
  ]);
  const added = [...homes].filter(([device]) => !ports.has(device) || made.has(device));
  await ovs.configure([
    ...[...wantedBridges]
      .filter((bridge) => !bridges.has(bridge))
      .map((bridge) => ['add-br', bridge, '--', 'set', 'Bridge', bridge, 'datapath_type=netdev', 'fail_mode=secure']),
    ...added.map(([device, bridge]) => ['add-port', bridge, device]),
  ]);
  return new Set(added.map(([, bridge]) => bridge));
}
