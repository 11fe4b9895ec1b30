import { type Command, Option } from 'commander';
import { CONVERT_FORMATS, type ConvertFormat } from '../../../service/formats.ts';
import { print } from '../io.ts';

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('write a document in another format, without validating it')
    .argument('<file>', 'a document in any format, or - for standard input')
    .addOption(new Option('--to <format>', 'the format to write').choices(CONVERT_FORMATS).makeOptionMandatory())
    .action(async (path: string, { to }: { to: ConvertFormat }) => {
      const source = await (await import('../../../service/files.ts')).readSource(path);
      const { convert } = await import('../../../service/work/writing.ts');
      print(await convert({ source, to }));
    });
}
