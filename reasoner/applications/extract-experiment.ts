import { unescape as percentDecode } from 'node:querystring';
import type { Application, Barrier, Process, Software } from '../../model/application.ts';
import { compact, sortedSet } from '../../model/collections.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { booleanIn, numberIn } from '../sparql/fields.ts';
import { type Cells, itemsOf } from '../sparql/lists.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { type ApplicationPart, type ApplicationParts, partsOfClass } from './parts.ts';

/** Linux takes no longer argument. */
const MAX_COMMAND_BYTES = 128 * 1024;
const PLAIN_NAME = /^(?!\.\.?$)[^/\p{Cc}]{1,255}$/u;

export function extractExperiment(
  store: FactStore,
  parts: ApplicationParts,
  findings: Finding[],
): Pick<Application, 'software' | 'processes' | 'barriers'> {
  const stated = partsOfClass(parts, 'sv:Process');
  const cells: Cells = stated.length > 0 ? store.records('application/lists') : new Map();
  const processes = stated.map(([id, process]) => processOf(id, process, cells, findings));
  const runsOn = new Map(processes.map(({ id, on }) => [id, on]));
  return {
    software: partsOfClass(parts, 'sv:Software').map(([id, software]) => softwareOf(id, software, findings)),
    processes,
    barriers: partsOfClass(parts, 'sv:Barrier').map(([id, { on = [], after = [], quorum }]) => {
      const arriving = sortedSet(on.concat(after.flatMap((earlier) => runsOn.get(earlier) ?? [])));
      if (arriving.length === 0) {
        const message = `No machine arrives at ${shown(id)}: it needs sv:on, or a process to wait for.`;
        findings.push(violation('barrier-unreachable', id, message));
      }
      return compact<Barrier>({ id, on: arriving, after, quorum: numberIn(quorum) });
    }),
  };
}

function softwareOf(id: string, stated: ApplicationPart, findings: Finding[]): Software {
  const url = stated.url?.[0]?.trim() ?? '';
  const path = url.replace(/[?#].*/s, '');
  const file = stated.file?.[0] ?? (percentDecode(path.slice(path.lastIndexOf('/') + 1)) || 'package');
  if (!PLAIN_NAME.test(file)) {
    const message = `The package of ${shown(id)} would be saved as "${shown(file)}", which is not a plain file name.`;
    findings.push(violation('bad-package', id, message));
  }
  const unpack = booleanIn(stated.unpack) ?? /\.(tar(\.\w+)?|tgz)$/i.test(file);
  return { id, on: stated.on ?? [], url, file, unpack };
}

function processOf(id: string, stated: ApplicationPart, cells: Cells, findings: Finding[]): Process {
  const command = stated.command && itemsOf(stated.command[0] as string, cells);
  const directory = stated.directory?.[0];
  const text = [...(command ?? []), directory].join(' ');
  const refuse = (problem: string): number =>
    findings.push(violation('bad-command', id, `The command of ${shown(id)} ${problem}.`));
  if (stated.command && !command?.[0]) refuse('must be a list of texts: the program, then each argument');
  else if (text.includes('\0')) refuse('holds a NUL character, which no program can be given');
  else if (Buffer.byteLength(text) > MAX_COMMAND_BYTES) refuse(`is longer than ${MAX_COMMAND_BYTES} bytes`);
  return compact({ id, on: stated.on ?? [], command: command ?? [], directory, after: stated.after ?? [] });
}
