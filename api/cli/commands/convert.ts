import { type Command, Option } from 'commander';
import { CONVERT_FORMATS, type ConvertFormat } from '../../../service/formats.ts';
import { print } from '../io.ts';

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('write a document in another format, without validating it')
    .argument(
      '<files...>',
      'a document in any format, or - for standard input; for nml and graphml, any files and folders',
    )
    .addOption(new Option('--to <format>', 'the format to write').choices(CONVERT_FORMATS).makeOptionMandatory())
    .action(async (paths: string[], { to }: { to: ConvertFormat }, command: Command) => {
      const { readSource, readSources } = await import('../../../service/files.ts');
      const { convert, convertNetwork } = await import('../../../service/work/writing.ts');
      if (to === 'nml' || to === 'graphml') {
        const { readDescription } = await import('../../../formats/read-description.ts');
        const sources = await readSources(paths);
        if (sources.length === 0) command.error(`error: there is no advertisement under ${paths.join(' or ')}`);
        return print(await convertNetwork(await Promise.all(sources.map(readDescription)), to));
      }
      if (paths.length > 1) command.error(`error: only one document can be written as ${to}`);
      print(await convert({ source: await readSource(paths[0] as string), to }));
    });
}
