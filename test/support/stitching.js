import { embed } from '../../embedder/embed.ts';
import { IDLE } from '../../embedder/load.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { computePaths } from '../../formats/rspec/stitching/compute-paths.ts';
import { advertisement, link, node, port, rspec } from './rspec/documents.js';
import { domainsOf } from './rspec/pipeline.js';

/**
 * Advertisements for aggregates in a row. Each is `[authority, tags of its port 'left', tags of 'right', options]`, and
 * `options.capacity` is that of both.
 */
export function row(...aggregates) {
  return aggregates.map(([authority, left, right, options = {}], index) => {
    const [before, after] = [aggregates[index - 1]?.[0], aggregates[index + 1]?.[0]];
    const ports = {
      ...(before && { left: [port(before, 'right'), left, options.capacity] }),
      ...(after && { right: [port(after, 'left'), right, options.capacity] }),
    };
    return advertisement(authority, ports, options);
  });
}

export const substrateOf = async (advertisements) => new Substrate(await domainsOf(...advertisements));

/** A node at a.example and one at b.example, joined by the links `l0`, `l1` and so on. */
export function across(count = 1, { capacity, type, inside, more = '' } = {}) {
  const links = Array.from({ length: count }, (_, n) => link(`l${n}`, [`a:${n}`, `b:${n}`], { capacity, inside }));
  const nodes = ['a', 'b'].map((name) => node(name, { at: `${name}.example`, interfaces: count, type }));
  return rspec(nodes.join('') + links.join('') + more);
}

export function stitch(substrate, content, options = {}, booked = IDLE) {
  const search = async (network, request) => embed(network, request, { booked });
  const circumstances = { substrate, booked, search, urlOf: ({ name }) => `https://${name}/`, now: 'now' };
  return computePaths({ name: 'request', content }, options, circumstances);
}
