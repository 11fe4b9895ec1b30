import { spawn } from 'node:child_process';
import { access, constants } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import type { Login } from '../../../model/login.ts';
import { quote } from '../answers.ts';
import { HandlerError } from '../handler.ts';
import { run } from '../ovs/run.ts';
import { replyOf } from '../remote.ts';

/** Paths are the operator's. */
export interface Credentials {
  /** In OpenSSH's format. A host that it does not vouch for is never logged in to. */
  readonly knownHosts: string;
  readonly identity: string;
  /** Overrides the user that a directory or a provider names. */
  readonly user?: string | undefined;
  /** An ssh_config file, for ports, aliases and jump hosts. No other is read. */
  readonly config?: string | undefined;
}

/** No connection, a host key that is not the known one, or a login that is refused. */
export class UnreachableError extends Error {}

const SSH_FAILED = 255;

/** Options on the command line come before the configuration file's, which therefore cannot turn the check off. */
const FIXED_OPTIONS = [
  'StrictHostKeyChecking=yes',
  'GlobalKnownHostsFile=none',
  'NoHostAuthenticationForLocalhost=no',
  'VerifyHostKeyDNS=no',
  'UpdateHostKeys=no',
  'ControlPath=none',
  'BatchMode=yes',
  'IdentitiesOnly=yes',
  'IdentityAgent=none',
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'RequestTTY=no',
  'ConnectTimeout=15',
  'ServerAliveInterval=10',
  'LogLevel=ERROR',
];

/** OpenSSH splits an option at spaces, and expands `%`. */
const optionPath = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;

function argumentsOf({ knownHosts, identity, user, config }: Credentials, login: Login): string[] {
  const name = user ?? login.user;
  const options = [
    ...FIXED_OPTIONS,
    `UserKnownHostsFile=${optionPath(knownHosts)}`,
    `IdentityFile=${optionPath(identity)}`,
    ...(login.port === undefined ? [] : [`Port=${login.port}`]),
  ];
  return [
    '-F',
    config ?? 'none',
    ...options.flatMap((option) => ['-o', option]),
    ...(name ? ['-l', name] : []),
    '--',
    login.host,
  ];
}

/** Throws if the files cannot be used, which would otherwise get every host flagged as failed. Connects to nothing. */
export async function checkCredentials(credentials: Credentials): Promise<void> {
  await access(credentials.knownHosts, constants.R_OK);
  await run(['ssh-keygen', '-y', '-P', '', '-f', credentials.identity]);
  await run(['ssh', '-G', ...argumentsOf(credentials, { host: 'localhost' })]);
}

/** Runs a command through the system's `ssh`, and gives what it prints. Nothing of a user's may be in `command`. */
export async function runOver(
  credentials: Credentials,
  login: Login,
  { command, input }: { readonly command: string; readonly input: Readable },
  signal: AbortSignal,
): Promise<string> {
  const child = spawn('ssh', [...argumentsOf(credentials, login), command], {
    env: { PATH: process.env.PATH },
    signal,
  });
  // If the host stops reading, the exit status says why. If the input breaks off, the host must not take it for whole.
  input.on('error', (error) => child.emit('error', error)).pipe(child.stdin.on('error', () => {}));
  try {
    const { text, errors } = await replyOf(child);
    if (child.exitCode === 0) return text;
    const complaint = quote(errors.replace(/\s+/g, ' ')) || `ssh ended with status ${child.exitCode}`;
    throw child.exitCode === SSH_FAILED ? new UnreachableError(complaint) : new HandlerError(complaint);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === 'spawn ssh')
      throw new HandlerError('ssh is not installed', { permanent: true });
    throw error;
  } finally {
    child.on('error', () => {}).kill('SIGKILL');
    input.destroy();
  }
}
