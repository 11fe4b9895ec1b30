import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { projectFile } from '../support/requirements.js';
import { PAGES, pageAt } from './support/pages.js';

const FOLDERS = JSON.parse(readFileSync(projectFile('tsconfig.json'), 'utf8')).include;

const matchesOf = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match);

/** As GitHub makes them. */
const anchorsOf = ({ prose }) =>
  matchesOf(prose, /^#+ (.*)$/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(from, link) {
  const [target, anchor] = link.split('#');
  const path = target ? posix.join(posix.dirname(from), target) : from;
  return existsSync(projectFile(path)) && (!anchor || anchorsOf(pageAt(path)).includes(anchor));
}

describe.each(PAGES)('$path', ({ path, prose }) => {
  it('has links that lead somewhere', () => {
    const links = matchesOf(prose, /\]\((?!https?:)([^)]+)\)/g);
    expect(links.filter((link) => !leadsSomewhere(path, link))).toEqual([]);
  });

  it('names files that exist', () => {
    const paths = matchesOf(prose, new RegExp(`\`((?:${FOLDERS.join('|')}|web|test|bench|fixtures)/[\\w./-]*)\``, 'g'));
    expect(paths.filter((name) => !existsSync(projectFile(name)))).toEqual([]);
  });
});

describe('the reason codes', () => {
  const source = FOLDERS.flatMap((folder) =>
    readdirSync(projectFile(folder), { recursive: true })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => readFileSync(projectFile(`${folder}/${name}`), 'utf8')),
  ).join('\n');
  const manual = PAGES.map(({ prose }) => prose).join('\n');

  /** A code is the value of a `code`, heads a returned pair, is in a type of codes, or is passed as a `code`. */
  function codesInSource() {
    const takers = matchesOf(source, /(\w+)(?: = )?\(\s*(?:\w+: \w+,\s*)*code: \w+/g);
    const places = [
      ...matchesOf(source, /\bcode(?::| =) ([^,;\n]+)/g),
      ...matchesOf(source, /\breturn \[\s*('\w+-[^']+'),/g),
      ...matchesOf(source, /\btype \w+Code =([^;]+);/g),
      ...matchesOf(source, new RegExp(`\\b(?:${takers.join('|')})\\(\\s*(?:\\w+,\\s*)*('[^']+')`, 'g')),
    ];
    return places.flatMap((place) => matchesOf(place, /'([a-z]+(?:-[a-z]+)*)'/g));
  }

  it('are all documented', () => {
    const codes = new Set([...codesInSource(), ...loadRules().map(({ code }) => code)]);
    codes.delete('success'); // GENI's name for its code 0, which is no reason.
    expect([...codes]).toEqual(expect.arrayContaining(['no-route', 'not-now', 'read-only', 'dependency-cycle']));
    expect([...codes].filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
  });

  it('are documented only if they exist', () => {
    const rows = matchesOf(manual, /^\| Code\b.*\n((?:\|.*\n)+)/gm).join('');
    const listed = matchesOf(rows, /^\|([^|]+)\|/gm).flatMap((cell) => matchesOf(cell, /`([a-z-]+)`/g));
    const ruled = loadRules().map(({ code }) => code);
    // `unknown-domain` and `unknown-port` are put together from the kind of name.
    const stated = source.replaceAll(/`unknown-\$\{kind}`/g, "'unknown-domain' 'unknown-port'");
    expect(listed).toContain('no-route');
    expect(listed.filter((code) => !ruled.includes(code) && !stated.includes(`'${code}'`))).toEqual([]);
  });
});
