// Small random federations and requests, tight enough that about half of the requests cannot be met.
import fc from 'fast-check';
import { federation, request } from './builders.js';

const sometimes = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const chance = (oneIn) => sometimes(fc.constant(true), oneIn);
const pick = (...values) => fc.noBias(fc.constantFrom(...values));
const tagSet = fc.noBias(fc.subarray([1, 2, 3, 4], { minLength: 1 })).map((tags) => tags.join());

/** Domains d0, d1 and d2 are sites. d3 has an edge port, `urn:d3#p0`. */
export function randomFederation({ domains: most, wires }) {
  return fc.noBias(fc.integer({ min: 4, max: most })).chain((count) => {
    const names = Array.from({ length: count }, (_, index) => `d${index}`);
    const domain = (index) =>
      fc.record({
        translates: chance(3),
        picks: chance(6),
        multipoint: chance(3),
        produces: pick(true, false),
        ...(index < 3 && { cores: pick(2, 3, 4), local: pick('1-2', '3', '5-8') }),
        ...(index === 3 && {
          edges: fc.tuple(fc.record({ tags: sometimes(tagSet, 2), bandwidth: pick(2, 5), binds: chance(2) })),
        }),
      });
    const wire = fc.tuple(
      fc.noBias(fc.shuffledSubarray(names, { minLength: 2, maxLength: 2 })),
      fc.record({
        aTags: sometimes(tagSet, 2),
        bTags: tagSet,
        bandwidth: pick(1, 2, 3, 5),
        binds: chance(2),
        oneSided: chance(15),
      }),
    );
    return fc
      .tuple(
        fc.tuple(...names.map((_, index) => domain(index))),
        fc.array(wire, { minLength: count, maxLength: wires, size: 'max' }),
      )
      .map(([specs, list]) =>
        federation(
          Object.fromEntries(names.map((name, i) => [name, specs[i]])),
          list.map(([ends, spec]) => [...ends, spec]),
        ),
      );
  });
}

const constraints = (oneIn) => ({
  tags: sometimes(tagSet, oneIn),
  maxHops: sometimes(pick(2, 3, 4), oneIn),
  via: sometimes(pick(['urn:d2'], ['urn:d3'], ['urn:d3', 'urn:d2']), oneIn),
  avoid: sometimes(pick(['urn:d2'], ['urn:d3'], ['urn:d3#p0']), oneIn),
});

const stitchPort = fc.record({ port: fc.constant('urn:d3#p0'), tags: sometimes(tagSet, 2) });

export const randomBoundLink = fc
  .tuple(
    fc.oneof(fc.constant({ in: 'd1' }), fc.constant({ in: 'd1' }), stitchPort),
    fc.record({ bandwidth: pick(0, 1, 2), ...constraints(8) }),
  )
  .map(([b, link]) => request({ a: { in: 'd0' }, b }, [[['a', 'b'], link]]));

const randomNode = (site) =>
  fc.record({
    in: pick(site, site, undefined),
    cores: pick(1, 1, 2),
    count: sometimes(pick(2, 3), 8),
    splittable: pick(true, false),
  });

const randomLink = fc.tuple(
  pick(['a', 'b'], ['a', 'b'], ['a', 'c'], ['b', 'c'], ['c', 'a'], ['a', 'b', 'c']),
  fc.record({ bandwidth: pick(0, 1, 1, 2), backup: sometimes(pick('wires', 'domains'), 10), ...constraints(25) }),
);

export const randomRequest = fc
  .record({
    nodes: fc.record({ a: randomNode('d0'), b: randomNode('d1'), c: randomNode('d2') }),
    links: fc.array(randomLink, { minLength: 2, maxLength: 4, size: 'max' }),
    stitch: sometimes(fc.tuple(stitchPort, pick(['a', 's'], ['s', 'b', 'c'])), 5),
    rules: fc.record({
      apart: sometimes(pick(['a', 'b'], ['a', 'b', 'c']), 3),
      together: sometimes(pick(['b', 'c']), 10),
    }),
  })
  .map(({ nodes, links, stitch, rules }) =>
    stitch
      ? request({ ...nodes, s: stitch[0] }, [...links.slice(1), [stitch[1], { bandwidth: 1 }]], rules)
      : request(nodes, links, rules),
  );

/** Runs a property over seeded cases. SELVEDGE_RUNS multiplies their number, and SELVEDGE_SEED picks other cases. */
export function forAll(runs, ...property) {
  const { SELVEDGE_RUNS = 1, SELVEDGE_SEED = 2027 } = process.env;
  fc.assert(fc.property(...property), {
    numRuns: runs * SELVEDGE_RUNS,
    seed: Number(SELVEDGE_SEED),
    unbiased: true,
    endOnFailure: true,
  });
}
