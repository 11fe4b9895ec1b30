// NSI connections on ESnet, with the ledger on disk: how long a requester waits for each result, and how many are
// reserved and committed in a second.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { criteria, envelope, messageOf, PROVIDER, tag } from '../test/api/nsi/support/messages.js';
import { startServer } from '../test/support/server.js';
import { quantile, seededChance, timedAsync, wallTime } from './measure.js';

const [LIVES, CONNECTIONS, REQUESTERS] = [100, 1000, 8];
const ESNET = fileURLToPath(new URL('../../shared/corpus/networks/esnet-oscars.json', import.meta.url));

const awaited = new Map();
const listener = createServer(async (request, response) => {
  const callback = messageOf(await text(request));
  awaited.get(callback.get('correlationId'))?.(callback);
  response.end();
}).listen(0, '127.0.0.1');
await once(listener, 'listening');
const replyTo = `http://127.0.0.1:${listener.address().port}`;
const data = mkdtempSync(join(tmpdir(), 'selvedge-nsi-'));
const server = await startServer(['--ads', ESNET, '--data', data, '--nsi-id', PROVIDER, '--nsi-callback', replyTo]);

async function ask(operation, content) {
  const correlationId = `urn:uuid:${randomUUID()}`;
  const result = new Promise((resolve) => awaited.set(correlationId, resolve));
  await server.call('POST', '/nsi/connection', { body: envelope(operation, content, { correlationId, replyTo }) });
  return result;
}

const [{ text: topology }, topologyMs] = await timedAsync(wallTime, () => server.call('GET', '/nsi/topology'));
const stps = Array.from(topology.matchAll(/BidirectionalPort id="([^"]*:lag-\d+)"/g), ([, id]) => id);
const chance = seededChance(1);
const anyStp = () => stps[Math.floor(chance() * stps.length)];

async function reserve() {
  for (;;) {
    const { name, get } = await ask('reserve', criteria({ from: anyStp(), to: anyStp(), capacity: 10 }));
    if (name === 'reserveConfirmed') return tag('connectionId', get('connectionId'));
  }
}

const times = { reserve: [], reserveCommit: [], provision: [], release: [], terminate: [] };
for (let life = 0; life < LIVES; life++) {
  const [id, ms] = await timedAsync(wallTime, reserve);
  times.reserve.push(ms);
  for (const operation of Object.keys(times).slice(1))
    times[operation].push((await timedAsync(wallTime, () => ask(operation, id)))[1]);
}
for (const [operation, all] of Object.entries(times)) console.log(`${operation}: ${quantile(all, 0.5).toFixed(1)} ms`);

const commitMany = async () => {
  for (let count = 0; count < CONNECTIONS / REQUESTERS; count++) await ask('reserveCommit', await reserve());
};
const [, allMs] = await timedAsync(wallTime, () => Promise.all(Array.from({ length: REQUESTERS }, commitMany)));
const [, summaryMs] = await timedAsync(wallTime, () => ask('querySummary', ''));
console.log(`${REQUESTERS} requesters: ${((1000 * CONNECTIONS) / allMs).toFixed(0)} connections a second`);
console.log(`The summary of them all: ${summaryMs.toFixed(0)} ms. The topology: ${topologyMs.toFixed(0)} ms`);

await server.stop();
listener.close();
rmSync(data, { recursive: true });
