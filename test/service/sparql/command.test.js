import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SITES } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { selvedge } from '../../support/server.js';
import { RUNAWAY } from './support.js';

const NAMES =
  'SELECT ?name ?type { ?domain a sv:Domain, ?type ; sv:name ?name FILTER (?type = sv:Domain) } ORDER BY ?name';
const ads = folderOf(SITES);
const query = (args, options) => selvedge(['query', ...args, '--ads', ads], options);

describe.concurrent('selvedge query', () => {
  it('takes a text, a file as Windows saves it, or standard input', async () => {
    const file = join(
      folderOf({ 'my query.txt': Buffer.from(`\uFEFF# names\r\n${NAMES}\r\n`, 'utf16le') }),
      'my query.txt',
    );
    const expected = { status: 0, stdout: 'name  type\neast  sv:Domain\nwest  sv:Domain\n', stderr: '' };
    expect(await query([NAMES])).toEqual(expected);
    expect(await query([file])).toEqual(expected);
    expect(await query(['-'], { input: NAMES })).toEqual(expected);
  });

  it('runs a cookbook entry by name, with a value that stays text', async () => {
    const cores = async (site) => {
      const { stdout } = await query(['free-capacity', '--set', `site=${site}`, '--format', 'json']);
      return JSON.parse(stdout).results.bindings.map((row) => row.cores.value);
    };
    expect(await cores('west')).toEqual(['5000']);
    expect(await cores('west" "east')).toEqual([]);
    expect((await selvedge(['query'])).stdout).toMatch(/^ports-for-tag +tag +Which ports/m);
  });

  it('writes CSV that a spreadsheet will not run', async () => {
    const values = String.raw`"=1+1" "+1" "-2" -2 "@SUM(A1)" " =1" "\t1" "a;=1" "say \"hi\"\n" "=A1"^^xsd:integer`;
    const { stdout } = await query([`SELECT ?x { VALUES ?x { ${values} } }`, '--format', 'csv']);
    expect(stdout.split('\r\n')).toEqual([
      ...['x', "'=1+1", "'+1", "'-2", '-2', "'@SUM(A1)", "' =1", `"'\t1"`, '"a;=1"', '"say ""hi""\n"', "'=A1", ''],
    ]);
  });

  it('prints a graph as a table, and keeps control characters from the terminal', async () => {
    const { stdout } = await query([String.raw`CONSTRUCT { <x:a> rdfs:label "\u001b[2J" } {}`]);
    expect(stdout).toBe('subject  predicate   object\nx:a      rdfs:label  \\x1b[2J\n');
  });

  it.each([
    [['SELECT * {\n?a }'], 2, 'query:2: syntax error near "}"'],
    [['missing.rq'], 2, 'missing.rq: no such file'],
    [['translator'], 2, 'neither a file nor in the cookbook'],
    [['ports-for-tag', '--set', 'tag=many'], 2, 'tag must be a number'],
    [['ports-for-tag', '--set', 'vlan=1'], 2, 'takes tag=VALUE'],
    [['ASK {}', '--format', 'turtle'], 2, 'query answers in json'],
    [['ASK {}', '--allow-service', 'ftp://me:secret@x.example'], 2, 'number 1 is not an http or https URL'],
    [['CLEAR ALL'], 1, '(read-only)'],
    [[RUNAWAY, '--query-time', '0.2s'], 1, '(query-time-limit)'],
    [['SELECT * { ?s ?p ?o }', '--query-rows', '5'], 1, '(result-too-large)'],
  ])('prints no result for %j', async (args, status, part) => {
    expect(await query(args)).toEqual({ status, stdout: '', stderr: expect.stringContaining(part) });
  });
});
