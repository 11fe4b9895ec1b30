import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { deleteNamespace, listNamespaces } from '../../../controller/handlers/ovs/namespaces.ts';
import { digest } from '../../../model/digest.ts';
import { describeWith } from '../../support/requirements.js';

const works = (program, ...args) => spawnSync(program, args).status === 0;

export const describeWithOvs = describeWith(
  'root, network namespaces and Open vSwitch',
  process.getuid?.() === 0 &&
    works('ovs-vswitchd', '--version') &&
    works('ethtool', '--version') &&
    works('ping', '-V') &&
    works('unshare', '--net', 'ip', 'link'),
);

export const run = promisify(execFile);

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'selvedge-controller-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A directory for the Open vSwitch handler, and a view of all that it has made. A failed test is cleaned up after. */
export function scratchLab() {
  const directory = scratchFolder();
  const namespaces = async () => [...(await listNamespaces(`selvedge-${digest([directory], 8)}`))];
  onTestFinished(async () => {
    for (const name of await namespaces()) await deleteNamespace(name);
  });
  const mentionsIt = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(directory);
    } catch {
      return false;
    }
  };
  const traces = async () => [
    ...(await namespaces()),
    ...readdirSync(directory),
    ...readdirSync('/proc').filter(mentionsIt),
  ];
  return { directory, traces };
}

/** Whether a node's namespace gets an answer from an address within some seconds. */
export const pings = (namespace, address, seconds = 20) =>
  run('ip', ['netns', 'exec', namespace, 'ping', '-c', '1', '-i', '0.2', '-w', `${seconds}`, address]).then(
    () => true,
    () => false,
  );
