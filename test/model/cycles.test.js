import fc from 'fast-check';
import { expect, it } from 'vitest';
import { reachable } from '../../model/collections.ts';
import { cyclesAmong } from '../../model/cycles.ts';

it('finds true cycles, and one whenever something waits for itself', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { maxLength: 7 });
  const holds = (waits) => {
    const waitsFor = (thing) => waits[thing] ?? [];
    const cycles = cyclesAmong([...waits.keys()], waitsFor);
    expect(cycles.length > 0).toBe(waits.some((first, thing) => reachable(first, waitsFor).has(thing)));
    for (const cycle of cycles)
      for (const [i, thing] of cycle.entries()) expect(waits[cycle.at(i - 1)]).toContain(thing);
  };
  fc.assert(fc.property(graphs, holds), { seed: 1, numRuns: 500 });
});

it('follows a chain that is longer than the call stack', () => {
  const things = [...Array(30_000).keys()];
  expect(cyclesAmong(things, (thing) => [(thing + 1) % things.length])).toEqual([things]);
});
