// Impact, availability and maintenance on ESnet with 2,000 circuits, and how long another caller waits meanwhile.
// node bench/operations.js [CIRCUITS] [singles]. With `singles` it also tries every single failure, which is slow.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { startServer } from '../test/support/server.js';
import { quantile, seededChance, timedAsync, wallTime } from './measure.js';

const CIRCUITS = Number(process.argv[2] ?? 2000);
const ESNET = fileURLToPath(new URL('../../shared/corpus/networks/esnet-oscars.json', import.meta.url));
const DAY = 86_400_000;

const { devices, adjcies } = JSON.parse(readFileSync(ESNET, 'utf8'));
const wired = new Set(adjcies.flatMap(({ a, z }) => [a.port, z.port]));
const edges = devices.flatMap(({ ports }) => ports.map(({ urn }) => urn)).filter((urn) => !wired.has(urn));
const chance = seededChance(1);
const day = (count) => new Date(Date.now() + count * DAY).toJSON();

function circuit() {
  const connects = [0, 1].map(() => ({ port: edges[Math.floor(chance() * edges.length)] }));
  const links = { id: '#circuit', bandwidth: 1e7, connects };
  return { '@context': 'urn:selvedge:context', id: '#slice', end: day(10 + 20 * chance()), links };
}

const server = await startServer(['--ads', ESNET, '--log-level', 'silent']);
const post = async (path, body) => (await server.call('POST', path, { body: JSON.stringify(body) })).json;

/** Times a call, while a second caller reads one slice over and over. */
async function report(title, slice, call, summary) {
  let isDone = false;
  const measured = timedAsync(wallTime, call).finally(() => {
    isDone = true;
  });
  const waits = [];
  while (!isDone) waits.push((await timedAsync(wallTime, () => server.call('GET', `/v1/slices/${slice}`)))[1]);
  const [answer, time] = await measured;
  const others = `others wait ${quantile(waits, 0.5).toFixed(0)} ms, at most ${quantile(waits, 1).toFixed(0)} ms`;
  console.log(`${title}: ${time.toFixed(0)} ms for ${summary(answer)}; ${others}`);
}

try {
  const [crossings, ids] = [new Map(), []];
  while (ids.length < CIRCUITS) {
    const { id, links } = await post('/v1/slices', circuit());
    if (!id) continue;
    ids.push(id);
    for (const { domain } of links[0].paths[0]) crossings.set(domain, (crossings.get(domain) ?? 0) + 1);
  }
  const routers = [...crossings].sort((a, b) => b[1] - a[1]).map(([domain]) => domain);
  const [busiest, median] = [routers[0], routers[Math.floor(routers.length / 2)]];
  const hit = ({ slices }) => `${slices.length} slices`;
  const [one] = ids;
  await report('Impact of the busiest router', one, () => post('/v1/impact', { elements: [busiest] }), hit);
  await report('Impact of the median router', one, () => post('/v1/impact', { elements: [median] }), hit);
  const periods = ({ links }) => `${links[0].periods.length} periods`;
  await report('Availability for a day', one, () => post('/v1/availability', { ...circuit(), end: day(1) }), periods);
  await report(
    'Availability for a month',
    one,
    () => post('/v1/availability', { ...circuit(), end: day(30) }),
    periods,
  );
  const singles = () => server.call('GET', '/v1/single-failures');
  if (process.argv[3] === 'singles')
    await report('All single failures', one, singles, ({ json }) => `${json.failures.length} elements`);
  await report(
    'Maintenance of the busiest router, now',
    one,
    () => post('/v1/maintenance', { element: busiest, end: day(1) }),
    hit,
  );
} finally {
  await server.stop();
}
