// The real federation: the whole `embed` command, and warm requests from bytes to manifest, beside ORCA's figures.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import { Service } from '../dist/api/index.js';
import { selvedge, startServer } from '../test/support/server.js';
import { cpuTime, quantile, timedAsync, wallTime } from './measure.js';

/** ORCA's figures are CPU time, so ours are too. */
const ORCA = { load: 8200, read: [149, 299], whole: [456, 1079] };
const [WARM_UPS, ROUNDS] = [5, 9];

const corpus = (path) => fileURLToPath(new URL(`../../shared/corpus/exogeni/${path}`, import.meta.url));
const ads = corpus('ads');
const service = await Service.open({ ads: [ads] });

// Only a request that embeds has a manifest to time.
const files = readdirSync(corpus('requests'));
const cases = [];
for (const name of files) {
  const source = { name, content: readFileSync(corpus(`requests/${name}`)) };
  if ((await service.embed(source)).outcome === 'embedded') cases.push(source);
}

/** The median and 90th percentile, over the requests, of each one's median time. */
async function measure(work, clock = cpuTime) {
  const times = cases.map(() => []);
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (const [i, source] of cases.entries()) {
      const [, time] = await timedAsync(clock, () => work(source));
      if (round >= 0) times[i].push(time);
    }
  }
  const medians = times.map((rounds) => quantile(rounds, 0.5));
  return [quantile(medians, 0.5), quantile(medians, 0.9)];
}

function report(label, figures, baseline) {
  const cells = (values) => values.map((value) => `${value.toFixed(value < 100 ? 2 : 0)} ms`.padStart(11)).join('');
  const against = baseline ? `${cells(baseline)}${`${(baseline[0] / figures[0]).toFixed(0)}x`.padStart(8)}` : '';
  console.log(`${label.padEnd(34)}${cells(figures)}${against}`);
}

function parseOnly({ content }) {
  return new Promise((resolve, reject) => {
    new RdfXmlParser({ baseIRI: 'selvedge:/request', validateUri: false, allowDuplicateRdfIds: true })
      .on('error', reject)
      .on('end', resolve)
      .resume()
      .end(content);
  });
}

const commandTimes = [];
for (let run = 0; run < 5; run++) {
  const [, time] = await timedAsync(wallTime, async () => {
    const { status, stderr } = await selvedge(['embed', corpus('requests/dumb-bell.rdf'), '--ads', ads]);
    if (status !== 0) throw new Error(stderr);
  });
  commandTimes.push(time);
}
const { length: domains } = service.federation.substrate.domains;
console.log(`The embed command, on ${domains} domains: ${quantile(commandTimes, 0.5).toFixed(0)} ms`);
console.log(`ORCA, loading 17 of them: ${ORCA.load} ms\n`);

const titles = ['median', '90th', 'ORCA median', 'ORCA 90th'].map((title, i) => title.padStart(i === 2 ? 12 : 11));
console.log(`${`${cases.length} of ${files.length} requests, warm CPU time`.padEnd(34)}${titles.join('')}  faster`);
const parser = await measure(parseOnly);
report('The RDF/XML parser alone', parser);
report('Parse and validate', await measure((source) => service.planner.read(source)), ORCA.read);
const whole = await measure(async (source) => service.manifest(await service.plan(source), 'rdfxml'));
report('From bytes to an RDF/XML manifest', whole, ORCA.whole);
await service.close();

const server = await startServer(['--ads', ads, '--log-level', 'silent']);
const overHttp = await measure(async ({ name, content }) => {
  const { status } = await server.call('POST', '/v1/embed?format=rdfxml', { body: content });
  if (status !== 200) throw new Error(`${name} gave ${status}`);
}, wallTime).finally(() => server.stop());
report('The same over HTTP, by the clock', overHttp, ORCA.whole);
console.log(`\nA whole request takes ${(whole[0] / parser[0]).toFixed(1)} times as long as the parser alone.`);
