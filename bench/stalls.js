// How long other callers wait while the broker does heavy work, and what a long queue costs an unrelated call.
// A caller reads a slice over and over. The wait is the CPU time of the server's thread between two of its answers.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LOCAL_OPERATOR as ME } from '../dist/service/caller.js';
import { Service } from '../dist/service/service.js';
import { quantile, seededChance, timedAsync } from './measure.js';

const HOUR = 3_600_000;
const SITES = Array.from({ length: 12 }, (_, n) => `site${n}`);
const folders = [];

/** Linux counts each thread's time apart, which leaves out the workers and other programs. Elsewhere, the wall clock. */
function threadTime() {
  if (process.platform !== 'linux') return performance.now();
  return Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e6;
}

const source = (value) => ({ name: 'x', content: JSON.stringify({ '@context': 'urn:selvedge:context', ...value }) });
const port = (from, to) => ({ id: `urn:${from}#${to}`, linkTo: `urn:${to}#${from}`, bandwidth: '1T', tags: '1-4094' });

/** Twelve sites, each wired to two backbones. With no cores, a second server that catches up only when asked. */
async function open(cores, data = folders[folders.push(mkdtempSync(join(tmpdir(), 'stalls-'))) - 1]) {
  const service = await Service.open({ data, standby: cores === 0 });
  const pools = { resourceType: 'VM', cores, memory: cores * 8192, disk: cores * 100 };
  const domains = [
    ...SITES.map((name) => ({ name, pools, tags: '1-4094', ports: ['north', 'south'].map((to) => port(name, to)) })),
    ...['north', 'south'].map((name) => ({ name, translates: true, ports: SITES.map((to) => port(name, to)) })),
  ];
  for (const domain of cores ? domains : [])
    granted(
      await service.advertisements.publish(
        ME,
        domain.name,
        source({ id: `urn:${domain.name}`, type: 'Domain', ...domain }),
      ),
    );
  return { service, data, book: (value) => service.slices.book(ME, source({ image: 'SiteDefaultImage', ...value })) };
}

function granted(result) {
  if (result.outcome && result.outcome !== 'embedded') throw new Error(result.reasons[0].message);
  return result;
}

const pair = (n, link) => ({
  nodes: [0, 1 + (n % 11)].map((step, end) => ({ id: `#n${end}`, cores: 1, domain: SITES[(n + step) % 12] })),
  links: { connects: ['#n0', '#n1'], bandwidth: '1M', ...link },
});

/** A ring of groups, whose shape differs with each seed. */
function job(seed, term) {
  const chance = seededChance(seed + 1);
  const nodes = [0, 1, 2, 3].map((n) => ({
    id: `#n${n}`,
    count: 2 + Math.floor(chance() * 9),
    cores: 2,
    splittable: false,
  }));
  const links = nodes.map(({ id }, n) => ({ connects: [id, nodes[(n + 1) % 4].id], bandwidth: 1e6 + seed }));
  return { nodes, links, ...term };
}

async function stall(label, service, id, work) {
  let [longest, isDone] = [0, false];
  const reading = (async () => {
    for (let last = threadTime(); !isDone; ) {
      await nextTurn();
      await service.slices.get(ME, id);
      longest = Math.max(longest, threadTime() - last);
      last = threadTime();
    }
  })();
  const [result, total] = await timedAsync(threadTime, work);
  isDone = true;
  await reading;
  console.log(`${label.padEnd(52)} longest wait ${longest.toFixed(0).padStart(5)} ms of ${total.toFixed(0)} ms`);
  return result;
}

async function longQueue() {
  const { service, book } = await open(32);
  const [other, spare] = [granted(await book(pair(0))), granted(await book(pair(1)))];
  const renewal = async () => {
    const times = [];
    for (let n = 0; n < 5; n++) {
      const renew = async () => {
        for (let call = 0; call < 40; call++)
          granted(await service.slices.renew(ME, other.id, (await service.slices.get(ME, other.id)).run.end + 1000));
      };
      times.push((await timedAsync(threadTime, renew))[1] / 40);
    }
    return quantile(times, 0.5);
  };
  const idle = await renewal();
  for (let seed = 0, queued = 0; queued < 200; seed++)
    queued += granted(await book(job(seed, { bestEffort: true, duration: `${1 + (seed % 7)}h` }))).state === 'queued';
  const busy = await renewal();
  console.log(`A renewal: ${idle.toFixed(2)} ms when idle, ${busy.toFixed(2)} ms with 200 leases queued`);
  await stall('Closing a slice, with 200 leases queued', service, other.id, () => service.slices.close(ME, spare.id));
  await service.close();
}

async function backbone() {
  const { service, data, book } = await open(20_000);
  const other = granted(await book({ nodes: { cores: 1 } }));
  const { service: replica } = await open(0, data);
  await service.provisioning.markFailed(ME, { element: 'south' });
  const bookings = [];
  for (let n = 0; n < 132; n++) bookings.push(granted(await book(pair(n))));
  for (let n = 132; n < 1800; n++) granted(await service.broker.book(bookings[n % 132]));
  await service.provisioning.clearFailed(ME, { element: 'south' });
  const fail = () => service.provisioning.markFailed(ME, { element: 'north' });
  const { repaired } = await stall('A backbone failing under 1,800 slices', service, other.id, fail);
  if (repaired.length !== 1800) throw new Error(`${repaired.length} slices were repaired.`);
  await stall('A replica catching up with that, for a caller of it', replica, other.id, () => replica.broker.sync());
  await replica.close();
  const large = { nodes: { id: '#g', count: 10_000, cores: 1 }, links: { type: 'Broadcast', connects: '#g' } };
  granted(await stall('Booking 10,000 machines', service, other.id, () => book(large)));
  await service.close();
}

async function refusal() {
  const { service, book } = await open(32);
  const other = granted(await book({ nodes: { cores: 1 } }));
  const at = (hours) => new Date(Date.UTC(2090, 0) + hours * HOUR).toISOString();
  for (let seed = 0; seed < 1200; seed++)
    await service.slices.book(
      ME,
      source({ image: 'SiteDefaultImage', ...job(seed, { start: at(seed / 4), duration: '1h' }) }),
    );
  const nodes = Array.from({ length: 60 }, (_, n) => ({ id: `#n${n}`, cores: 4 }));
  const links = nodes.slice(1).map(({ id }, n) => ({ connects: [id, nodes[n].id] }));
  const ask = () => book({ nodes, links, start: at(2), duration: '1h' });
  const { reasons } = await stall('A refusal, with the earliest start in a full calendar', service, other.id, ask);
  if (reasons.at(-1)?.code !== 'not-now') throw new Error('The request was not refused as expected.');
  await service.close();
}

async function preemption() {
  const { service, book } = await open(304);
  const other = granted(await book({ nodes: { cores: 1 } }));
  const bookings = [];
  for (let n = 0; n < 132; n++) bookings.push(granted(await book({ ...pair(n), preemptible: true })));
  for (let n = 132; n < 1800; n++) granted(await service.broker.book(bookings[n % 132]));
  const start = new Date(Date.now() + HOUR).toISOString();
  for (const count of [60, 140]) {
    const reserve = () => book({ nodes: { id: '#g', count, cores: 1 }, start, duration: '1h' });
    granted(await stall(`Preempting among 1,800 leases, for ${count} machines`, service, other.id, reserve));
  }
  await service.close();
}

const PARTS = { longQueue, backbone, refusal, preemption };
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
} finally {
  for (const folder of folders) rmSync(folder, { recursive: true });
}
