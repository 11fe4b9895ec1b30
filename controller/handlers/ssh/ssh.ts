import { Readable } from 'node:stream';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Login, loginOf, readLogin } from '../../../model/login.ts';
import type { Task } from '../../../model/task.ts';
import { pause } from '../../waiting.ts';
import { type Call, type Finding, type Handler, HandlerError } from '../handler.ts';
import { fetchPackage } from './packages.ts';
import { Scripts } from './scripts.ts';
import { type Credentials, runOver, UnreachableError } from './session.ts';

export interface SshOptions extends Credentials {
  /** On each host, from the login's home. */
  readonly directory?: string | undefined;
  /** The URLs at or below which packages may be fetched. */
  readonly packages?: readonly string[] | undefined;
}

export const PLAIN_DIRECTORY = /^[\w./][\w./-]*$/;

/** A host is given up after this many connections in a row have failed. */
const CONNECTION_TRIES = 3;
const RECONNECT_MILLISECONDS = 1000;
/** By default sshd begins to drop connections when ten are logging in. */
const CONNECTIONS_PER_HOST = 4;

/** Takes up pooled hosts, installs packages and runs processes. All its state is on the hosts. */
export function sshHandler(options: SshOptions): Handler {
  const { directory = 'selvedge', packages = [] } = options;
  if (!PLAIN_DIRECTORY.test(directory)) throw new RangeError(`"${directory}" is not a plain path.`);
  const limits = new Map<string, LimitFunction>();

  async function run(task: Task, { signal }: Call, command: string, input: () => Promise<Readable>): Promise<string> {
    const { login, culprit } = machineOf(task);
    const turn = limits.get(login.host) ?? pLimit(CONNECTIONS_PER_HOST);
    limits.set(login.host, turn);
    for (let tries = 1; ; tries++) {
      try {
        return await turn(async () => runOver(options, login, { command, input: await input() }, signal));
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
        if (tries === CONNECTION_TRIES) {
          const details = { failed: [culprit], awaitRepair: culprit === task.step.domain };
          throw new HandlerError(`${login.host} cannot be reached: ${error.message}`, details);
        }
        await pause(RECONNECT_MILLISECONDS, signal);
      }
    }
  }

  const shell = (task: Task, call: Call, script: string): Promise<string> =>
    run(task, call, 'sh', async () => Readable.from([script]));

  async function probe(task: Task, call: Call): Promise<Finding> {
    const scripts = new Scripts(task, directory);
    return scripts.findingIn(await shell(task, call, scripts.probe));
  }

  async function setup(task: Task, call: Call): Promise<Finding> {
    const scripts = new Scripts(task, directory);
    const url = task.step.package?.url;
    if (url !== undefined) {
      const found = await probe(task, call);
      if (found.state === 'up') return found;
      await run(task, call, scripts.upload, () => fetchPackage(url, packages, call.signal));
    }
    const found = scripts.findingIn(await shell(task, call, scripts.setup));
    if (found.state !== 'up' && !found.busy)
      throw new HandlerError('the process was ended before its status was recorded');
    return found;
  }

  return {
    accepts: ({ kind, domain = '' }) =>
      kind === 'software' || kind === 'process' || (kind === 'node' && !!loginOf(domain)),
    setup,
    modify: setup,
    probe,
    async teardown(task, call) {
      // Without a login, nothing can have been set up.
      if (loginTo(task)) await shell(task, call, new Scripts(task, directory).teardown);
    },
  };
}

const loginTo = ({ step, ssh }: Task): Login | undefined => loginOf(step.domain ?? '') ?? readLogin(ssh ?? '');

/** A pooled host that fails is flagged for every slice. A leased machine is only made anew. */
function machineOf(task: Task): { login: Login; culprit: string } {
  const { element, domain = '' } = task.step;
  const login = loginTo(task);
  if (login) return { login, culprit: loginOf(domain) ? domain : element };
  throw new HandlerError('the handler of its node gave no output.ssh of the form user@host:port', { permanent: true });
}
