import { describe, expect, it } from 'vitest';
import { federation, request } from '../support/builders.js';
import { planFor, reasonFor } from './support.js';

/** Two meshes of six routers, `w0` to `w5` and `e0` to `e5`, with four wires between them. */
function halves(across) {
  const names = ['w', 'e'].map((side) => Array.from({ length: 6 }, (_, n) => `${side}${n}`));
  const routers = names.flat().map((name) => [name, { translates: true, edges: [{}] }]);
  const meshes = names.flatMap((side) => side.flatMap((a, n) => side.slice(0, n).map((b) => [a, b])));
  return federation(Object.fromEntries(routers), [...meshes, ...[0, 1, 2, 3].map((n) => [`w${n}`, `e${n}`, across])]);
}

function bundle(rates) {
  const ends = rates.flatMap((_, n) => ['w', 'e'].map((side) => [`${side}-${n}`, { port: `urn:${side}${n % 6}#p0` }]));
  return request(
    Object.fromEntries(ends),
    rates.map((bandwidth, n) => [[`w-${n}`, `e-${n}`], { bandwidth }]),
  );
}

const times = (count, ...rates) => Array(count).fill(rates).flat();

describe('many links across a few wires', () => {
  it('are routed when they fill the wires exactly', () => {
    expect(planFor(halves({ bandwidth: 100 }), bundle(times(4, 41, 33, 17, 9))).links).toHaveLength(16);
  });

  it.each([
    [
      'more bandwidth than there is',
      { bandwidth: 100 },
      [...times(4, 41, 33, 17, 9), 1],
      'insufficient-bandwidth',
      401,
      400,
    ],
    ['more whole circuits than fit', { bandwidth: 100 }, times(13, 30), 'insufficient-bandwidth', 390, 360],
    ['more tags than there are', { tags: '1-4', binds: true }, times(17, 1), 'tags-exhausted', 17, 16],
  ])('are shown those wires when they need %s', (_, across, rates, code, needed, free) => {
    const reason = reasonFor(halves(across), bundle(rates));
    expect(reason).toMatchObject({ code, needed, free });
    expect(
      reason.wires
        .map((ends) =>
          ends
            .map((port) => port.slice(4, 6))
            .sort()
            .join(),
        )
        .sort(),
    ).toEqual(['e0,w0', 'e1,w1', 'e2,w2', 'e3,w3']);
  });
});

it('names a link that has no path at all, though the others crowd each other first', () => {
  const island = federation({ island: { edges: [{}] } });
  const crowd = bundle([...times(4, 41, 33, 17, 9), 1, 0]);
  const stitchPorts = crowd.stitchPorts.with(-1, { ...crowd.stitchPorts.at(-1), port: 'urn:island#p0' });
  const reason = reasonFor([...halves({ bandwidth: 100 }), ...island], { ...crowd, stitchPorts }, { budget: 5e6 });
  expect(reason.code).toBe('no-route');
});
