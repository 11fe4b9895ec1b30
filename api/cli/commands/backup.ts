import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { counted } from '../../../embedder/refusal/wording.ts';
import type { LedgerLocation } from '../../../leasing/ledger/open.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { print } from '../io.ts';
import { openNamedLedger } from '../open-ledger.ts';
import { databaseOption, dataOption } from '../options.ts';

export function addBackupCommands(program: Command): void {
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).addOption(dataOption()).addOption(databaseOption());

  command('export', 'print a whole ledger as JSON lines, while servers go on using it').action(exportTo);
  command('import <file>', 'fill an empty ledger from an export, or from - for standard input').action(importFrom);
}

async function exportTo(location: LedgerLocation): Promise<void> {
  const ledger = await openNamedLedger(location, { creates: false });
  const { exportLedger } = await import('../../../leasing/ledger/backup.ts');
  await pipeline(exportLedger(ledger), process.stdout, { end: false }).finally(() => ledger.close());
}

async function importFrom(path: string, location: LedgerLocation): Promise<void> {
  const { importLedger } = await import('../../../leasing/ledger/backup.ts');
  const { systemProblem } = await import('../../../service/files.ts');
  const { readLines } = await import('../../../ontology/text.ts');
  const name = path === '-' ? 'standard input' : path;
  const unreadable = (error: NodeJS.ErrnoException): never => {
    throw error.syscall ? new UnreadableError(name, systemProblem(error)) : error;
  };
  const input = path === '-' ? process.stdin : (await open(path).catch(unreadable)).createReadStream();
  const ledger = await openNamedLedger(location, { creates: true });
  const rows = await importLedger(ledger, readLines(name, input), name)
    .catch(unreadable)
    .finally(() => ledger.close());
  print(`Imported ${counted(rows, 'row')}.`);
}
