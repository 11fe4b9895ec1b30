import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { simulateEmbeddings } from '../../simulation/embeddings.ts';
import { folderOf } from '../support/folders.js';
import { describeWithShared, sharedFile } from '../support/requirements.js';
import { selvedge } from '../support/server.js';

const folder = folderOf();

const pair = (id, arrival) => ({
  id,
  arrival,
  lifetime: 10,
  nodes: [
    { id: 0, cpu: 5 },
    { id: 1, cpu: 4 },
  ],
  links: [{ a: 1, b: 0, bandwidth: 6 }],
});
const workload = {
  name: 'a <line>',
  substrate: {
    nodes: [
      { id: 'x', cpu: 5 },
      { id: 'y', cpu: 0 },
      { id: 'z', cpu: 4 },
    ],
    links: [
      { a: 'x', b: 'y', bandwidth: 10 },
      { a: 'y', b: 'z', bandwidth: 10 },
    ],
  },
  requests: [pair(0, 0), pair(1, 9), pair(2, 10)],
};
const simulate = (document, ...args) => selvedge(['simulate', '-', ...args], { input: JSON.stringify(document) });

describe('simulate', () => {
  it('answers in order, frees at the end of a lifetime, and scores', async () => {
    const [trace, plot] = [join(folder, 'trace'), join(folder, 'plot.svg')];
    const { stdout } = await simulate(workload, '--format', 'json', '--trace', trace, '--plot', plot);
    expect(JSON.parse(stdout)).toMatchObject({ requests: 3, accepted: 2, revenue: 30, revenueToCost: 0.7143 });
    const accepted = { accepted: true, hosts: ['x', 'z'], paths: [['z', 'y', 'x']] };
    const answers = readFileSync(trace, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(answers).toEqual([
      { id: 0, ...accepted },
      { id: 1, accepted: false },
      { id: 2, ...accepted },
    ]);
    expect(readFileSync(plot, 'utf8')).toMatch(/a &lt;line&gt;.*Acceptance: 0.667.*Revenue: 30/s);
  });

  it.each([
    [{ ...workload, requests: [{ ...pair(0, 0), lifetime: -1 }] }, 'requests.0.lifetime'],
    [{ ...workload, requests: [pair(0, 5), pair(1, 4)] }, 'requests.1: it arrives before'],
    [
      { ...workload, substrate: { ...workload.substrate, links: [{ a: 'x', b: 'w', bandwidth: 1 }] } },
      'substrate.links.0',
    ],
  ])('names the place of a fault in the workload', async (document, place) => {
    await expect(simulateEmbeddings({ name: 'w.json', text: JSON.stringify(document) })).rejects.toThrow(place);
  });

  it('exits with status 2 on such a fault', async () => {
    expect(await simulate({ ...workload, requests: [pair(0, 5), pair(1, 4)] })).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('requests.1'),
    });
  });
});

describeWithShared('the Virne workloads', () => {
  // Another order of search moves each count by ten or so, and these stand about thirty below what is measured.
  it.each([
    ['wx100', 970, 2 * 143_177],
    ['geant', 825, 2 * 90_574],
    ['brain', 840, 2 * 80_205],
  ])('%s meets its targets by the independent scorer', async (name, accepted, revenue) => {
    const [file, trace] = [sharedFile(`workloads/embedding/${name}.json`), join(folder, name)];
    const simulation = await simulateEmbeddings({ name, text: readFileSync(file, 'utf8') });
    writeFileSync(trace, simulation.trace);
    const score = JSON.parse(execFileSync('python3', [sharedFile('workloads/embedding/score.py'), file, trace]));
    expect(simulation.report).toMatchObject(score);
    expect(score.accepted).toBeGreaterThanOrEqual(accepted);
    expect(score.revenue).toBeGreaterThanOrEqual(revenue);
    expect(score.revenueToCost).toBeGreaterThanOrEqual(0.8);
  });
});
