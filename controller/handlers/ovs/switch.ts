import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { addNamespace, deleteNamespace, listNamespaces } from './namespaces.ts';
import { run } from './run.ts';

const ARGUMENTS_PER_CALL = 5000;

/** An Open vSwitch of our own: its daemons, namespace, database and sockets have nothing to do with the system's. */
export class Switch {
  readonly namespace: string;
  readonly #folder: string;
  readonly #database: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(
    directory: string,
    readonly prefix: string,
  ) {
    this.namespace = `${prefix}-switch`;
    const folder = join(directory, this.namespace);
    this.#folder = folder;
    this.#database = `unix:${join(folder, 'db.sock')}`;
    this.#env = { ...process.env, OVS_RUNDIR: folder, OVS_LOGDIR: folder, OVS_DBDIR: folder, OVS_SYSCONFDIR: folder };
  }

  async isRunning(): Promise<boolean> {
    const answers = ['ovsdb-server', 'ovs-vswitchd'].map((daemon) =>
      this.#run(['ovs-appctl', '--timeout=30', '--target', join(this.#folder, `${daemon}.ctl`), 'version']),
    );
    return (await Promise.allSettled(answers)).every(({ status }) => status === 'fulfilled');
  }

  /** From nothing, whatever was there. The daemons outlive this process, as the slices must. */
  async start(): Promise<void> {
    await this.stop();
    await mkdir(this.#folder);
    await addNamespace(this.namespace);
    const file = join(this.#folder, 'conf.db');
    await this.#run(['ovsdb-tool', 'create', file]);
    await this.#startDaemon('ovsdb-server', [file, `--remote=p${this.#database}`]);
    await this.#vsctl(['--no-wait', 'init']);
    await this.#startDaemon('ovs-vswitchd', [this.#database, '--disable-system']);
  }

  async stop(): Promise<void> {
    if ((await listNamespaces(this.prefix)).has(this.namespace)) await deleteNamespace(this.namespace);
    await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The names of the bridges, and of their ports, which include the bridges' own. */
  async list(): Promise<{ bridges: Set<string>; ports: Set<string> }> {
    const names = async (table: string): Promise<Set<string>> =>
      new Set((await this.#vsctl(['--bare', '--columns=name', 'list', table])).match(/\S+/g));
    const [bridges, ports] = await Promise.all([names('Bridge'), names('Port')]);
    return { bridges, ports };
  }

  /** Runs `ovs-vsctl` commands, and waits until the switch has followed them. */
  async configure(commands: readonly (readonly string[])[]): Promise<void> {
    let args: string[] = [];
    for (const [index, command] of commands.entries()) {
      args.push('--', ...command);
      if (args.length < ARGUMENTS_PER_CALL && index < commands.length - 1) continue;
      await this.#vsctl(args);
      args = [];
    }
  }

  /** In one transaction, and leaving alone the flows that stay, so that other slices lose no packet. */
  async replaceFlows(bridge: string, flows: readonly string[]): Promise<void> {
    const socket = `unix:${join(this.#folder, `${bridge}.mgmt`)}`;
    await this.#run(['ovs-ofctl', '--bundle', 'replace-flows', socket, '-'], `${flows.join('\n')}\n`);
  }

  async #startDaemon(daemon: string, args: readonly string[]): Promise<void> {
    const file = (ending: string): string => join(this.#folder, `${daemon}.${ending}`);
    const files = [`--unixctl=${file('ctl')}`, `--pidfile=${file('pid')}`, `--log-file=${file('log')}`];
    await this.#run([
      'ip',
      'netns',
      'exec',
      this.namespace,
      daemon,
      ...args,
      ...files,
      '-vsyslog:off',
      '-vconsole:err',
      '--detach',
    ]);
  }

  #vsctl(args: readonly string[]): Promise<string> {
    return this.#run(['ovs-vsctl', `--db=${this.#database}`, '--no-syslog', ...args]);
  }

  #run(command: readonly [string, ...string[]], input?: string): Promise<string> {
    return run(command, { env: this.#env, input });
  }
}
