import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../ontology/package-file.ts';
import { readTurtle } from '../../ontology/read.ts';
import { readText, type Text } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { type Derivation, stepsOf } from '../inference/derive.ts';
import { namesOf } from '../sparql/bundled-queries.ts';
import { FactStore } from '../sparql/fact-store.ts';
import { type Check, PLACEHOLDER, type RuleSubject, SUBJECTS } from './check.ts';
import { derivationOf, readRuleQuery } from './rule-queries.ts';
import { type Shapes, shapesOf } from './shapes.ts';

export type Rule = Check | Shapes | Derivation;
export type Rules = readonly Rule[];

export const derivationsIn = (rules: Rules): Derivation[] => rules.filter((rule) => rule.form === 'derivation');

/** The rules that look for faults in one kind of document. */
export const rulesFor = (rules: Rules, subject: RuleSubject): (Check | Shapes)[] =>
  rules.filter((rule): rule is Check | Shapes => rule.form !== 'derivation' && rule.subjects.includes(subject));

/** Any spaces within a line, since a rule that is copied from a web page has no-break ones. */
const GAP = String.raw`[^\S\r\n]*`;

let bundled: Rules | undefined;

/** The bundled rules, then those in an operator's folders, which are tried out so that a broken one fails now. */
export function loadRules(folders: readonly string[] = []): Rules {
  bundled ??= filesIn(packageFile('reasoner/rules')).map((file) =>
    checkOf(file, file.text.replace(/^\s*#.*\n/gm, ''), true),
  );
  const own = folders.flatMap(filesIn).map(readOwnRule);
  for (const step of stepsOf(derivationsIn(own), [])) {
    const stated = step.rules.flatMap(({ states }) => states);
    const readsItself = ({ needs, reads }: Derivation): boolean =>
      needs !== 'everything' || stated.some((id) => reads.has(id));
    const unsettled = step.repeats && step.rules.find((rule) => !rule.onlyAdds && readsItself(rule));
    if (!unsettled) continue;
    const problem = 'it reads what it derives, so it cannot use EXISTS, MINUS, OPTIONAL, BIND or a subquery';
    throw new UnreadableError(unsettled.file, problem);
  }
  return bundled.concat(own);
}

/** The rules in a folder, or the one in a file. */
function filesIn(folder: string): Text[] {
  const isFile = attempt(folder, () => statSync(folder).isFile());
  const files = (isFile ? [''] : attempt(folder, () => readdirSync(folder, { recursive: true, encoding: 'utf8' })))
    .map((file) => join(folder, file))
    .filter((file) => /(^|[\\/])[^.][^\\/]*\.(rq|sparql|ttl)$/i.test(file))
    .sort();
  if (files.length === 0)
    throw new UnreadableError(folder, 'it holds no rule; a rule is a file that ends in .rq or .ttl');
  return files.map((name) => readText({ name, content: attempt(name, () => readFileSync(name)) }));
}

function attempt<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new UnreadableError(file, (error as Error).message);
  }
}

function readOwnRule(file: Text): Rule {
  const { name, text } = file;
  if (/\.ttl$/i.test(name)) return shapesOf(readTurtle(file), subjectsOf(file) ?? SUBJECTS);
  const { tree, query } = readRuleQuery(name, text);
  if (tree.subType === 'construct') return derivationOf(name, tree, query);
  const check = checkOf(file, query, false);
  const variables = FactStore.over([], (store) => store.variablesOf(query));
  const used = ['element', ...[...check.message.matchAll(PLACEHOLDER)].map(([, variable = '']) => variable)];
  const missing = used.find((variable) => !variables.includes(variable));
  return missing ? refuse(file, `its query does not select ?${missing}`) : check;
}

function refuse({ name }: Text, problem: string): never {
  throw new UnreadableError(name, problem);
}

const fields = ({ text }: Text, name: string): string[] =>
  Array.from(text.matchAll(new RegExp(`^${GAP}#${GAP}${name}${GAP}:${GAP}(\\S.*)`, 'gim')), ([, value = '']) =>
    value.trim(),
  );

/** The words of each line of a field. */
const words = (file: Text, name: string): string[][] => fields(file, name).map((line) => line.split(/[\s,]+/));

const subjectsOf = (file: Text): RuleSubject[] | undefined =>
  words(file, 'for')[0]?.map(
    (word) =>
      SUBJECTS.find((known) => known === word) ?? refuse(file, `a rule is for ${SUBJECTS.join(' or ')}, not "${word}"`),
  );

function checkOf(file: Text, query: string, isBundled: boolean): Check {
  const required = (name: string): string =>
    fields(file, name)[0] ?? refuse(file, `a rule needs a line "# ${name}: ..."`);
  const code = required('code');
  if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(code)) refuse(file, `the code "${code}" is not in kebab-case`);
  const severity = required('severity').toLowerCase();
  if (severity !== 'error' && severity !== 'warning')
    refuse(file, `the severity is error or warning, not "${severity}"`);
  const resolve = namesOf(file.text);
  const when = words(file, 'when').map((names) =>
    names.map((name) => resolve(name) ?? refuse(file, `"${name}" under "when" has no declared prefix`)),
  );
  const [message, subjects] = [required('message'), subjectsOf(file) ?? ['request' as const]];
  return { form: 'check', file: file.name, bundled: isBundled, code, severity, message, subjects, when, query };
}
