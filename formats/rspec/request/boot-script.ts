import { shellWord } from '../../../model/shell.ts';
import { literal } from '../../../ontology/graph-builder.ts';
import { textOf } from '../../../ontology/xml.ts';
import { all, create, type Draft, ensure, isEmpty, type Name, prepend, remove } from '../mapping/draft.ts';
import { fact, type Rule } from '../mapping/rule.ts';
import { BOOT_SCRIPT } from '../namespaces.ts';

const SCRIPT: Name = [BOOT_SCRIPT, 'services_post_boot_script'];

const services = (node: Draft, name: Name): Draft[] => all(node, 'services').flatMap((group) => all(group, name));

/** One word for the shell. The mark that ends a literal block of Velocity is broken up. */
const quoted = (text: string): string => shellWord(text).replaceAll(']]#', `]]''#`);

function install({ attributes: { url = '', install_path: folder = '.' } }: Draft): string {
  const path = url.replace(/[?#].*/s, '');
  const file = quoted(`./${path.slice(path.lastIndexOf('/') + 1) || 'download'}`);
  const steps = [
    `mkdir -p -- ${quoted(folder)}`,
    `cd -- ${quoted(folder)}`,
    `{ wget -q -O ${file} -- ${quoted(url)} || curl -fsSL -o ${file} --url ${quoted(url)}; }`,
    ...(/\.(tgz|tar|tar\.(gz|bz2|xz))$/.test(path) ? [`tar -xf ${file}`] : []),
  ];
  return steps.join(' && ');
}

const execute = ({ attributes: { shell, command = '' } }: Draft): string =>
  `${quoted(shell || 'sh')} -c ${quoted(command)}`;

/** A boot script is a Velocity template, in which a command's `$` and `#` would mean something else. */
const verbatim = (line: string): string => (/[$#\\]/.test(line) ? `#[[${line}]]#` : line);

function scriptOf(node: Draft): string | undefined {
  const commands = [...services(node, 'install').map(install), ...services(node, 'execute').map(execute)];
  const scripts = services(node, SCRIPT).map(textOf);
  if (commands.length > 0) scripts.unshift(`${['#!/bin/bash', ...commands.map(verbatim)].join('\n')}\n`);
  return scripts.length > 0 ? scripts.join('\n') : undefined;
}

function setBootScript(node: Draft, script: string | undefined): void {
  for (const group of all(node, 'services')) {
    remove(
      group,
      [SCRIPT, 'install', 'execute'].flatMap((name) => all(group, name)),
    );
    if (isEmpty(group)) remove(node, [group]);
  }
  if (script !== undefined) prepend(ensure(node, 'services'), create(node, SCRIPT, { type: 'velocity' }, [script]));
}

/** Every `install`, then every `execute`, then any script, as one boot script. */
export const SERVICES: Rule = fact<string>({
  children: ['services'],
  get: scriptOf,
  put: setBootScript,
  state: (id, script, reading) => reading.describe(id, { 'request:postBootScript': literal(script) }),
  find: (id, writing) => writing.takeOne(id, 'request:postBootScript')?.value,
});
