// Wires channels between two groups: new, after growth, after shrinkage, and through the command.
// node bench/wiring.js [instances in each group]
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { embed } from '../dist/embedder/embed.js';
import { Substrate } from '../dist/embedder/substrate.js';
import { readDescription } from '../dist/formats/read-description.js';
import { numbersIn } from '../dist/model/instances.js';
import { KnowledgeBase } from '../dist/reasoner/knowledge-base.js';
import { readRequest } from '../dist/reasoner/read-request.js';
import { selvedge } from '../test/support/server.js';
import { timed } from './measure.js';

const size = Number(process.argv[2] ?? 1000);
const share = (part) => Math.round(size * part);

const CHANNELS = {
  fair: { pattern: 'fair' },
  disjunctive: { pattern: 'disjunctive' },
  '1-to-N': { pattern: '1-to-N' },
  '1-to-M': { pattern: '1-to-M', targets: '1-10', sources: '0-10' },
  'half of all': { targets: share(0.5) - 1, sources: `${share(0.4)}-${share(0.6)}` },
  'self, all': { to: '#a' },
  'self, half': { to: '#a', targets: share(0.5), sources: share(0.5) },
};

const document = (fields) => JSON.stringify({ '@context': 'urn:selvedge:context', ...fields });
const site = document({ id: '#site', type: 'Domain', tags: '2-99', pools: { resourceType: 'VM', units: 3 * size } });
const requestFor = (channel, a, b) =>
  document({
    image: 'SiteDefaultImage',
    nodes: [
      { id: '#a', count: a },
      { id: '#b', count: b },
    ],
    links: {
      connects: [
        { node: '#a', address: '10.1.0.1/8' },
        { node: '#b', address: '10.2.0.1/8' },
      ],
    },
    channels: { from: '#a', to: '#b', ...channel },
  });

const knowledge = new KnowledgeBase();
knowledge.publish('site', await readDescription({ name: 'site', content: site }));
const substrate = new Substrate(knowledge.domains);

/** The plan and its time, once the wires have been counted against the bounds. */
async function planned(content, keep) {
  const { request } = readRequest(await readDescription({ name: 'request', content }));
  const [plan, milliseconds] = timed(() => embed(substrate, request, { keep }));
  assert.equal(plan.outcome, 'embedded', plan.reasons?.[0].message);
  const [channel] = request.application.channels;
  const zeros = ({ node }) => request.nodes.find(({ id }) => id === node).group.members.map(() => 0);
  const counts = { targets: zeros(channel.from), sources: zeros(channel.to) };
  for (const bundle of plan.channels[0].wires) {
    const [sources, targets] = [numbersIn(bundle.sources), numbersIn(bundle.targets)];
    for (const source of sources) counts.targets[source] += targets.length;
    for (const target of targets) counts.sources[target] += sources.length;
  }
  for (const [side, all] of Object.entries(counts))
    assert.ok(all.every((count) => count >= channel[side].low && count <= (channel[side].high ?? count)));
  return { plan, ms: Math.round(milliseconds), wires: counts.targets.reduce((sum, count) => sum + count) };
}

const folder = mkdtempSync(join(tmpdir(), 'selvedge-wiring-'));
try {
  writeFileSync(join(folder, 'site.json'), site);
  const rows = {};
  for (const [name, channel] of Object.entries(CHANNELS)) {
    const input = requestFor(channel, size, size);
    const fresh = await planned(input);
    const grown = await planned(requestFor(channel, share(1.05), share(1.1)), fresh.plan);
    const shrunk = await planned(requestFor(channel, share(0.85), share(0.9)), fresh.plan);
    const start = performance.now();
    const { status, stdout } = await selvedge(['embed', '-', '--ads', folder, '--format', 'json'], { input });
    assert.equal(status, 0);
    rows[name] = {
      wires: fresh.wires,
      'new (ms)': fresh.ms,
      'grown (ms)': grown.ms,
      'shrunk (ms)': shrunk.ms,
      'command (ms)': Math.round(performance.now() - start),
      'plan (kB)': Math.round(stdout.length / 1000),
    };
  }
  console.log(`${size} by ${size} instances. Times are of the whole embedding, and of the whole command.`);
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true });
}
