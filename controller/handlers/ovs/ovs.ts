import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../../model/digest.ts';
import type { Outcome, Task } from '../../../model/task.ts';
import { batched } from '../../waiting.ts';
import { type Call, type Finding, type Handler, HandlerError } from '../handler.ts';
import { build } from './build.ts';
import { byBridge, type Layout, layoutOf } from './layout.ts';
import { type Device, listDevices, listNamespaces } from './namespaces.ts';
import { loadState, type State, saveState, withLock } from './state.ts';
import { Switch } from './switch.ts';

export interface OvsOptions {
  /** For the switch's database and sockets. Controllers that name the same one share one federation. */
  readonly directory: string;
}

interface Lab {
  readonly directory: string;
  readonly file: string;
  readonly ovs: Switch;
}

type Change = readonly [key: string, layout: Layout | undefined, signal: AbortSignal];

/** Builds the federation on this machine: a bridge for each switch, a veth for each wire, a namespace for each node. */
export async function ovsHandler(options: OvsOptions): Promise<Handler> {
  if (process.getuid?.() !== 0) throw new HandlerError('the Open vSwitch handler needs Linux and root');
  await mkdir(options.directory, { recursive: true, mode: 0o700 });
  const directory = await realpath(options.directory);
  const ovs = new Switch(directory, `selvedge-${digest([directory], 8)}`);
  const lab = { directory, file: join(directory, `${ovs.prefix}.json`), ovs };
  // A call that was given up while it waited for the lock may have been overtaken by another controller's.
  const enqueue = batched((changes: Change[]) =>
    withLock(directory, () =>
      apply(
        lab,
        changes.filter(([, , signal]) => !signal.aborted),
      ),
    ),
  );
  const change = async ({ key }: Task, layout: Layout | undefined, { signal }: Call): Promise<void> => {
    await enqueue([key, layout, signal]);
    signal.throwIfAborted();
  };
  const survey = batched<void, Survey>(() => withLock(directory, () => surveyOf(lab)));

  const setup = async (task: Task, call: Call): Promise<Outcome> => {
    const layout = layoutOf(task, ovs.prefix);
    await change(task, layout, call);
    return outcomeOf(ovs, layout);
  };
  return {
    setup,
    modify: setup,
    teardown: (task, call) => change(task, undefined, call),
    probe: async (task) => findingOf(ovs, await survey(), task),
  };
}

async function apply({ file, ovs }: Lab, changes: readonly Change[]): Promise<void> {
  const before = await loadState(file);
  const layouts = new Map(before.layouts);
  const unfinished = new Set(before.unfinished);
  const touched = new Set<string>();
  for (const [key, layout] of changes) {
    for (const each of [layout, layouts.get(key)])
      for (const { bridge } of each ? byBridge(each) : []) touched.add(bridge);
    unfinished.add(key);
    if (layout) layouts.set(key, layout);
    else layouts.delete(key);
  }
  await saveState(file, { layouts, unfinished });
  try {
    await build(ovs, [...layouts.values()], before.unfinished.size > 0 ? undefined : touched);
  } catch (error) {
    // A task that cannot be built must not fail every later build too.
    for (const [key, layout] of changes) {
      const earlier = layout && before.layouts.get(key);
      if (earlier) layouts.set(key, earlier);
      else layouts.delete(key);
    }
    await saveState(file, { layouts, unfinished });
    throw error;
  }
  await saveState(file, { layouts, unfinished: new Set() });
}

interface Survey extends State {
  readonly namespaces: ReadonlySet<string>;
  /** Absent if the switch is not running. */
  readonly devices?: ReadonlyMap<string, Device>;
}

async function surveyOf({ file, ovs }: Lab): Promise<Survey> {
  const [state, namespaces, isRunning] = await Promise.all([
    loadState(file),
    listNamespaces(ovs.prefix),
    ovs.isRunning(),
  ]);
  if (!isRunning) return { ...state, namespaces };
  const [devices, { ports }] = await Promise.all([listDevices(ovs.namespace), ovs.list()]);
  return { ...state, namespaces, devices: new Map([...devices].filter(([name]) => ports.has(name))) };
}

function findingOf(ovs: Switch, { layouts, unfinished, namespaces, devices }: Survey, task: Task): Finding {
  if (unfinished.has(task.key)) return { state: 'partial' };
  if (!layouts.has(task.key)) return { state: 'down' };
  const layout = layoutOf(task, ovs.prefix);
  const isWhole =
    devices !== undefined &&
    JSON.stringify(layout) === JSON.stringify(layouts.get(task.key)) &&
    (layout.namespace === undefined || namespaces.has(layout.namespace)) &&
    [...layout.trunks, ...layout.accesses].every(({ device }) => devices.get(device)?.finished);
  if (!isWhole) return { state: 'partial' };
  const failed = layout.trunks.filter(({ device }) => !devices.get(device)?.up).map(({ port }) => port);
  return { state: 'up', ...outcomeOf(ovs, layout), ...(failed.length > 0 && { failed }) };
}

/** Where to find things: `ip netns exec` enters a node, and `ip -netns` reaches the wires in the switch's namespace. */
function outcomeOf(ovs: Switch, { bridge, namespace, trunks, accesses }: Layout): Outcome {
  const bridges = trunks[0]?.bridge && Object.fromEntries(trunks.map(({ port, bridge }) => [port, bridge]));
  const ports = Object.fromEntries(trunks.map(({ port, device }) => [port, device]));
  const interfaces = Object.fromEntries(accesses.map(({ id, innerDevice }) => [id, innerDevice]));
  return {
    output: {
      switch: ovs.namespace,
      bridge,
      ports,
      ...(bridges && { bridges }),
      ...(namespace && { namespace, interfaces }),
    },
  };
}
