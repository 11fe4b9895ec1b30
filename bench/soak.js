// Puts a mixed load on a server with a controller, and reports the server's memory after each round.
// Usage: node bench/soak.js [rounds] [visits a round] [PostgreSQL URL of an empty database]
import assert from 'node:assert/strict';
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { getHeapCodeStatistics } from 'node:v8';
import { Service } from '../dist/api/index.js';
import { httpPlane, runController } from '../dist/controller/index.js';
import { cpuTime } from './measure.js';

const [ROUNDS = 10, VISITS = 150] = process.argv.slice(2, 4).map(Number);
const DATABASE = process.argv[4];
const CLIENTS = 4;
/** More than this a visit, once the caches are warm, is a leak. */
const MOST_BYTES_KEPT = 2000;

const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));

async function serve() {
  const data = mkdtempSync(join(tmpdir(), 'selvedge-soak-'));
  const service = await Service.open({
    ads: [fixture('federation')],
    ...(DATABASE ? { database: DATABASE } : { data }),
  });
  const { token } = await service.access.issue('admin', 'operator');
  const { url, close } = await service.listen();
  const stop = new AbortController();
  const done = async () => ({});
  const handler = { setup: done, modify: done, teardown: done, probe: async () => ({ state: 'up' }) };
  const controller = runController({ plane: httpPlane(url, token), handlers: [{ handler }] }, stop.signal);

  process.send({ url, token });
  process.on('message', async () => {
    while ([...service.broker.liveSlices()].length > 0) await setTimeout(50);
    // Native memory is freed by finalizers, which run after a collection.
    for (let pass = 0; pass < 3; pass++) await setTimeout(100, globalThis.gc());
    process.send(usage());
  });
  await once(process, 'disconnect');
  stop.abort();
  await controller;
  await close();
  await service.close();
  rmSync(data, { recursive: true });
}

/** Compiled code is left out of `data`, since it goes on growing for thousands of calls. */
function usage() {
  const { heapUsed, rss } = process.memoryUsage();
  const code = getHeapCodeStatistics();
  const data = heapUsed - code.code_and_metadata_size - code.bytecode_and_metadata_size;
  return { data, rss, cpu: cpuTime() };
}

/** The resident bytes of the processes that answer a server's SPARQL queries. */
function queryMemory({ pid }) {
  const processes = execFileSync('ps', ['-A', '-o', 'ppid=,rss='], { encoding: 'utf8' }).matchAll(/(\d+) +(\d+)/g);
  return [...processes].reduce((sum, [, parent, kib]) => sum + (Number(parent) === pid ? kib * 1024 : 0), 0);
}

/** No name or text is used twice, so that whatever is cached by one shows as growth. */
async function visit(call, n) {
  const document = (body) => JSON.stringify({ '@context': 'urn:selvedge:context', image: 'SiteDefaultImage', ...body });
  const node = (name, domain) => ({ id: `#${name}${n}`, domain, size: 'XOSmall' });
  const request = (bandwidth) =>
    document({
      nodes: [node('left', 'harbor'), node('right', 'summit')],
      links: { id: `#wire${n}`, connects: [`#left${n}`, `#right${n}`], bandwidth },
    });
  await call(200, 'POST', '/v1/embed?format=turtle', request(1e6 + n));
  await call(409, 'POST', '/v1/embed', request(1e12 + n));
  await call(400, 'POST', '/v1/embed', request(1e6).slice(0, -9));
  const { id } = JSON.parse(await call(201, 'POST', '/v1/slices', request(1e6 + n), { 'Idempotency-Key': `${n}` }));
  await call(200, 'PATCH', `/v1/slices/${id}`, document({ type: 'Modify', nodes: node('extra', 'harbor') }));
  await call(200, 'POST', `/v1/slices/${id}/renew`, '{"extend": 60}');
  await call(200, 'GET', '/v1/slices?live=true');
  if (n % 5 === 0)
    await call(200, 'POST', '/sparql', `SELECT ?node${n} { ?node${n} a compute:ComputeElement }`, SPARQL);
  if (n % 10 === 0) await call(200, 'PUT', '/v1/advertisements/hub', `${HUB}\n<urn:soak:${n}> <urn:soak:n> ${n} .`);
  await call(200, 'DELETE', `/v1/slices/${id}`);
}

const SPARQL = { 'Content-Type': 'application/sparql-query' };
const HUB = readFileSync(fixture('federation/hub.ttl'), 'utf8');

async function drive() {
  const server = fork(fileURLToPath(import.meta.url), process.argv.slice(2), { execArgv: ['--expose-gc'] });
  const [{ url, token }] = await once(server, 'message');
  let calls = 0;
  async function call(status, method, path, body, headers) {
    const response = await fetch(url + path, {
      method,
      body,
      headers: { Authorization: `Bearer ${token}`, ...headers },
    });
    const text = await response.text();
    assert.equal(response.status, status, `${method} ${path}: ${text}`);
    calls++;
    return text;
  }

  const mib = (bytes) => (bytes / 2 ** 20).toFixed(1).padStart(9);
  const heaps = [];
  console.log('Round    Calls  CPU ms/call  Data MiB   RSS MiB  SPARQL MiB');
  for (let round = 1, n = 0, spent = 0; round <= ROUNDS; round++) {
    const before = calls;
    const client = async () => {
      while (n < round * VISITS) await visit(call, n++);
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    server.send('measure');
    const [{ data, rss, cpu }] = await once(server, 'message');
    const cost = ((cpu - spent) / (calls - before)).toFixed(1);
    spent = cpu;
    heaps.push(data);
    console.log(
      `${round}`.padStart(5),
      `${calls}`.padStart(8),
      cost.padStart(12),
      mib(data),
      mib(rss),
      mib(queryMemory(server)).padStart(11),
    );
  }
  server.disconnect();

  const warm = heaps.slice(Math.floor((ROUNDS - 1) / 2));
  const kept = Math.round((warm.at(-1) - warm[0]) / ((warm.length - 1) * VISITS));
  console.log(`Data kept in the second half: ${kept} bytes a visit`);
  assert.ok(kept < MOST_BYTES_KEPT, 'The heap grows with the load');
}

await (process.send ? serve() : drive());
