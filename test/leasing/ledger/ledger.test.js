import { fork } from 'node:child_process';
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { exportLedger, importLedger } from '../../../leasing/ledger/backup.ts';
import { LedgerError } from '../../../leasing/ledger/ledger-error.ts';
import { openLedger } from '../../../leasing/ledger/open.ts';
import { describeOnEachDatabase, useSqlite } from '../support/databases.js';

async function open(location) {
  const ledger = await openLedger(location);
  onTestFinished(() => ledger.close());
  return ledger;
}

const changesSince = async (ledger, version) =>
  (await Readable.from(ledger.changesSince(version, ['note'])).toArray()).flat();
const note = (key, value, more) => ({ kind: 'note', key, value, live: true, ...more });
const write = (ledger, entries, events = []) => ledger.locked((writer) => writer.write(entries, events));

async function linesOf(ledger) {
  const lines = [];
  for await (const line of exportLedger(ledger)) lines.push(line);
  return lines;
}

async function filled(location) {
  const ledger = await open(location);
  const notes = Array.from({ length: 1200 }, (_, n) => note(`n${n}`, { n }, { position: n }));
  await write(ledger, notes, [{ seq: 1, history: 'n1', body: '{"seq":1}' }]);
  return ledger;
}

describeOnEachDatabase('the ledger', (newLocation) => {
  it('keeps any text, and gives it back when opened again', async () => {
    const location = await newLocation();
    const text = `'; DROP TABLE records; -- "\\ \u0000 \ud800 é😀`;
    await write(await open(location), [note(text, { text }, { scope: text, position: 2 ** 40 })]);
    const ledger = await open(location);
    expect(await ledger.get('note', text)).toEqual({ text });
    expect(await ledger.list('note', { scope: text, after: 2 ** 39 })).toEqual([{ text }]);
    expect(await changesSince(ledger, 0)).toEqual([note(text, { text })]);
  });

  it('tells a replica what it has missed, deletions included', async () => {
    const ledger = await open(await newLocation());
    const version = await write(ledger, [note('a', 1), note('b', 2), note('c', 3)]);
    await write(ledger, [note('a', undefined, { live: false })]);
    await write(ledger, [note('b', 4)]);
    const since = async (known) => (await changesSince(ledger, known)).map(({ key, value }) => `${key}${value}`);
    expect((await since(version)).sort()).toEqual(['aundefined', 'b4']);
    expect((await since(0)).sort()).toEqual(['b4', 'c3']);
  });

  it('writes nothing of work that fails, and loses no concurrent update', async () => {
    const ledger = await open(await newLocation());
    const failing = ledger.locked(async (writer) => {
      await writer.write([note('count', 100)], []);
      throw new RangeError('no');
    });
    await expect(failing).rejects.toThrow(RangeError);
    const add = async (writer) => writer.write([note('count', ((await writer.get('note', 'count')) ?? 0) + 1)], []);
    await Promise.all(Array.from({ length: 20 }, () => ledger.locked(add)));
    expect([await ledger.get('note', 'count'), await ledger.version()]).toEqual([20, 20]);
  });

  it('is created by several servers at once', async () => {
    const location = await newLocation();
    const opener = fileURLToPath(new URL('../support/open-together.js', import.meta.url));
    const children = [1, 2, 3].map(() => fork(opener, [JSON.stringify(location)], { execArgv: [] }));
    await Promise.all(children.map((child) => once(child, 'message')));
    for (const child of children) child.send('open');
    expect(await Promise.all(children.map(async (child) => (await once(child, 'exit'))[0]))).toEqual([0, 0, 0]);
  });

  it('refuses a ledger of a newer release', async () => {
    const location = await newLocation();
    await sql`insert into kysely_migration values ('999-later', '2099')`.execute((await open(location)).db);
    await expect(openLedger(location)).rejects.toThrow(/newer Selvedge/);
  });

  it('takes an export from SQLite, and exports the same', async () => {
    const lines = await linesOf(await filled());
    const ledger = await open(await newLocation());
    expect(await importLedger(ledger, lines, 'backup')).toBe(1201);
    expect(await linesOf(ledger)).toEqual(lines);
    await expect(importLedger(ledger, lines, 'backup')).rejects.toThrow(/not empty/);
  });

  it('imports nothing of a file that is cut, damaged or foreign', async () => {
    const lines = await linesOf(await filled());
    const ledger = await open(await newLocation());
    const attempt = (some) => expect(importLedger(ledger, some, 'backup')).rejects;
    await attempt(lines.slice(0, -1)).toThrow('backup:1202: the export is incomplete');
    await attempt(lines.with(900, '{"record":1}')).toThrow('backup:901: this line is damaged');
    await attempt(['hello']).toThrow('backup:1: it is not an export');
    await attempt([lines[0].replace(/"schema":\d+/, '"schema":99')]).toThrow('newer Selvedge');
    expect(await ledger.list('note', {})).toEqual([]);
  });
});

describe('opening a ledger', () => {
  const newLocation = useSqlite();

  it('syncs every commit, in a folder that only its owner reads', async () => {
    const location = await newLocation();
    const { rows } = await sql`select * from pragma_synchronous`.execute((await open(location)).db);
    expect(rows).toEqual([{ synchronous: 2 }]);
    expect(statSync(location.data).mode & 0o777).toBe(0o700);
  });

  it('writes again once a full disk has room', async () => {
    const ledger = await open(await newLocation());
    await sql`pragma max_page_count = 40`.execute(ledger.db);
    await expect(write(ledger, [note('large', 'x'.repeat(1e6))])).rejects.toThrow('disk is full');
    expect(await write(ledger, [note('small', 'x')])).toBe(1);
  });

  it('says what is wrong with the place, and never repeats a password', async () => {
    const { data } = await newLocation();
    await (await openLedger({ data })).close();
    writeFileSync(join(data, 'file'), '');
    await expect(openLedger({ data: join(data, 'file') })).rejects.toThrow(LedgerError);
    await expect(openLedger({ database: 'mysql://x' })).rejects.toThrow('must begin with postgres://');
    await expect(openLedger({ database: 'postgres://ann:se#ret@localhost/x' })).rejects.toThrow('write # as %23');
    const error = await openLedger({ database: `postgres://ann:secret@localhost/x?host=${data}` }).catch((e) => e);
    expect(error.message).toMatch(/^Cannot open the ledger in PostgreSQL: /);
    expect(error.message).not.toContain('secret');
  });
});
