import { Argument, type Command } from 'commander';
import type { ShortForm } from '../../../formats/short-forms/schemas.ts';
import { printJson } from '../io.ts';

export function addSchemaCommand(program: Command): void {
  program
    .command('schema')
    .description('print the JSON Schema of a short form, for an editor to complete it with')
    .addArgument(new Argument('<form>', 'which one').choices(['request', 'modify', 'advertisement']))
    .action(async (form: ShortForm) => {
      printJson((await import('../../../formats/short-forms/schemas.ts')).shortFormJsonSchema(form));
    });
}
