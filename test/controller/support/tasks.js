const HOUR = 3_600_000;

export const termFromNow = (from = -1, to = 1) => ({
  start: new Date(Date.now() + from * HOUR).toISOString(),
  end: new Date(Date.now() + to * HOUR).toISOString(),
});

const port = (name, peer) => ({ port: `urn:test:${name}`, peer: `urn:test:${peer}` });

/** An exchange that produces the tag on one side and is handed the one on the other. */
export const circuitTask = (consumedTag = 20) => ({
  key: '0123456789abcdef',
  slice: 'slice-1',
  term: termFromNow(),
  step: { id: 'link@exchange', kind: 'circuit', element: 'urn:test:link', domain: 'urn:test:exchange' },
  bandwidth: 1e8,
  produces: [
    {
      label: 'left',
      link: 'urn:test:link',
      tag: 10,
      ports: [port('exchange-0', 'east-0')],
      allowed: '10-19',
      stretch: ['urn:test:east-0', 'urn:test:exchange-0'],
    },
  ],
  consumes: [{ label: 'right', link: 'urn:test:link', tag: consumedTag, ports: [port('exchange-1', 'west-0')] }],
});

/** The node that consumes `circuitTask`'s label. */
export const nodeTask = (face = {}) => ({
  key: 'fedcba9876543210',
  slice: 'slice-1',
  term: termFromNow(),
  step: { id: 'node', kind: 'node', element: 'urn:test:node', domain: 'urn:test:east' },
  node: {
    id: 'urn:test:node',
    kind: 'vm',
    domain: 'urn:test:east',
    pool: 'urn:test:pool',
    charge: { cores: 1 },
    interfaces: [
      {
        id: 'urn:test:if',
        link: 'urn:test:link',
        mac: '02:00:00:00:00:01',
        address: '10.0.0.1',
        netmask: '255.255.255.0',
        ...face,
      },
    ],
  },
  produces: [],
  consumes: [{ label: 'left', link: 'urn:test:link', tag: 10, ports: [port('east-0', 'exchange-0')] }],
});

export const call = (more) => ({ fence: 1, signal: new AbortController().signal, ...more });
