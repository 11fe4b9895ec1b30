import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../ontology/package-file.ts';
import { readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { namesOf } from '../sparql/bundled-queries.ts';
import { FactStore } from '../sparql/fact-store.ts';

const SUBJECTS = ['request', 'advertisement'] as const;
export type RuleSubject = (typeof SUBJECTS)[number];

/** A SELECT query whose every solution is a violation by its `?element`. */
export interface Rule {
  readonly file: string;
  readonly bundled: boolean;
  readonly code: string;
  readonly severity: 'error' | 'warning';
  /** `{?name}` stands for the value of a variable. */
  readonly message: string;
  readonly subjects: readonly RuleSubject[];
  /** If there are any, the rule is skipped on a document that uses none of these terms. */
  readonly when: readonly string[];
  readonly query: string;
}

export type Rules = readonly Rule[];

export const PLACEHOLDER = /\{\?(\w+)\}/g;

/** Any spaces within a line, since a rule that is copied from a web page has no-break ones. */
const GAP = String.raw`[^\S\r\n]*`;

let bundled: Rules | undefined;

/** The bundled rules, then those in an operator's folders, which are tried out so that a broken one fails now. */
export function loadRules(folders: readonly string[] = []): Rules {
  bundled ??= readFolder(packageFile('reasoner/rules'), true);
  return bundled.concat(folders.flatMap((folder) => readFolder(folder, false).map(tryOut)));
}

function readFolder(folder: string, isBundled: boolean): Rule[] {
  const files = attempt(folder, () => readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    .filter((file) => /(^|[\\/])[^.][^\\/]*\.(rq|sparql)$/i.test(file))
    .sort();
  if (files.length === 0) throw new UnreadableError(folder, 'it holds no rule; a rule is a file that ends in .rq');
  return files.map((name) => {
    const file = join(folder, name);
    return readRule(file, readText({ name: file, content: attempt(file, () => readFileSync(file)) }).text, isBundled);
  });
}

function attempt<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { message } = error as Error;
    const [, line, expected] = /^error at (\d+):\d+: (.*)/s.exec(message) ?? [];
    if (line) throw new UnreadableError(file, `it is not SPARQL: ${expected?.slice(0, 160)}`, Number(line));
    throw new UnreadableError(file, message);
  }
}

function readRule(file: string, text: string, isBundled: boolean): Rule {
  const refuse = (problem: string): never => {
    throw new UnreadableError(file, problem);
  };
  const field = (name: string): string | undefined =>
    new RegExp(`^${GAP}#${GAP}${name}${GAP}:${GAP}(\\S.*)`, 'im').exec(text)?.[1]?.trim();
  const required = (name: string): string => field(name) ?? refuse(`a rule needs a line "# ${name}: ..."`);
  const words = (name: string): string[] | undefined => field(name)?.split(/[\s,]+/);

  const code = required('code');
  if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(code)) refuse(`the code "${code}" is not in kebab-case`);
  const severity = required('severity').toLowerCase();
  if (severity !== 'error' && severity !== 'warning')
    return refuse(`the severity is error or warning, not "${severity}"`);
  const subjects = (words('for') ?? ['request']).map(
    (word) =>
      SUBJECTS.find((known) => known === word) ?? refuse(`a rule is for ${SUBJECTS.join(' or ')}, not "${word}"`),
  );
  const resolve = namesOf(text);
  const when = (words('when') ?? []).map(
    (name) => resolve(name) ?? refuse(`"${name}" under "when" has no declared prefix`),
  );
  // An operator's text stays whole, so that a syntax error has the right line.
  const query = isBundled ? text.replace(/^\s*#.*\n/gm, '') : text;
  return { file, bundled: isBundled, code, severity, message: required('message'), subjects, when, query };
}

function tryOut(rule: Rule): Rule {
  if (!/^\s*SELECT\b/i.test(rule.query.replace(/^\s*#.*|(PREFIX\s+[\w-]*:|BASE)\s*<[^>]*>(\s*#.*)?/gim, ''))) {
    throw new UnreadableError(rule.file, 'a rule is a SELECT query');
  }
  const variables = attempt(rule.file, () => FactStore.over([], (store) => store.variablesOf(rule.query)));
  const used = ['element', ...[...rule.message.matchAll(PLACEHOLDER)].map(([, name = '']) => name)];
  const missing = used.find((name) => !variables.includes(name));
  if (missing) throw new UnreadableError(rule.file, `its query does not select ?${missing}`);
  return rule;
}
