#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { DESCRIPTION, VERSION } from '../../service/version.ts';
import { addAdvertisementCommands } from './commands/advertisements.ts';
import { addAlgebraCommand } from './commands/algebra.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addControllerCommand } from './commands/controller.ts';
import { addConvertCommand } from './commands/convert.ts';
import { addEmbedCommand } from './commands/embed.ts';
import { addOperationCommands } from './commands/operations.ts';
import { addQueryCommand } from './commands/query.ts';
import { addQuotaCommand } from './commands/quota.ts';
import { addSchemaCommand } from './commands/schema.ts';
import { addServeCommand } from './commands/serve.ts';
import { addSimulateCommand } from './commands/simulate.ts';
import { addSliceCommands } from './commands/slices.ts';
import { addTokenCommand } from './commands/token.ts';
import { addValidateCommand } from './commands/validate.ts';
import { reportFailure } from './failure.ts';
import { EXIT_UNUSABLE } from './io.ts';

const program = new Command('selvedge')
  .description(DESCRIPTION)
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('(add --help for usage)')
  .addHelpText('after', '\nExit status: 0 done, 1 refused or invalid, 2 unreadable input or wrong usage.');

program.commandsGroup('On files:');
addEmbedCommand(program);
addValidateCommand(program);
addConvertCommand(program);
addSchemaCommand(program);
addQueryCommand(program);
addAlgebraCommand(program);
addSimulateCommand(program);

program.commandsGroup('Running a server:');
addServeCommand(program);
addTokenCommand(program);
addBackupCommands(program);

program.commandsGroup('Against a running server:');
addSliceCommands(program);
addAdvertisementCommands(program);
addOperationCommands(program);
addQuotaCommand(program);
addControllerCommand(program);

let format: string | undefined;
program.hook('preAction', (_, command) => {
  format = command.opts().format;
});

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFailure(error);
  process.exit();
});
process.stderr.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its message already.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_UNUSABLE;
  else reportFailure(error, format);
}
