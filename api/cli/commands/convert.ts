import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { CONVERT_FORMATS, type ConvertFormat } from '../../../service/formats.ts';
import { print, UsageError } from '../io.ts';

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('write a document in another format, without validating it')
    .argument(
      '<files...>',
      'a document in any format, or - for standard input; for rspec, nml and graphml, also several advertisements or folders',
    )
    .addOption(new Option('--to <format>', 'the format to write').choices(CONVERT_FORMATS).makeOptionMandatory())
    .action(convertFiles);
}

async function convertFiles(paths: readonly string[], { to }: { to: ConvertFormat }): Promise<void> {
  const { readSource, readSources } = await import('../../../service/files.ts');
  const { convert, convertNetwork } = await import('../../../service/work/writing.ts');
  const [path = '', other] = paths;
  const isOne = other === undefined && !statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isOne) return print(await convert({ source: await readSource(path), to }));
  if (to !== 'nml' && to !== 'graphml' && to !== 'rspec') throw new UsageError(`only one file can be written as ${to}`);

  const { readDescription } = await import('../../../formats/read-description.ts');
  const descriptions = await Promise.all((await readSources(paths)).map(readDescription));
  if (descriptions.length === 0) throw new UsageError(`there is no advertisement under ${paths.join(' or ')}`);
  if (to !== 'rspec') return print(await convertNetwork(descriptions, to));
  print((await import('../../../formats/rspec/advertisement/write.ts')).advertisementsRspec(descriptions));
}
