import { execFileSync } from 'node:child_process';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_OPERATOR } from '../../../api/index.ts';
import { dumbbell, SITES } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { call, startServer } from '../../support/server.js';
import { ask, RUNAWAY, refusalOf, select, suiteServer } from './support.js';

const NAMES = 'SELECT ?name { ?domain a sv:Domain ; sv:name ?name } ORDER BY ?name';
const expectAnswers = async (server) => expect(await select(server, NAMES)).toEqual([['east'], ['west']]);
const PATIENT = { timeout: 30_000, interval: 100 };

describe('size limits', () => {
  const server = suiteServer(() => ({ queries: { rowLimit: 3, memoryLimit: 128, timeLimit: 120_000 } }));
  const values = (count) => `VALUES ?x { ${'"},\\n<result>\\"" '.repeat(count)} }`;

  it.each(['application/json', 'application/sparql-results+xml', 'text/csv', 'text/tab-separated-values'])(
    'gives all rows or an error, as %s',
    async (accept) => {
      const status = async (query) => (await ask(server, query, { accept })).status;
      expect(await status(`SELECT * { ${values(3)} }`)).toBe(200);
      expect(await status(`SELECT * { ${values(4)} }`)).toBe(422);
      expect(await status(`SELECT ?unbound {} ${values(4)}`)).toBe(422);
      expect(await status('SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } LIMIT 99999999999 OFFSET 1')).toBe(422);
    },
  );

  it('limits only the rows of the result', async () => {
    expect(await select(server, `SELECT * { ${values(9)} } OFFSET 1 LIMIT 2`)).toHaveLength(2);
    expect(await select(server, `SELECT (COUNT(*) AS ?n) { SELECT * { ${values(9)} } LIMIT 8 }`)).toEqual([['8']]);
    const { text } = await ask(server, 'CONSTRUCT { <x:a> <x:b> ?n } { VALUES ?n { 1 1 1 1 1 2 3 4 5 } }');
    expect(text.match(/\d/g).filter((digit) => digit === '5')).toHaveLength(1);
  });

  it('refuses a text that is too long or too deep', async () => {
    expect(refusalOf(await ask(server, `ASK {} #${'x'.repeat(2 ** 20)}`))).toEqual([413, 'too-large']);
    const nested = (depth) => `ASK ${'{'.repeat(depth)}${'}'.repeat(depth)}`;
    expect((await ask(server, nested(100))).status).toBe(200);
    expect(refusalOf(await ask(server, nested(1000)))).toEqual([422, 'query-too-deep']);
  });

  it('replaces a worker whose engine has crashed', async () => {
    const chain = `ASK { FILTER (${'!'.repeat(100_000)}true) }`;
    expect(refusalOf(await ask(server, chain))).toEqual([422, 'query-too-deep']);
    await expectAnswers(server);
  });

  it('replaces a worker that has run out of memory', async () => {
    const doublings = Array.from({ length: 40 }, (_, i) => `BIND (CONCAT(?x${i}, ?x${i}) AS ?x${i + 1})`);
    const greedy = `SELECT (STRLEN(?x40) AS ?n) { BIND ("x" AS ?x0) ${doublings.join(' ')} }`;
    expect(refusalOf(await ask(server, greedy))).toEqual([422, 'query-memory-limit']);
    await expectAnswers(server);
  });
});

describe('the time limit', () => {
  const server = suiteServer(() => ({ queries: { timeLimit: 2500 } }));

  it('stops a runaway query, and answers the next', async () => {
    expect(refusalOf(await ask(server, RUNAWAY))).toEqual([422, 'query-time-limit']);
    await expectAnswers(server);
  });
});

describe('while queries run away', () => {
  const server = suiteServer(() => ({ queries: { timeLimit: 600_000 } }));

  it('goes on booking, and leaves a worker for other callers', async () => {
    const stop = new AbortController();
    const greedy = { name: 'greedy', role: 'user' };
    const runaways = Array.from({ length: 6 }, () =>
      server.service.query(greedy, RUNAWAY, { signal: stop.signal }).catch(({ name }) => name),
    );
    expect((await call(server.url, 'POST', '/v1/slices', { body: dumbbell() })).status).toBe(201);
    await expectAnswers(server);
    stop.abort();
    expect(await Promise.all(runaways)).toEqual(Array(6).fill('AbortError'));
    expect((await server.service.query(LOCAL_OPERATOR, 'ASK {}', { format: 'csv' })).text).toBe('true');
  });
});

describe('worker processes', () => {
  const processes = () =>
    execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter(([, , state]) => state && !state.startsWith('Z'));

  it('start on need, end when their caller leaves, and do not outlive a server that is killed', async () => {
    const server = await startServer(['--ads', folderOf(SITES), '--query-time', '10m']);
    onTestFinished(() => server.stop('SIGKILL'));
    const workers = () => processes().flatMap(([pid, parent]) => (parent === `${server.process.pid}` ? pid : []));
    const runAway = async (signal) => {
      await expectAnswers(server);
      fetch(`${server.url}/sparql?${new URLSearchParams({ query: RUNAWAY })}`, { signal }).catch(() => {});
      // A second worker starts only once the first is busy.
      await vi.waitFor(() => expectAnswers(server).then(() => expect(workers()).toHaveLength(2)), PATIENT);
    };
    await server.call('POST', '/v1/slices', { body: dumbbell() });
    expect(workers()).toEqual([]);

    const leaving = new AbortController();
    await runAway(leaving.signal);
    leaving.abort();
    await vi.waitFor(() => expect(workers()).toHaveLength(1), PATIENT);

    await runAway();
    const orphans = workers();
    await server.stop('SIGKILL');
    await vi.waitFor(() => expect(processes().filter(([pid]) => orphans.includes(pid))).toEqual([]), PATIENT);
  });
});
