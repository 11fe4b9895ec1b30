import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { request, site } from '../api/support/documents.js';
import { folderOf } from '../support/folders.js';
import { selvedge } from '../support/server.js';

const ads = join(folderOf({ 'east.ttl': site('east', 'west', { servers: 100_000 }) }), 'east.ttl');
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const node = (name, fields) => ({ id: `#${name}`, size: 'XOSmall', ...fields });
const capped = (args, input) => selvedge(args, { input, env: { NODE_OPTIONS: '--max-old-space-size=256' } });
const embed = (input) => capped(['embed', '-', '--ads', ads, '--format', 'json'], input);

describe('with a heap of 256 MiB', { timeout: 120_000 }, () => {
  const lans = many(60, (n) => ({ id: `#lan${n}`, type: 'Broadcast', connects: ['#a', '#b'] }));
  const laughs = many(12, (n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join('');

  it.each([
    ['more than 1000000 values', 2, () => `{"@context": {}, "a": [${'{},'.repeat(2e6)}]}`],
    ['nests more than 200 deep', 2, () => `{"devices": ${'['.repeat(3500)}${']'.repeat(3500)}}`],
    ['devices.0.urn: it is missing', 2, () => `{"devices": [${'{},'.repeat(490_000)}]}`],
    ['more than 50000 attributes', 2, () => `<rspec ${many(1e6, (n) => `a${n}=""`).join(' ')}/>`],
    [':2: it nests more than 200 deep', 2, () => `<urn:a> <urn:b> ${'[], (), '.repeat(300)}\n${'('.repeat(1e7)}`],
    [':1: one value has more than', 2, () => `<urn:a> <urn:b> '''${'\n'.repeat(3e7)}''' .`],
    ['entities expand past 32 MiB', 2, () => `<!DOCTYPE a [<!ENTITY e0 "ha">${laughs}]><a>&e12;</a>`],
    [
      'more than 500000 interfaces',
      1,
      () => request({ nodes: [node('a', { count: 90_000 }), node('b')], links: lans }),
    ],
    ['characters of node ids', 1, () => request({ nodes: node('a'.repeat(2000), { count: 90_000 }) })],
    ['must be a whole number', 1, () => request({ nodes: node('a', { cores: `${'1'.repeat(1e6)}x` }) })],
  ])('the command says "%s"', async (message, status, make) => {
    const result = await embed(make());
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringContaining(message)]);
  });

  it('large groups wait for each other at barriers, and small ones directly', async () => {
    const singles = many(300, (n) => node(`single${n}`));
    const nodes = [
      ...singles,
      node('a', { count: 5000, dependsOn: singles.map(({ id }) => id) }),
      node('b', { count: 5000, dependsOn: '#a' }),
      node('c', { count: 200 }),
      node('d', { count: 200, dependsOn: '#c' }),
    ];
    const { steps } = JSON.parse((await embed(request({ nodes }))).stdout).workflow;
    const after = Object.fromEntries(steps.map((step) => [step.id, step.after]));
    const members = (group, count) => many(count, (n) => `${group}/${n}`).sort();
    expect(steps.filter(({ kind }) => kind === 'barrier').map(({ id }) => id)).toEqual(['a:up', 'a:due']);
    expect(after).toMatchObject({
      'a:due': many(300, (n) => `single${n}`).sort(),
      'a/4999': ['a:due'],
      'a:up': members('a', 5000),
      'b/4999': ['a:up'],
      'd/199': members('c', 200),
    });
  });
});
