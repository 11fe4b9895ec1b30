// Durable bookings over HTTP, with 100 live slices and with 10,000. Each is two machines and a circuit over an exchange.
// node bench/bookings.js [LIVE SLICES] [THE URLS OF TWO EMPTY POSTGRESQL DATABASES]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PREFIXES } from '../dist/ontology/terms.js';
import { writeTurtle } from '../dist/ontology/write.js';
import { advertisementGraph } from '../dist/reasoner/advertisement-graph.js';
import { startServer } from '../test/support/server.js';

const [FEW, MANY] = [100, Number(process.argv[2] ?? 10_000)];
const [SITES, CLIENTS, SAMPLES] = [8, 8, 500];

const port = (from, to, pools = []) => ({
  id: `urn:${from}#${to}`,
  aliases: [],
  linkTo: [`urn:${to}#${from}`],
  bandwidth: 1e12,
  tags: [1, 4094],
  bindsWire: false,
  openflow: false,
  pools,
});

function domain(name, details) {
  const roles = { translates: false, producesLabels: false, acceptsLabels: true, multipoint: false };
  return { id: `urn:${name}`, name, aliases: [], ...roles, pools: [], localTags: [], sharedTags: [], ...details };
}

function federation() {
  const names = Array.from({ length: SITES }, (_, n) => `site${n}`);
  const sites = names.map((name) => {
    const pool = {
      id: `urn:${name}#vms`,
      kind: 'vm',
      types: [`${PREFIXES.compute}VM`],
      capacity: { cores: 10_000 },
      unit: { cores: 1 },
    };
    return domain(name, { pools: [pool], ports: [port(name, 'exchange', [pool.id])] });
  });
  const ports = names.map((name) => port('exchange', name));
  return [...sites, domain('exchange', { translates: true, producesLabels: true, ports })];
}

const prefixes = ['topology', 'compute', 'request', 'collections', 'layer', 'sv']
  .map((name) => `@prefix ${name}: <${PREFIXES[name]}> .`)
  .join('\n');

const machine = (name, site) => `:${name} a compute:VM ; compute:diskImage sv:SiteDefaultImage ;
  request:inDomain <urn:site${site % SITES}> ; topology:hasInterface :${name}0 . :${name}0 a topology:Interface .`;

const requestOf = (n) => `${prefixes} @prefix : <urn:bench:${n}#> .
  :slice a request:Reservation ; collections:element :a, :b, :link . ${machine('a', n)} ${machine('b', n + 1)}
  :link a topology:NetworkConnection ; layer:bandwidth 1000000 ; topology:hasInterface :a0, :b0 .`;

let booked = 0;

async function book(server) {
  const headers = { 'idempotency-key': `${++booked}` };
  const { status, json } = await server.call('POST', '/v1/slices', { body: requestOf(booked), headers });
  if (status !== 201) throw new Error(JSON.stringify(json));
  return json.id;
}

/** Gives the bookings a second. */
async function fill(server, count) {
  let left = count;
  const start = performance.now();
  const client = async () => {
    while (left-- > 0) await book(server);
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (1000 * count) / (performance.now() - start);
}

/** The time of one booking. It is closed again, so that the load stays level. */
async function latency(server) {
  const start = performance.now();
  const id = await book(server);
  const time = performance.now() - start;
  await server.call('DELETE', `/v1/slices/${id}`);
  return time;
}

function summarise(count, times) {
  const [median, high] = [0.5, 0.9].map((share) => times.toSorted((a, b) => a - b)[SAMPLES * share]);
  console.log(`With ${count} live slices: median ${median.toFixed(2)} ms, 90th percentile ${high.toFixed(2)} ms`);
  return median;
}

const folder = mkdtempSync(join(tmpdir(), 'selvedge-bench-'));
const ads = join(folder, 'ads');
const servers = [];

async function start(index) {
  const database = process.argv[3 + index];
  const ledger = database ? ['--database', database] : ['--data', join(folder, `${index}`)];
  servers[index] = await startServer(['--ads', ads, '--log-level', 'silent', ...ledger]);
  return servers[index];
}

try {
  mkdirSync(ads);
  for (const one of federation()) writeFileSync(join(ads, `${one.name}.ttl`), writeTurtle(advertisementGraph([one])));
  const [small, large] = [await start(0), await start(1)];
  console.log(`With ${CLIENTS} clients: ${(await fill(large, MANY)).toFixed(0)} durable bookings a second`);
  await fill(small, FEW);
  // A cold compiler on the small server would flatter the ratio, and turns keep the machine's noise out of it.
  for (let sample = 0; sample < 3 * SAMPLES; sample++) await latency(small);
  const [few, many] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    few.push(await latency(small));
    many.push(await latency(large));
  }
  const base = summarise(FEW, few);
  console.log(`Latency grows ${(summarise(MANY, many) / base).toFixed(2)} times.`);
  await large.stop('SIGKILL');
  const killed = performance.now();
  await start(1);
  console.log(`Starting again after kill -9: ${(performance.now() - killed).toFixed(0)} ms`);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true });
}
