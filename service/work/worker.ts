import { constants, setPriority } from 'node:os';
import { deserialize } from 'node:v8';
import { workerData } from 'piscina';
import { Substrate } from '../../embedder/substrate.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { runTask, type TaskInput, type TaskName, type TaskResult } from './tasks.ts';
import { portable } from './triples.ts';

/** A federation's domains in shared memory, so that sending them with every job copies nothing. */
export interface PackedDomains {
  readonly version: number;
  readonly bytes: Uint8Array;
}

export interface Job {
  readonly name: TaskName;
  readonly input: TaskInput<TaskName>;
  readonly domains: PackedDomains | undefined;
}

/** An error loses its class on the way back, so the one that callers tell apart travels as a value. */
export type Reply =
  { readonly result: TaskResult<TaskName> } | { readonly unreadable: ConstructorParameters<typeof UnreadableError> };

export interface WorkerData {
  readonly rules: Rules;
  readonly isBackground: boolean;
}

const { rules, isBackground }: WorkerData = workerData;
// Only Linux gives each thread its own priority. Elsewhere this would slow the whole server.
if (isBackground && process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);

let unpacked: { version: number; substrate: Substrate } | undefined;

function substrateOf({ version, bytes }: PackedDomains): Substrate {
  if (unpacked?.version !== version) unpacked = { version, substrate: new Substrate(deserialize(bytes)) };
  return unpacked.substrate;
}

export default async function work({ name, input, domains }: Job): Promise<Reply> {
  try {
    return { result: portable(await runTask(name, input, { rules, substrate: domains && substrateOf(domains) })) };
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    return { unreadable: [error.file, error.problem, error.line, error.code] };
  }
}
