import { expect, onTestFinished } from 'vitest';
import { embed, QUICK_BUDGET } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { Broker } from '../../../leasing/broker.ts';
import { openLedger } from '../../../leasing/ledger/open.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const T0 = Date.UTC(2030, 0, 1);

export const iri = (name) => `urn:test:${name}`;

function site(name, peer, { cores, tags, bandwidth }) {
  const pool = iri(`${name}:vms`);
  const port = { id: iri(`${name}:port`), aliases: [], linkTo: [iri(`${peer}:port`)], bandwidth, tags, pools: [pool] };
  return {
    id: iri(name),
    name,
    aliases: [],
    translates: false,
    producesLabels: name === 'east',
    acceptsLabels: true,
    multipoint: false,
    pools: [{ id: pool, kind: 'vm', types: [], capacity: { cores, memory: cores * 1024 } }],
    localTags: [200, 209],
    sharedTags: [],
    ports: [{ ...port, bindsWire: false, openflow: false }],
  };
}

/** Two sites and the wire between them. */
export function twoSites({ cores = 8, tags = [100, 101], bandwidth = 1000 } = {}) {
  return [site('east', 'west', { cores, tags, bandwidth }), site('west', 'east', { cores, tags, bandwidth })];
}

export function vm(name, cores, domain, more = {}) {
  const size = { cores, memory: cores * 1024, disk: 0 };
  return { id: iri(name), kind: 'vm', size, domain: domain && iri(domain), dependsOn: [], ...more };
}

export function link(name, from, to, bandwidth = 0) {
  const ends = [from, to].map((end) => ({ interface: iri(`${name}:${end}`), element: iri(end) }));
  return { id: iri(name), ends, bandwidth, constraints: {} };
}

export function requestFor(nodes, links = [], term = {}) {
  const full = { duration: HOUR, ...term };
  return { id: iri('request'), nodes, links, stitchPorts: [], affinities: [], term: full, openflow: false };
}

/** One machine in the east. */
export const machine = (cores, term, more) => requestFor([vm('a', cores, 'east', more)], [], term);

/** A machine at each site, and a link that takes one of the wire's tags. */
export const circuit = (term, bandwidth) =>
  requestFor([vm('a', 1, 'east'), vm('b', 1, 'west')], [link('ab', 'a', 'b', bandwidth)], term);

export const inlineSearcher = { quickBudget: () => QUICK_BUDGET, search: async (...question) => embed(...question) };

export const codesOf = (denial) => denial.reasons?.map(({ code }) => code);

/** A broker on a clock that the test moves. Brokers that are given one `time` share it. */
export async function openWorld({ location, domains = twoSites(), time = { now: T0 }, searcher, ...options } = {}) {
  let substrate = new Substrate(domains);
  const ledger = await openLedger(location);
  const broker = await Broker.open({
    ledger,
    substrate: () => substrate,
    searcher: { ...inlineSearcher, ...searcher },
    clock: () => time.now,
    ...options,
  });
  onTestFinished(() => broker.stop());
  const ask = (request, more) => broker.book({ owner: 'ann', request, document: JSON.stringify(request), ...more });
  return {
    broker,
    ledger,
    time,
    ask,
    async book(request, more) {
      const slice = await ask(request, more);
      expect(slice.reasons).toEqual([]);
      return slice;
    },
    async modify({ id }, request, more) {
      const basedOn = (await broker.get(id)).document;
      return broker.modify(id, { request, document: JSON.stringify(request), basedOn, ...more });
    },
    /** Moves the clock to that long after `T0`. */
    goTo(offset) {
      time.now = T0 + offset;
      return broker.sync();
    },
    advertise(next) {
      substrate = new Substrate(next);
      return broker.review();
    },
    stateOf: async ({ id }) => (await broker.get(id)).state,
    eventsOf: async ({ id }) => (await broker.history(id)).map(({ event }) => event),
  };
}
