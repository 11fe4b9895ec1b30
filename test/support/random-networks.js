// Small random networks with metrics, latencies, several switches in a domain, untagged ports and scarce tags.
import fc from 'fast-check';
import { federation, idOf, request } from './builders.js';

/** Draws from a seed, which is far quicker than composing arbitraries. */
function dice(seed) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return Math.floor(state / 64) % limit;
  };
  const pick = (values) => values[below(values.length)];
  const sometimes = (oneIn, draw = () => true) => (below(oneIn) === 0 ? draw() : undefined);
  const tags = () => [1, 2, 3, 4].filter(() => below(3) > 0).join() || `${1 + below(4)}`;
  return { below, pick, sometimes, tags };
}

/** d0 and d1 are sites. d2 and d3 each have the edge ports `#p0` and `#p1`. */
function networkOf({ below, pick, sometimes, tags }, size, { branches = false, risks = false } = {}) {
  const figures = { metric: pick([0, 1, 1, 4]), latency: pick([1, 1, 8]) };
  const specs = {};
  const [places, wires] = [[], []];
  const wire = () => ({
    aTags: sometimes(2, tags),
    bTags: tags(),
    bandwidth: pick([1, 2, 3, 5]),
    binds: sometimes(2),
    untagged: sometimes(12),
    risks: risks ? sometimes(3, () => [pick(['duct', 'bridge'])]) : undefined,
    metric: figures.metric && below(8) >= figures.metric ? 1 + below(9) : undefined,
    latency: below(10) >= figures.latency ? below(5) / 10 : undefined,
  });
  for (let index = 0; index < size; index++) {
    const name = `d${index}`;
    const own = sometimes(branches ? 8 : 3, () => ['x', 'y', 'z'].slice(below(2)));
    const edge = () => ({
      tags: sometimes(2, tags),
      bandwidth: pick([2, 3, 5]),
      binds: sometimes(2),
      untagged: sometimes(6),
      at: own && pick(own),
    });
    specs[name] = {
      translates: sometimes(2),
      picks: sometimes(8),
      multipoint: branches && below(own ? 4 : 3) < (own ? 1 : 2),
      produces: below(2) === 0,
      switches: own && Object.fromEntries(own.map((at) => [at, { translates: sometimes(2) }])),
      ...(index < 2 && { cores: 8, local: '1-3' }),
      ...((index === 2 || index === 3) && { edges: [edge(), edge()] }),
    };
    const ends = own?.map((at) => `${name}.${at}`) ?? [name];
    places.push(...ends);
    for (const [rank, end] of ends.slice(1).entries()) wires.push([ends[rank], end, wire()]);
  }
  for (let count = 2 * size + below(size); count > 0; count--) {
    const [a, b] = [pick(places), pick(places)];
    if (a !== b) wires.push([a, b, wire()]);
  }
  return federation(specs, wires);
}

function requestOf({ below, pick, sometimes, tags }, domains, count, oneIn) {
  const nodes = { a: { in: 'd0' }, b: { in: 'd1' } };
  const place = () => {
    const domain = pick(domains);
    return below(3) > 0 ? domain.id : (pick(domain.ports) ?? domain).id;
  };
  const places = () => Array.from({ length: 1 + below(2) + below(2) }, place);
  const end = (name, node) => {
    if (below(2) === 0) return node;
    nodes[name] = { port: `urn:d${2 + below(2)}#p${below(3) >> 1}`, tags: sometimes(3, tags) };
    return name;
  };
  const links = Array.from({ length: count }, (_, index) => [
    pick([
      [0, 1],
      [1, 0],
    ]).map((side) => end(`s${index}${side}`, 'ab'[side])),
    {
      bandwidth: pick([0, 1, 1, 2]),
      sends: [sometimes(3, () => below(4)), sometimes(3, () => below(3))],
      via: sometimes(oneIn, places),
      route: sometimes(oneIn, places),
      avoid: sometimes(2 * oneIn, () => [place()]),
      maxHops: sometimes(2 * oneIn, () => 2 + below(3)),
      maxLatency: sometimes(oneIn, () => below(9) / 10),
      minimize: sometimes(oneIn, () => 'latency'),
    },
  ]);
  return request(nodes, links);
}

