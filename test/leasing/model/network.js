import { federation, request } from '../../support/builders.js';

export const SITES = ['east', 'west'];
export const TRANSITS = ['north', 'south', 'far'];

/** What the providers may advertise. The first offers all that any other does. */
export const EDITIONS = [{}, { tags: '10-13' }, { bandwidth: 60 }, { translates: false }].map(
  ({ tags = '10-25', bandwidth = 100, translates = true }) => {
    const router = { translates: true, edges: [{ tags: '2-9' }] };
    const transit = { translates };
    return federation(
      { x: router, y: router, north: transit, south: {}, far: { picks: true }, east: { cores: 8 }, west: { cores: 8 } },
      [
        ...TRANSITS.flatMap((name) => ['x', 'y'].map((end) => [end, name, { tags, bandwidth, binds: true }])),
        ['east', 'x', { tags: '100-120' }],
        ['west', 'y', { tags: '100-120' }],
      ],
    );
  },
);

export const BACKBONE_PORTS = TRANSITS.flatMap((name) => [`urn:${name}#p0`, `urn:${name}#p1`]);

/** A circuit between two customers' ports or two machines, and some more machines, which `extras` maps to their sites. */
export function requestOf({ isStitched, bandwidth, avoid, extras }) {
  const ends = isStitched
    ? { a: { port: 'urn:x#p0' }, b: { port: 'urn:y#p0' } }
    : { a: { in: 'east' }, b: { in: 'west' } };
  const more = Object.entries(extras).map(([name, site]) => [name, { in: site }]);
  return request({ ...ends, ...Object.fromEntries(more) }, [
    [['a', 'b'], { bandwidth, ...(avoid && { avoid: [`urn:${avoid}`] }) }],
  ]);
}
