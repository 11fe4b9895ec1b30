// How close the controller comes to a workflow's critical path: against a real server, over HTTP, with every step
// written to SQLite on disk before and after its action. The handler only sleeps. Usage: workflow.js [steps]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { httpPlane, runController } from '../dist/controller/index.js';
import { digest } from '../dist/model/digest.js';
import { PREFIXES as VOCABULARIES } from '../dist/ontology/terms.js';
import { startServer } from '../test/support/server.js';

const STEPS = Number(process.argv[2] ?? 1000);
const LAYERS = 16;
const TARGET = 1.2;

/** Repeatable, from 0 up to 1. */
const chance = (...parts) => Number.parseInt(digest(parts, 8), 16) / 2 ** 32;

const PREFIXES = Object.entries({ ...VOCABULARIES, '': 'urn:bench#' })
  .map(([prefix, namespace]) => `@prefix ${prefix}: <${namespace}> .`)
  .join('\n');

const POOL = `[ domain:hasResourceType compute:VM ; collections:size ${STEPS} ]`;
const wire = (a, b) =>
  `:${a} topology:hasInterface :${a}-${b} . :${a}-${b} topology:linkTo :${b}-${a} ; sv:tags "1-4094" .`;
const FEDERATION = `${PREFIXES}
:east a sv:Domain ; sv:pool ${POOL} .
:hub a sv:Domain ; sv:translates true ; layer:isLabelProducer true .
:transit a sv:Domain ; layer:isLabelProducer true .
:west a sv:Domain ; sv:pool ${POOL} .
${[
  ['east', 'hub'],
  ['hub', 'transit'],
  ['transit', 'west'],
]
  .map(([a, b]) => `${wire(a, b)} ${wire(b, a)}`)
  .join('\n')}
`;

/** Four steps in five are nodes, in layers, each after three of the layer before. The rest are circuits, two to a link. */
function requestOf(steps) {
  const width = Math.round((steps * 0.8) / LAYERS);
  const node = (layer, index) => `:n${layer}-${index}`;
  const lines = [PREFIXES];
  for (let layer = 0; layer < LAYERS; layer++) {
    for (let index = 0; index < width; index++) {
      const site = index % 2 === 0 ? 'east' : 'west';
      const earlier =
        layer === 0 ? [] : [0, 1, 2].map((n) => node(layer - 1, Math.floor(chance(layer, index, n) * width)));
      const waits = earlier.map((other) => `; request:dependOn ${other}`).join(' ');
      lines.push(
        `:slice sv:node ${node(layer, index)} . ${node(layer, index)} request:inDomain :${site} ; compute:diskImage sv:SiteDefaultImage ${waits} .`,
      );
    }
  }
  for (let link = 0; link < (steps - width * LAYERS) / 2; link++) {
    const [layer, index] = [link % LAYERS, (2 * Math.floor(link / LAYERS)) % (width - 1)];
    lines.push(
      `:slice sv:link :link${link} . :link${link} sv:connects ${node(layer, index)}, ${node(layer, index + 1)} .`,
    );
  }
  return lines.join('\n');
}

function criticalPath(steps, durationOf) {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const ends = new Map();
  const endOf = (id) => {
    if (!ends.has(id)) ends.set(id, durationOf(id) + Math.max(0, ...byId.get(id).after.map(endOf)));
    return ends.get(id);
  };
  return steps.reduce((latest, { id }) => Math.max(latest, endOf(id)), 0);
}

/** From the answer to the booking until the slice is recorded as up, and from closing until it is down. */
async function measure(server, mean) {
  const durationOf = (id) => Math.round(mean * (0.5 + chance(id)));
  const there = new Set();
  const act = (change) => async (task) => {
    if (mean > 0) await sleep(durationOf(task.step.id));
    there[change](task.key);
  };
  const handler = {
    setup: act('add'),
    modify: act('add'),
    teardown: act('delete'),
    probe: async () => ({ state: 'up' }),
  };
  let heard = () => {};
  const hears = (wanted) => new Promise((resolve) => (heard = ({ message }) => message === wanted && resolve()));
  const stop = new AbortController();
  const ready = hears('waiting for slices');
  const options = {
    plane: httpPlane(server.url),
    handlers: [{ handler }],
    concurrency: STEPS,
    notify: (notice) => heard(notice),
  };
  const running = runController(options, stop.signal);
  await ready;

  async function timed(state, method, path, body) {
    const arrived = hears(`the slice is ${state}`);
    const { status, json } = await server.call(method, path, { body });
    if (status >= 300) throw new Error(json.detail);
    const start = performance.now();
    await arrived;
    return { slice: json, time: performance.now() - start, count: there.size };
  }
  const up = await timed('up', 'POST', '/v1/slices', requestOf(STEPS));
  const down = await timed('down', 'DELETE', `/v1/slices/${up.slice.id}`);
  stop.abort();
  await running;
  const { steps } = up.slice.workflow;
  if (up.count !== steps.length || down.count !== 0)
    throw new Error(`${up.count} steps came up, and ${down.count} stayed.`);
  return { steps: steps.length, path: criticalPath(steps, durationOf), up: up.time, down: down.time };
}

const folder = mkdtempSync(join(tmpdir(), 'selvedge-bench-'));
writeFileSync(join(folder, 'federation.ttl'), FEDERATION);
const server = await startServer([
  '--ads',
  join(folder, 'federation.ttl'),
  '--data',
  join(folder, 'data'),
  '--log-level',
  'warn',
]);
try {
  const row = (...cells) => console.log(cells.map((cell) => `${cell}`.padStart(15)).join(''));
  const ms = (time) => `${time.toFixed(0)} ms`;
  row('steps', 'mean step', 'critical path', 'set-up', 'ratio', 'teardown', 'ratio');
  for (const mean of [0, 100, 250]) {
    const { steps, path, up, down } = await measure(server, mean);
    const ratio = (time) => (path > 0 ? (time / path).toFixed(3) : '-');
    row(steps, ms(mean), ms(path), ms(up), ratio(up), ms(down), ratio(down));
  }
  console.log(`The target is a ratio of at most ${TARGET}.`);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
