import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { access, constants } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import type { Handler } from './handler.ts';
import { remoteHandler, replyOf } from './remote.ts';

export interface CommandOptions {
  /** The program and its arguments. Nothing from a request is ever added to them. */
  readonly command: readonly [program: string, ...args: string[]];
  readonly directory?: string;
}

/** Runs a program for each action, with the message on its standard input and no shell. */
export function commandHandler({ command: [program, ...args], directory }: CommandOptions): Handler {
  return remoteHandler(async (message, signal) => {
    signal.throwIfAborted();
    const { SELVEDGE_TOKEN: _token, SELVEDGE_DATABASE: _database, ...env } = process.env;
    // In a process group of its own, so that a timeout also ends what the program started.
    const child = spawn(program, args, { cwd: directory, env, detached: true });
    // A program that could not be started may have no pipes, and its error is still to come.
    if (child.pid === undefined) await once(child, 'spawn');
    const end = (): void => endGroup(child.pid);
    signal.addEventListener('abort', end);
    // A program may exit without reading its input.
    child.stdin.on('error', () => {}).end(JSON.stringify(message));
    try {
      const { text, errors } = await replyOf(child);
      signal.throwIfAborted();
      if (child.exitCode === 0) return { text };
      const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with status ${child.exitCode}`;
      return { text, complaint: [`${program} ${how}`, errors].filter(Boolean).join(': ') };
    } catch (error) {
      end();
      throw error;
    } finally {
      signal.removeEventListener('abort', end);
    }
  });
}

/** Throws unless the program can be run. Found only at the first set-up, that would fail every slice. */
export async function checkProgram(program: string, directory: string): Promise<void> {
  const isPath = program.includes('/');
  const folders = isPath ? [''] : (process.env.PATH ?? '').split(delimiter);
  const checks = folders.map((folder) => access(resolve(directory, folder, program), constants.X_OK));
  await Promise.any(checks).catch(({ errors }: AggregateError) => {
    const exists = errors.some(({ code }) => code === 'EACCES');
    if (isPath) throw new Error(`${program} ${exists ? 'is not executable' : 'does not exist'}`);
    throw new Error(`${program} is not in PATH. For a program in this folder, write ./${program}`);
  });
}

function endGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
