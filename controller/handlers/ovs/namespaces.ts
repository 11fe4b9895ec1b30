import { run } from './run.ts';

export async function listNamespaces(prefix: string): Promise<Set<string>> {
  const all: { name: string }[] = JSON.parse((await run(['ip', '-json', 'netns', 'list'])).trim() || '[]');
  return new Set(all.map(({ name }) => name).filter((name) => name.startsWith(`${prefix}-`)));
}

export async function addNamespace(name: string): Promise<void> {
  await run(['ip', 'netns', 'add', name]);
}

/** Ends the processes in it too, as switching a machine off would. They would keep it alive, unseen. */
export async function deleteNamespace(name: string): Promise<void> {
  for (const pid of (await run(['ip', 'netns', 'pids', name])).match(/\d+/g) ?? []) {
    try {
      process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  await run(['ip', 'netns', 'delete', name]);
}

export interface Device {
  readonly up: boolean;
  /** Set last, so a device without it was left half-made. */
  readonly finished: boolean;
}

export const FINISHED = 'selvedge';

/** The veth ends in a namespace, by name. */
export async function listDevices(namespace: string): Promise<Map<string, Device>> {
  const links: { ifname?: string; flags?: string[]; ifalias?: string }[] = JSON.parse(
    await run(['ip', '-netns', namespace, '-json', 'link', 'show', 'type', 'veth']),
  );
  const devices = new Map<string, Device>();
  for (const { ifname, flags = [], ifalias } of links) {
    if (ifname) devices.set(ifname, { up: flags.includes('UP'), finished: ifalias === FINISHED });
  }
  return devices;
}
