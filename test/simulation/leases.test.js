import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { simulateLeases } from '../../simulation/leases.ts';
import { describeWithShared, sharedFile } from '../support/requirements.js';
import { checkLeaseTrace } from './lease-checker.js';

function simulate(text, options) {
  const { report, trace } = simulateLeases({ name: 'trace.lwf', text }, options);
  const lines = trace.trimEnd().split('\n').map(JSON.parse);
  expect(checkLeaseTrace(text, lines, options)).toEqual([]);
  return { report, lines, runs: lines.map(({ runs }) => runs.map((run) => run.join('-')).join(' ')) };
}

const nodes = (count, cpu = 100, memory = 1024) =>
  `<nodes><node-set numnodes="${count}"><res type="CPU" amount="${cpu}"/><res type="Memory" amount="${memory}"/></node-set></nodes>`;
const clock = (minutes) => `${Math.floor(minutes / 60)}:${minutes % 60}:00`;

function lease({ arrival = 0, count = 1, share = 1, start, minutes = 60, real, preemptible = false }) {
  const when = start === undefined ? '' : start === 0 ? '<now/>' : `<exact time="${clock(arrival + start)}"/>`;
  return `<lease-request arrival="${clock(arrival)}">${real ? `<realduration time="${clock(real)}"/>` : ''}
    <lease preemptible="${preemptible}">${nodes(count, 100 * share, 1024 * share)}<start>${when}</start>
    <duration time="${clock(minutes)}"/></lease></lease-request>`;
}

const workload = (...leases) =>
  `<lease-workload name="w"><site>${nodes(4)}</site>\n<lease-requests>${leases.map(lease).join('\n')}</lease-requests></lease-workload>`;

describe('simulating leases', () => {
  it('keeps every rule on random workloads, and runs all that waits', () => {
    const minutes = fc.integer({ min: 1, max: 90 });
    const one = fc.record({
      arrival: fc.nat(200),
      count: fc.integer({ min: 1, max: 4 }),
      share: fc.constantFrom(1, 0.5, 0.25),
      start: fc.constantFrom(undefined, undefined, 0, 2, 45),
      minutes,
      real: fc.option(minutes),
      preemptible: fc.boolean(),
    });
    const property = fc.property(
      fc.array(one, { minLength: 1, maxLength: 25, size: 'max' }),
      fc.boolean(),
      (leases, preemption) => {
        const { kinds, suspensions, resumptions } = simulate(workload(...leases), { preemption }).report;
        expect([kinds['best-effort'].accepted, resumptions]).toEqual([kinds['best-effort'].leases, suspensions]);
      },
    );
    fc.assert(property, { seed: 4, numRuns: 150 });
  });

  it('is checked by a checker that sees faults', () => {
    const lines = [1, 2].map((id) => ({ id, accepted: true, runs: [[0, 3000 + 300 * id]], hosts: [[1]] }));
    expect(checkLeaseTrace(workload({}, {}), lines)).toEqual(
      expect.arrayContaining(['lease 1 is owed 300 s', 'host 1 is out of CPU at 0']),
    );
  });

  it('takes requests in any order, yes for true, and refuses what the site cannot hold', () => {
    const text = workload({ arrival: 10, count: 4, start: 20 }, { preemptible: true }, { count: 5 });
    const { runs } = simulate(text, { preemption: true });
    expect(runs).toEqual(['1800-5400', '0-1800 5400-7264', '']);
    const traceOf = (other) => simulateLeases({ name: 'w', text: other }, { preemption: true }).trace;
    expect(traceOf(text.replace('"true"', '"Yes"'))).toBe(traceOf(text));
  });

  it.each([
    ['arrival="0:0:00"', 'arrival="soon"', ':2: arrival="soon" is not a time'],
    ['numnodes="1"', 'numnodes="-1"', ':3: numnodes="-1" is not a whole number'],
    ['numnodes="1"', 'numnodes="999999999"', ':3: <nodes> must hold 1 to 100000 nodes'],
    ['<start>', '<start><exakt/>', ':3: <start> may hold <now> or <exact>, not <exakt>'],
    ['"false"', '"maybe"', ':3: preemptible="maybe" is neither true nor false'],
    [/<site>.*<\/site>/, '', ':1: <lease-workload> has no <site>'],
    ['type="CPU"', 'type="GPU"', ':3: no host of the site has the resource "CPU"'],
  ])('names the line where %s becomes %s', (from, to, message) => {
    expect(() => simulateLeases({ name: 'w', text: workload({}).replace(from, to) })).toThrow(`w${message}`);
  });
});

describeWithShared("Haizea's traces", () => {
  const read = (path) => readFileSync(sharedFile(path), 'utf8');
  const inTurn = Array.from({ length: 8 }, (_, n) => `${900 * n}-${900 * (n + 1)}`);

  // Saving or restoring 1,024 MB takes 32 s. Sending it, as an image or to migrate, takes 82 s.
  it.each([
    ['preemption', ['0-3600', ''], ['0-1800 3600-5464', '1800-3600']],
    ['preemption_prematureend', ['0-2700', ''], ['0-1800 2700-3664', '1800-2700']],
    ['preemption_prematureend2', ['0-2700', ''], ['0-1800 2400-3364', '1800-2400']],
    ['migrate', ['90-3690', '1800-5400', '3690-7290'], ['90-3690', '1800-5400', '0-1800 3690-5636']],
    ['reservation', ['0-3600', '3600-4500']],
    ['reservation_prematureend', ['0-1800', '1800-2700']],
    ['reuse1', ['900-1800', '2700-3600']],
    ['reuse2', ['900-1800', '900-1800', '2700-3600']],
    ['wait', inTurn],
  ])('schedules %s', (name, plain, preempting = plain) => {
    const text = read(`corpus/haizea/${name}.lwf`);
    expect(simulate(text).runs).toEqual(plain);
    expect(simulate(text, { preemption: true }).runs).toEqual(preempting);
    expect(simulate(text, { preemption: true, transferRate: 100 }).runs.every(Boolean)).toBe(true);
  });

  it('sends an image only to hosts that lack it', () => {
    const sending = (name) => simulate(read(`corpus/haizea/${name}.lwf`), { transferRate: 100 });
    expect(sending('reuse1').runs[1]).toBe('2700-3600');
    const { lines, runs } = sending('reuse2');
    expect(runs[2]).toBe('2700-3600');
    expect(lines[1].hosts[0]).toContain(lines[2].hosts[0][0]);
    expect(sending('wait').runs[0]).toBe('82-982');
  });

  it.each([
    [false, 1941, 754],
    [true, 1952, 483],
  ])('with preemption %s, accepts at least %i of the 2,000 and waits at most %i s', (preemption, accepted, wait) => {
    const { report } = simulate(read('workloads/leases/mixed-2000.lwf'), { preemption });
    expect(report.accepted).toBeGreaterThanOrEqual(accepted);
    expect(report.meanWait).toBeLessThanOrEqual(wait);
    expect(report.resumptions).toBe(report.suspensions);
  });
});
