import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { HandlerError } from '../handler.ts';
import type { Layout } from './layout.ts';

/** What the machine should hold. It is saved before each build and again after it. */
export interface State {
  /** By task key. */
  readonly layouts: ReadonlyMap<string, Layout>;
  /** The keys whose last build did not end. */
  readonly unfinished: ReadonlySet<string>;
}

const VERSION = 1;

export async function loadState(file: string): Promise<State> {
  if (!existsSync(file)) return { layouts: new Map(), unfinished: new Set() };
  const { version, layouts, unfinished } = JSON.parse(await readFile(file, 'utf8'));
  if (version !== VERSION) throw new HandlerError(`${file} was written by another version of Selvedge`);
  return { layouts: new Map(layouts), unfinished: new Set(unfinished) };
}

export async function saveState(file: string, { layouts, unfinished }: State): Promise<void> {
  const text = JSON.stringify({ version: VERSION, layouts: [...layouts], unfinished: [...unfinished] });
  await writeFile(`${file}.new`, text, { flush: true });
  await rename(`${file}.new`, file);
  if (layouts.size === 0 && unfinished.size === 0) await rm(file);
}

/** Keeps other controllers on this machine out meanwhile. The kernel drops the lock if this process dies. */
export async function withLock<T>(directory: string, job: () => Promise<T>): Promise<T> {
  const handle = await open(directory);
  try {
    const [status] = await once(spawn('flock', ['3'], { stdio: ['ignore', 'ignore', 'ignore', handle.fd] }), 'exit');
    if (status !== 0) throw new HandlerError(`${directory} cannot be locked`);
    return await job();
  } finally {
    await handle.close();
  }
}
