import { describe, expect, it } from 'vitest';
import { drawWorkload } from '../../simulation/embedding-draw.ts';
import { simulateEmbeddings } from '../../simulation/embeddings.ts';
import { simulateLeases } from '../../simulation/leases.ts';
import { federation } from '../support/builders.js';

const run = (workload, options) => simulateEmbeddings({ name: 'w', text: JSON.stringify(workload) }, options);
const substrate = {
  nodes: [
    { id: 'x', cpu: 9, gpu: 3 },
    { id: 'y', cpu: 9 },
    { id: 'z', cpu: 0 },
  ],
  links: [
    { a: 'x', b: 'y', bandwidth: 10, latency: 5 },
    { a: 'y', b: 'z', bandwidth: 10 },
  ],
};
const pair = (id, node, link) => ({
  id,
  arrival: 0,
  lifetime: 1,
  nodes: [
    { id: 0, cpu: 1, ...node },
    { id: 1, cpu: 1 },
  ],
  links: [{ a: 0, b: 1, bandwidth: 4, ...link }],
});
const linesOf = ({ trace }) =>
  trace
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('a workload', () => {
  it('has its GPUs and its latency counted', async () => {
    const requests = [
      pair(0, { gpu: 2 }),
      pair(1, { gpu: 2 }),
      pair(2, {}, { latency: 4 }),
      pair(3, {}, { latency: 5 }),
    ];
    const result = await run({ substrate, requests });
    expect(linesOf(result).map(({ accepted }) => accepted)).toEqual([true, false, false, true]);
    expect(result.report.revenue).toBe(14);
  });

  it('is refused for a key that would be ignored', async () => {
    await expect(run({ substrate, requests: [pair(0, { ram: 2 })] })).rejects.toThrow('requests.0.nodes.0.ram');
  });

  it('is refused for a port that nobody advertises, and is not drawn from senseless options', async () => {
    const domains = federation({ a: { cores: 4 }, b: { cores: 4 } }, [['a', 'b']]);
    const requests = [pair(0, { cpu: undefined, port: 'nowhere' })];
    await expect(run({ requests }, { domains })).rejects.toThrow('no advertisement has the port nowhere');
    for (const options of [{ requests: -1 }, { seed: 'a' }, { load: 0 }])
      expect(() => drawWorkload(domains, options)).toThrow(RangeError);
  });

  it.each([
    ['sites', { cores: 16 }, 'cpu'],
    ['edge ports', { edges: [{ bandwidth: 100 }] }, 'port'],
  ])('is drawn from a seed for a federation of %s', async (_, spec, key) => {
    const domains = federation({ a: spec, b: spec, c: spec }, [
      ['a', 'b', { bandwidth: 100 }],
      ['b', 'c', { bandwidth: 100 }],
    ]);
    const [workload, again, other] = [5, 5, 6].map((seed) => drawWorkload(domains, { requests: 60, seed }));
    expect(again).toEqual(workload);
    expect(other.requests).not.toEqual(workload.requests);
    expect(workload.requests[0].nodes[0]).toHaveProperty(key);
    const ours = linesOf(await run(workload, { domains }));
    const { report } = await run(workload, {
      domains,
      solver: ({ request }) => ours[request.id].accepted && ours[request.id],
    });
    expect(report.accepted).toBeGreaterThan(5);
    expect(report.solver).toMatchObject({ accepted: report.accepted, revenue: report.revenue, invalid: 0 });
  });
});

describe("a user's solver", () => {
  it('sees what is free, and is stopped when it overbooks', async () => {
    const seen = [];
    const solver = async ({ network }) =>
      seen.push([network.nodes[0].gpu, network.links[0].bandwidth]) && { hosts: ['x', 'y'], paths: [['x', 'y']] };
    const result = await run({ substrate, requests: [0, 1, 2].map((id) => pair(id, { gpu: 1 })) }, { solver });
    expect(seen).toEqual([
      [3, 10],
      [2, 6],
      [1, 2],
    ]);
    expect(result.report.solver).toMatchObject({ accepted: 2, invalid: 1 });
    expect(result.text).toMatch(/Selvedge +Your solver/);
  });

  it.each([
    [{ hosts: ['x', 'x'], paths: [['x']] }, 'Two nodes are on the host x'],
    [{ hosts: ['y', 'z'], paths: [['y', 'z']] }, 'core'],
    [{ hosts: ['x', 'y'], paths: [['y', 'x']] }, 'must lead from x to y'],
    [{ hosts: ['x', 'y'], paths: [['x', 'y', 'z', 'y']] }, 'passes y twice'],
    [{ hosts: ['x', 'y'], paths: [['x', 'z', 'y']] }, 'from x to z, which no wire joins'],
    [{ hosts: ['x', 'w'], paths: [['x', 'w']] }, 'no host w'],
    [{ hosts: ['x', 'y'] }, 'An answer has'],
  ])('is told what is wrong with %j', async (answer, part) => {
    const [{ solver }] = linesOf(await run({ substrate, requests: [pair(0)] }, { solver: () => answer }));
    expect(solver).toEqual({ accepted: false, invalid: expect.stringContaining(part) });
  });
});

it('a lease trace takes its site from another file', () => {
  const nodes = '<nodes><node-set numnodes="1"><res type="CPU" amount="100"/></node-set></nodes>';
  const lease = `<lease-request arrival="00:00:00"><lease>${nodes}<start/><duration time="01:00:00"/></lease></lease-request>`;
  const trace = { name: 'day', text: `<lease-workload><lease-requests>${lease}</lease-requests></lease-workload>` };
  expect(() => simulateLeases(trace)).toThrow('--site');
  expect(
    JSON.parse(simulateLeases(trace, { site: { name: 'site', text: `<site>${nodes}</site>` } }).trace).accepted,
  ).toBe(true);
});
