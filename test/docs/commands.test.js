import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeWithOvs, scratchLab } from '../controller/support/machine.js';
import { describeWithPostgres, startPostgres } from '../support/postgres.js';
import { describeWith, projectFile } from '../support/requirements.js';
import { isProgram, PAGES, pageAt } from './support/pages.js';
import { openTerminal } from './support/terminal.js';

const OVS = 'root and Open vSwitch';
const POSTGRESQL = 'PostgreSQL';

const describeWithTools = describeWith(
  'bash, curl, jq and Graphviz',
  spawnSync('bash', ['-c', 'type curl jq dot']).status === 0,
);

const ALL = PAGES.flatMap(({ blocks }) => blocks);
const needing = (what) => ALL.filter(({ needs }) => needs === what);
const linesOf = (text) => text.split('\n').flatMap((line) => line.trim() || []);

/** The shown lines that were not printed, or not in that order. */
function missingLines(shown, printed) {
  const lines = linesOf(printed);
  let next = 0;
  return linesOf(shown).filter((line) => {
    const found = lines.indexOf(line, next);
    next = Math.max(next, found + 1);
    return found < 0;
  });
}

async function follow(blocks, terminal) {
  try {
    expect(blocks).not.toEqual([]);
    for (const block of blocks) {
      if (block.file) terminal.save(block.file, block.code);
      if (!isProgram(block)) continue;
      const { output, statuses } = await terminal.run(block);
      const context = `${block.place} printed:\n${output}`;
      expect(missingLines(block.output ?? '', output), context).toEqual([]);
      const unshownErrors = statuses.filter(
        (status) => status >= 400 && !block.output?.includes(`"status": ${status}`),
      );
      expect(unshownErrors, context).toEqual([]);
    }
  } finally {
    await terminal.close();
  }
}

describeWithTools('the commands in the manual', () => {
  for (const { path, blocks } of PAGES) {
    const ready = blocks.filter(({ needs }) => !needs);
    if (ready.some(isProgram)) it.concurrent(`work in ${path}`, async () => follow(ready, await openTerminal()));
  }

  it.concurrent("work in the README's table", async () => {
    const { start } = JSON.parse(readFileSync(projectFile('package.json'), 'utf8')).scripts;
    const commands = [...pageAt('README.md').prose.matchAll(/\| `((?:npx|curl) [^`]+)` \|/g)].map(([, code]) => code);
    expect(commands).not.toEqual([]);
    const codes = [`${start.replace(/^node \S+/, 'selvedge')} &`, ...commands];
    const blocks = codes.map((code) => ({ place: 'README.md', language: 'sh', code }));
    await follow(blocks, await openTerminal());
  });

  describeWithPostgres('with a database', () => {
    it('start two servers on it', async ({ onTestFinished }) => {
      const postgres = await startPostgres();
      onTestFinished(postgres.stop);
      const socket = new URL(await postgres.createDatabase()).searchParams.get('host');
      const terminal = await openTerminal({
        env: { PGHOST: socket, PGUSER: 'postgres' },
        replace: { '@localhost/selvedge': `@localhost/selvedge?host=${socket}` },
      });
      await follow(needing(POSTGRESQL), terminal);
    });
  });

  describeWithOvs('with switches', () => {
    it('carry a ping, and leave nothing behind', async () => {
      const lab = scratchLab();
      const terminal = await openTerminal();
      symlinkSync(lab.directory, join(terminal.folder, 'lab'));
      await follow(needing(OVS), terminal);
      expect(await lab.traces()).toEqual([]);
    });
  });
});

describe('the commands that need more than a test can supply', () => {
  const blocks = ALL.filter(({ needs }) => needs && needs !== OVS && needs !== POSTGRESQL);

  it('parse', () => {
    const parsers = { sh: ['bash', ['-n']], js: [process.execPath, ['--check', '--input-type=module']] };
    const broken = blocks.filter(({ language, code }) => spawnSync(...parsers[language], { input: code }).status !== 0);
    expect(broken).toEqual([]);
  });

  for (const { place, needs } of blocks) it.skip(`work at ${place} (needs ${needs})`);
});