/** A network of `size` domains, and `requests` for `links` circuits each. One link in `oneIn` has each constraint. */
export function randomCircuits({ size, links, requests = 1, oneIn }) {
  return seeded((drawn) => {
    const domains = networkOf(drawn, size);
    return { domains, requests: Array.from({ length: requests }, () => requestOf(drawn, domains, links, oneIn)) };
  });
}

function seeded(draw) {
  return fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })).map((seed) => ({ seed, ...draw(dice(seed)) }));
}

const EDGES = ['urn:d2#p0', 'urn:d2#p1', 'urn:d3#p0', 'urn:d3#p1'];

function limitsOf({ below, pick, sometimes }, domains, oneIn) {
  return {
    bandwidth: pick([0, 1, 1, 2]),
    via: sometimes(oneIn, () => [pick(domains).id]),
    avoid: sometimes(2 * oneIn, () => [pick(pick(domains).ports)?.id ?? 'urn:d0']),
    maxHops: sometimes(oneIn, () => 3 + below(3)),
    maxLatency: sometimes(oneIn, () => (3 + below(9)) / 10),
  };
}

/** A network with multipoint domains, and a request for one link of three or four ends. `lans` has it with fewer ends too. */
export function randomTrees({ size, oneIn }) {
  return seeded((drawn) => {
    const { below, pick, sometimes, tags } = drawn;
    const domains = networkOf(drawn, size, { branches: true });
    const stitch = () => ({ port: pick(EDGES), tags: sometimes(3, tags) });
    const ends = Array.from({ length: 3 + below(2) }, (_, n) => [
      `e${n}`,
      n < 2 && below(3) > 0 ? { in: `d${n}` } : stitch(),
    ]);
    const limits = limitsOf(drawn, domains, oneIn);
    const lanOf = (some) => request(Object.fromEntries(some), [[some.map(([name]) => name), limits]]);
    return { domains, request: lanOf(ends), smaller: lanOf(ends.toSpliced(below(ends.length), 1)) };
  });
}

/** A network with multipoint domains and risks, and a request for a tree and another link that must stay apart. */
export function randomApartTrees({ size }) {
  return seeded((drawn) => {
    const { below, pick } = drawn;
    const domains = networkOf(drawn, size, { branches: true, risks: true });
    const nodes = { a: { in: 'd0' }, b: { in: 'd1' }, s: { port: pick(EDGES) }, t: { port: pick(EDGES) } };
    const links = [[['a', 'b', 's']], [['t', pick(['a', 'b'])], { bandwidth: below(2) }]];
    const disjoint = pick(['wires', 'domains', 'risks']);
    const linkSets = [{ id: idOf('apart'), links: [idOf('link0'), idOf('link1')], disjoint }];
    return { domains, request: request(nodes, links, { linkSets }) };
  });
}

/** A network with risks, and a request for a link with a backup, or for `links` links that stay apart. */
export function randomApart({ size, links, oneIn }) {
  return seeded((drawn) => {
    const { below, pick, sometimes, tags } = drawn;
    const domains = networkOf(drawn, size, { risks: true });
    const disjoint = pick(['wires', 'domains', 'risks']);
    const nodes = { a: { in: 'd0' }, b: { in: 'd1' } };
    const end = (name, node) => {
      if (below(3) > 0) return node;
      nodes[name] = { port: EDGES[2 * 'ab'.indexOf(node) + below(2)], tags: sometimes(3, tags) };
      return name;
    };
    const asked = Array.from({ length: links }, (_, n) => [
      [end(`s${n}`, 'a'), end(`t${n}`, 'b')],
      { ...limitsOf(drawn, domains, oneIn), backup: links === 1 ? disjoint : undefined },
    ]);
    const linkSets = [{ id: idOf('apart'), links: asked.map((_, n) => idOf(`link${n}`)), disjoint }];
    return { domains, request: request(nodes, asked, links > 1 ? { linkSets } : {}) };
  });
}
