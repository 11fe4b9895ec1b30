// Mixed virtual machines on 2,000 hosts in 30 sites: the embedder alone, then the command and the server.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { embed } from '../dist/embedder/embed.js';
import { Substrate } from '../dist/embedder/substrate.js';
import { readDescription } from '../dist/formats/read-description.js';
import { KnowledgeBase } from '../dist/reasoner/knowledge-base.js';
import { readRequest } from '../dist/reasoner/read-request.js';
import { selvedge, startServer } from '../test/support/server.js';
import { cpuTime, quantile, seededChance, timedAsync, wallTime } from './measure.js';

const [SITES, HOSTS] = [30, 2000];
const chance = seededChance(1);
const upTo = (count) => Array.from({ length: count }, (_, n) => n);
const pick = (...values) => values[Math.floor(chance() * values.length)];

const host = (n) => ({
  id: `#h${n}`,
  ...pick({ cores: 16, memory: 64_000 }, { cores: 32, memory: 256_000 }, { cores: 64, memory: 512_000 }),
  disk: pick(1000, 4000),
  ...(chance() < 0.2 && { components: { kind: 'GPU', model: pick('T4', 'A100'), count: pick(1, 2, 4) } }),
});
const domain = (name, more) =>
  JSON.stringify({
    '@context': ['urn:selvedge:context', { '@base': `urn:${name}:ad` }],
    id: `#${name}`,
    type: 'Domain',
    tags: '2-4000',
    ...more,
  });
const port = (id, linkTo) => ({ id, linkTo, bandwidth: '100 Gbit/s', tags: '2-4000' });
const ads = Object.fromEntries([
  [
    'core.json',
    domain('core', {
      translates: true,
      multipoint: true,
      ports: upTo(SITES).map((n) => port(`#p${n}`, `urn:s${n}:ad#up`)),
    }),
  ],
  ...upTo(SITES).map((n) => [
    `s${n}.json`,
    domain(`s${n}`, {
      ports: port('#up', `urn:core:ad#p${n}`),
      pools: {
        id: '#pool',
        resourceType: 'VM',
        hosts: upTo(HOSTS)
          .filter((at) => at % SITES === n)
          .map(host),
      },
    }),
  ]),
]);

function requestOf(count, linksOf) {
  const nodes = upTo(count).map((n) => ({
    id: `#n${n}`,
    cores: pick(1, 2, 4, 8, 16),
    memory: pick(2000, 8000, 32_000, 64_000),
    disk: pick(10, 100, 500),
    ...(chance() < 0.1 && { components: { kind: 'GPU', ...pick({}, { model: 'T4' }, { model: 'A100' }) } }),
  }));
  const links = linksOf(nodes.map(({ id }) => id)).map((connects) => ({ connects, bandwidth: '10 Mbit/s' }));
  return JSON.stringify({ '@context': 'urn:selvedge:context', image: 'SiteDefaultImage', nodes, links });
}
const requests = {
  '10 on a LAN': requestOf(10, (ids) => [ids]),
  '1,000 with no links': requestOf(1000, () => []),
  '1,000 on a LAN': requestOf(1000, (ids) => [ids]),
  '1,000 in a random tree': requestOf(1000, (ids) =>
    ids.slice(1).map((id, n) => [id, ids[Math.floor(chance() * (n + 1))]]),
  ),
};

const described = (name, content) => readDescription({ name, content: Buffer.from(content) });
const knowledge = new KnowledgeBase();
const [substrate, loading] = await timedAsync(cpuTime, async () => {
  const files = await Promise.all(Object.entries(ads).map(async ([name, text]) => [name, await described(name, text)]));
  knowledge.prepare(files).commit();
  return new Substrate(knowledge.domains);
});
console.log(`The advertisements load in ${Math.round(loading)} ms of CPU.`);

const folder = mkdtempSync(join(tmpdir(), 'selvedge-'));
for (const [name, text] of Object.entries(ads)) writeFileSync(join(folder, name), text);
const server = await startServer(['--ads', folder, '--log-level', 'silent']);
const rows = {};
for (const [shape, input] of Object.entries(requests)) {
  const { request } = readRequest(await described('request.json', input));
  const runs = [];
  for (const _ of upTo(7)) runs.push(await timedAsync(cpuTime, () => embed(substrate, request)));
  const post = () => server.call('POST', '/v1/embed', { body: input });
  await post();
  rows[shape] = {
    outcome: runs[0][0].outcome,
    'first, ms of CPU': Math.round(runs[0][1]),
    'median, ms of CPU': +quantile(
      runs.map(([, ms]) => ms),
      0.5,
    ).toFixed(1),
    'warm HTTP, ms': Math.round((await timedAsync(wallTime, post))[1]),
    'whole command, ms': Math.round(
      (await timedAsync(wallTime, () => selvedge(['embed', '-', '--ads', folder], { input })))[1],
    ),
  };
}
console.table(rows);
await server.stop();
rmSync(folder, { recursive: true });
