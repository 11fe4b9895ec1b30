import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packageFile } from '../ontology/package-file.ts';
import { UnreadableError } from '../ontology/unreadable.ts';

/** A question that people ask, and the query that answers it. */
export interface Recipe {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** It runs as it is. */
  readonly query: string;
  /** The variables that a line `VALUES ?name { ... }` sets. `UNDEF` there means any value. */
  readonly parameters: readonly string[];
}

const PARAMETER = /^( *VALUES \?(\w+) \{ )([^{}\n]*)( \})$/gm;
const NUMBER = /^\d+(\.\d+)?$/;

/** The files of `reasoner/cookbook`, by name. Each opens with comments: its title, and then its description. */
export function cookbook(): Recipe[] {
  const folder = packageFile('reasoner/cookbook');
  return readdirSync(folder)
    .filter((file) => file.endsWith('.rq'))
    .sort()
    .map((file) => {
      const query = readFileSync(join(folder, file), 'utf8');
      const [title = '', ...description] = /^(# .*\n)*/.exec(query)?.[0].match(/(?<=^# ).*/gm) ?? [];
      const parameters = [...query.matchAll(PARAMETER)].map(([, , name]) => name as string);
      return { name: basename(file, '.rq'), title, description: description.join(' '), query, parameters };
    });
}

/** The recipe's query with some parameters set. A value is a number where the file has one, and else only ever text. */
export function queryWith({ name: entry, query }: Recipe, values: ReadonlyMap<string, string>): string {
  return query.replace(PARAMETER, (line, opening: string, name: string, preset: string, closing: string) => {
    const value = values.get(name);
    if (value === undefined) return line;
    if (!NUMBER.test(preset)) return opening + JSON.stringify(value) + closing;
    if (NUMBER.test(value)) return opening + value + closing;
    throw new UnreadableError(entry, `${name} must be a number, such as ${preset}`);
  });
}
