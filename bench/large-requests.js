// Requests of up to 1,000 nodes on the real federation, through the command; and one built to be hard, beside other callers.
import { fileURLToPath } from 'node:url';
import { selvedge, startServer } from '../test/support/server.js';
import { quantile, seededChance, timedAsync, wallTime } from './measure.js';

const ads = fileURLToPath(new URL('../../shared/corpus/exogeni/ads', import.meta.url));
const chance = seededChance(1);
const upTo = (count) => Array.from({ length: count }, (_, n) => n);

function requestOf(nodes, links) {
  return `@prefix compute: <http://geni-orca.renci.org/owl/compute.owl#> . @prefix layer: <http://geni-orca.renci.org/owl/layer.owl#> .
@prefix topology: <http://geni-orca.renci.org/owl/topology.owl#> . @prefix request: <http://geni-orca.renci.org/owl/request.owl#> .
@prefix collections: <http://geni-orca.renci.org/owl/collections.owl#> . @prefix sv: <urn:selvedge:vocab#> . @prefix : <urn:bench#> .
:slice a request:Reservation ; compute:diskImage sv:SiteDefaultImage ;
  collections:element ${[...nodes.map((_, n) => `:n${n}`), ...links.map((_, n) => `:l${n}`)].join(', ')} .
${nodes.map((node, n) => `:n${n} ${node} .`).join('\n')}
${links.map((ends, n) => `:l${n} a topology:${ends.length === 2 ? 'Network' : 'Broadcast'}Connection ; layer:bandwidth 10000000 ; sv:connects ${ends.map((end) => `:n${end}`).join(', ')} .`).join('\n')}`;
}

const machines = upTo(1000).map(() => 'a compute:ComputeElement');
const shapes = {
  'one node': requestOf(machines.slice(0, 1), []),
  'a group on a LAN': requestOf(['a compute:ServerCloud ; layer:numCE 1000'], [[0]]),
  'single nodes on a LAN': requestOf(machines, [upTo(1000)]),
  'a ring': requestOf(
    machines,
    upTo(1000).map((n) => [n, (n + 1) % 1000]),
  ),
  'a grid of 400': requestOf(
    machines.slice(0, 400),
    upTo(400).flatMap((n) => [...(n % 20 < 19 ? [[n, n + 1]] : []), ...(n < 380 ? [[n, n + 20]] : [])]),
  ),
  'a star of 300': requestOf(
    machines.slice(0, 300),
    upTo(299).map((n) => [0, n + 1]),
  ),
  'a random tree': requestOf(
    machines,
    upTo(999).map((n) => [n + 1, Math.floor(chance() * (n + 1))]),
  ),
};

async function timed(work) {
  const [{ outcome }, ms] = await timedAsync(wallTime, work);
  return { outcome, ms: Math.round(ms) };
}

const server = await startServer(['--ads', ads, '--log-level', 'silent']);
const post = async (body) => (await server.call('POST', '/v1/embed', { body })).json;
const rows = {};
for (const [shape, input] of Object.entries(shapes)) {
  const command = await timed(async () =>
    JSON.parse((await selvedge(['embed', '-', '--ads', ads, '--format', 'json'], { input })).stdout),
  );
  await post(input);
  rows[shape] = {
    outcome: command.outcome,
    'whole command, ms': command.ms,
    'warm HTTP, ms': (await timed(() => post(input))).ms,
  };
}
console.table(rows);

// The federation has the cores for these, but too few sites hold even one of them.
const hard = requestOf(
  upTo(25).map((n) => `a compute:ComputeElement ; compute:numCPUCores ${81 + n}`),
  [],
);
const waits = [];
let isSearching = true;
const searching = timed(() => post(hard)).finally(() => {
  isSearching = false;
});
while (isSearching) waits.push((await timed(() => post(shapes['one node']))).ms);
const { outcome, ms } = await searching;
console.log(
  `A hard request ended ${outcome} after ${ms} ms. Meanwhile ${waits.length} others took ${quantile(waits, 0.5)} ms at the median and ${quantile(waits, 1)} ms at most.`,
);
await server.stop();
